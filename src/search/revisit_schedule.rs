//! When to look again at something that has been seen before.
//!
//! Two faults can look alike until they are minimized, and minimizing is slow. So a difference without a cause is
//! looked into the first time that it is seen, and again on its hits 2, 4, 8 and so on.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Revisits {
    hits: FxHashMap<u64, u64>,
}

impl Revisits {
    /// Counts a hit of this signature, and says whether it is time to look.
    pub(crate) fn is_due(&mut self, signature: u64) -> bool {
        self.count(signature).is_power_of_two()
    }

    /// For when there is much to look into already: on hits 1, 64, 4,096 and so on.
    pub(crate) fn is_overdue(&mut self, signature: u64) -> bool {
        let hits = self.count(signature);
        hits.is_power_of_two() && hits.ilog2().is_multiple_of(6)
    }

    fn count(&mut self, signature: u64) -> u64 {
        let hits = self.hits.entry(signature).or_default();
        *hits += 1;
        *hits
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_signature_is_due_on_its_own_powers_of_two() {
        let mut revisits = super::Revisits::default();
        assert!((1..20).filter(|_| revisits.is_due(7)).eq([1, 2, 4, 8, 16]));
        assert!(revisits.is_due(8));
    }
}
