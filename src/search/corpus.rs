//! The inputs that a batched search breeds from: for each behaviour, a short one that shows it.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::behaviour::hashed;
use super::mutator::MAX_LENGTH;
use crate::model::Case;

const LARGEST: usize = 16_384;

pub(crate) struct Corpus {
    cases: Vec<Case>,
    /// For each behaviour, the length of the shortest input that was kept for it.
    shortest: FxHashMap<u64, usize>,
    /// The hashes of the cases that were kept since the batch began.
    pub(super) lately_kept: FxHashSet<u64>,
    /// Chooses which input makes way, once the corpus is full.
    rng: Rng,
}

impl Corpus {
    pub(super) fn new() -> Self {
        Self {
            cases: Vec::new(),
            shortest: FxHashMap::default(),
            lately_kept: FxHashSet::default(),
            rng: Rng::with_seed(1),
        }
    }

    pub(crate) fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Keeps a case that has a new behaviour, or shows a known one in under half the length.
    pub(crate) fn offer(&mut self, case: &Case, behaviours: &[u64]) {
        if case.len() > 2 * MAX_LENGTH {
            return;
        }
        let mut is_new = false;
        for &behaviour in behaviours {
            let shortest = self.shortest.entry(behaviour).or_insert(usize::MAX);
            if case.len() < *shortest / 2 {
                (*shortest, is_new) = (case.len(), true);
            }
        }
        if is_new {
            self.lately_kept.insert(hashed(case));
            if self.cases.len() == LARGEST {
                self.cases.swap_remove(self.rng.usize(..LARGEST));
            }
            self.cases.push(case.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Op;

    #[test]
    fn a_case_is_kept_for_a_new_behaviour_or_for_being_much_shorter() {
        let mut corpus = Corpus::new();
        for (input, behaviours) in
            [("abcdefgh", &[1][..]), ("abcd", &[1]), ("abc", &[1]), ("abcdef", &[1, 2]), ("", &[])]
        {
            corpus.offer(&Case::new(Op::Parse, input), behaviours);
        }
        assert!(corpus.cases().iter().map(Case::len).eq([8, 3, 6]));
    }
}
