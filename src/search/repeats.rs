//! Tells an input that has been tried before.

use rustc_hash::FxHashSet;

use super::behaviour::hashed;
use crate::model::Case;

/// Small enough for the processor's cache. Most repeats are short inputs, which come again soon.
const RECENT: usize = 1 << 16;
/// It takes some 130 MB. Later inputs are not remembered.
const MOST: usize = 14_000_000;

/// The hashes of inputs.
pub(crate) enum Repeats {
    Recent(Vec<u64>),
    /// For a search that reports how many distinct inputs it has tried.
    All(FxHashSet<u64>),
}

impl Repeats {
    pub(super) fn new() -> Self {
        Self::Recent(vec![0; RECENT])
    }

    pub(crate) fn exact() -> Self {
        Self::All(FxHashSet::default())
    }

    /// Also notes the case.
    pub(super) fn is_repeat(&mut self, case: &Case) -> bool {
        let hash = hashed(case);
        match self {
            Self::Recent(table) => std::mem::replace(&mut table[hash as usize % RECENT], hash) == hash,
            Self::All(all) if all.len() < MOST => !all.insert(hash),
            Self::All(all) => all.contains(&hash),
        }
    }
}
