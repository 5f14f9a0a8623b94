//! Holds the simplest case so far, and takes a proposal if it is simpler and still has the property.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::order::is_simpler;
use crate::model::Case;

/// In a longer text, no pass works inside a run. Its start and its length are still tried.
const LONG: usize = 200;

/// The bytes that one minimization may have examined. It bounds the time for a case that cannot be
/// made short, and each try counts as at least `LEAST_COST`.
pub(super) const BUDGET: usize = 4 << 20;
const LEAST_COST: usize = 128;

pub(super) type Pass = fn(&mut Shrinker<'_>, Side);

pub(super) struct Shrinker<'a> {
    pub best: Case,
    keeps: &'a mut dyn FnMut(&Case) -> bool,
    tried: FxHashSet<u64>,
    budget: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Input,
    Base,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(start: Case, keeps: &'a mut dyn FnMut(&Case) -> bool) -> Self {
        Self { budget: BUDGET + 64 * start.len(), best: start, keeps, tried: FxHashSet::default() }
    }

    pub(super) fn improves_by(&mut self, pass: Pass) -> bool {
        let before = self.best.clone();
        pass(self, Side::Input);
        if self.best.op.has_base() {
            pass(self, Side::Base);
        }
        self.best != before
    }

    pub(super) fn text(&self, side: Side) -> &[u8] {
        match side {
            Side::Input => &self.best.input,
            Side::Base => &self.best.base,
        }
    }

    pub(super) fn is_passed_over(&self, side: Side, at: usize) -> bool {
        self.budget == 0 || is_deep_in_a_run(self.text(side), at)
    }

    /// Takes the candidate if it is simpler and keeps the property.
    pub(super) fn propose(&mut self, candidate: Case) -> bool {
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
    pub(super) fn replace(&mut self, side: Side, range: std::ops::Range<usize>, with: &[u8]) -> bool {
        let text = self.text(side);
        if range.end > text.len() || self.is_passed_over(side, range.start) {
            return false;
        }
        self.rewrite(side, [&text[..range.start], with, &text[range.end..]].concat())
    }

    pub(super) fn rewrite(&mut self, side: Side, text: Vec<u8>) -> bool {
        self.propose(match side {
            Side::Input => Case { op: self.best.op, input: text, base: self.best.base.clone() },
            Side::Base => Case { op: self.best.op, input: self.best.input.clone(), base: text },
        })
    }
}

/// Twelve bytes are a whole number of units, for a unit of up to four.
fn is_deep_in_a_run(text: &[u8], at: usize) -> bool {
    text.len() > LONG && at >= 24 && text.get(at - 12..at + 12) == Some(&text[at - 24..at])
}
