//! Tells an input that has been tried lately, in a table of a fixed size.

use super::behaviour::hashed;
use crate::model::Case;

/// Small enough for the processor's cache. Most repeats are short inputs, which come again soon.
const PLACES: usize = 1 << 16;

pub(crate) struct Repeats(Vec<u64>);

impl Repeats {
    pub(super) fn new() -> Self {
        Self(vec![0; PLACES])
    }

    /// Also notes the case.
    pub(super) fn is_repeat(&mut self, case: &Case) -> bool {
        let hash = hashed(case);
        std::mem::replace(&mut self.0[hash as usize % PLACES], hash) == hash
    }
}
