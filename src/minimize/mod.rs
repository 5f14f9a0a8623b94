//! Shrinks a case while it keeps a property.
//!
//! Passes only propose. One total order decides: shorter first, then plainer bytes.

mod order;
mod passes;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

pub(crate) use order::is_simpler;

use crate::model::Case;

/// The bytes that one minimization may have examined. It bounds the time for a case that cannot be
/// made short, and each try counts as at least `LEAST_COST`.
const BUDGET: usize = 16 << 20;
const LEAST_COST: usize = 512;

/// The simplest case that the passes reach. `keeps` must hold for the start.
pub(crate) fn minimize(start: Case, keeps: impl FnMut(&Case) -> bool) -> Case {
    let mut keeps = keeps;
    let budget = BUDGET + 64 * start.len();
    let mut shrinker = Shrinker { best: start, keeps: &mut keeps, tried: FxHashSet::default(), budget };
    // Costly passes only run when the cheap ones are stuck.
    while passes::ALL.iter().any(|pass| shrinker.improves_by(*pass)) {}
    shrinker.best
}

struct Shrinker<'a> {
    best: Case,
    keeps: &'a mut dyn FnMut(&Case) -> bool,
    tried: FxHashSet<u64>,
    budget: usize,
}

#[derive(Clone, Copy)]
enum Side {
    Input,
    Base,
}

impl Shrinker<'_> {
    fn improves_by(&mut self, pass: passes::Pass) -> bool {
        let before = self.best.clone();
        pass(self, Side::Input);
        if self.best.op.has_base() {
            pass(self, Side::Base);
        }
        self.best != before
    }

    fn text(&self, side: Side) -> &[u8] {
        match side {
            Side::Input => &self.best.input,
            Side::Base => &self.best.base,
        }
    }

    /// Takes the candidate if it is simpler and keeps the property.
    fn propose(&mut self, candidate: Case) -> bool {
        if self.budget == 0
            || !is_simpler(&candidate, &self.best)
            || !self.tried.insert(FxBuildHasher.hash_one(&candidate))
        {
            return false;
        }
        self.budget = self.budget.saturating_sub(candidate.len().max(LEAST_COST));
        let kept = (self.keeps)(&candidate);
        if kept {
            self.best = candidate;
        }
        kept
    }

    /// Proposes one side with a range of it replaced. A range past the end is no proposal.
    fn replace(&mut self, side: Side, range: std::ops::Range<usize>, with: &[u8]) -> bool {
        let text = self.text(side);
        if self.budget == 0 || range.end > text.len() {
            return false;
        }
        self.rewrite(side, [&text[..range.start], with, &text[range.end..]].concat())
    }

    fn rewrite(&mut self, side: Side, text: Vec<u8>) -> bool {
        self.propose(match side {
            Side::Input => Case { op: self.best.op, input: text, base: self.best.base.clone() },
            Side::Base => Case { op: self.best.op, input: self.best.input.clone(), base: text },
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Op;
    use crate::testing::seeded;

    fn parse(input: &[u8]) -> Case {
        Case { op: Op::Parse, input: input.to_vec(), base: Vec::new() }
    }

    #[test]
    fn different_starts_end_in_one_witness() {
        let has_userinfo =
            |case: &Case| crate::strict::parse_uri(&case.input).is_ok_and(|uri| uri.userinfo().is_some());
        for start in ["https://user:pw@a.example:8443/x?y#z", "FTP://%41@[::1]", "x+y://@"] {
            assert_eq!(minimize(parse(start.as_bytes()), has_userinfo).input, b"a://@");
        }
    }

    #[test]
    fn an_escape_outside_ascii_ends_where_a_raw_character_does() {
        let is_text_beyond_ascii = |case: &Case| {
            str::from_utf8(&case.input).is_ok() && !crate::whatwg::percent::decode(&case.input).is_ascii()
        };
        for start in ["a%aa", "%E2%82%AC", "€"] {
            assert_eq!(minimize(parse(start.as_bytes()), is_text_beyond_ascii).input, "\u{80}".as_bytes());
        }
    }

    #[test]
    fn a_case_that_must_stay_long_takes_bounded_work() {
        let mut examined = 0;
        let result = minimize(parse(&[b'~'; 65_536]), |case| {
            examined += case.len();
            case.len() >= 60_000
        });
        assert_eq!(result.input, [b'a'; 60_000]);
        assert!(examined < 2 * BUDGET, "{examined}");
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn any_property_is_kept_and_the_result_is_final(input: Vec<u8>, base: Vec<u8>, salt: u64) {
            let start = Case { op: Op::Resolve, input, base };
            let keeps = |case: &Case| *case == start || case.len() > 2 && FxBuildHasher.hash_one((salt, case)) % 3 == 0;
            let result = minimize(start.clone(), keeps);
            prop_assert!(keeps(&result) && !is_simpler(&start, &result));
            prop_assert_eq!(minimize(result.clone(), keeps), result);
        }
    }
}
