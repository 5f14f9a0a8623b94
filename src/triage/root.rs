//! One fault can move a border, and so damage several components. Without a cause to say so, the
//! differences that cannot be had apart are told as one, by the simplest of them.

use super::Triage;
use crate::minimize::is_simpler;
use crate::model::{Case, Component, Op, Purpose};
use crate::oracle::Observation;
use crate::trigger;

/// The plain bytes that it can take to give the damage another field to show in, such as `:1`.
const SLACK: usize = 4;

/// A difference, and a case that shows it.
#[derive(Clone)]
pub(super) struct Shown {
    pub observation: Observation,
    pub case: Case,
}

impl Triage<'_> {
    /// The simplest difference without a cause that comes with this minimal one.
    pub(super) fn root(&self, minimal: Shown) -> Shown {
        let mut root = minimal.clone();
        for observation in self.companions(&minimal.case, &minimal.observation) {
            if !observation.is_like(&minimal.observation) {
                let other = Shown { case: self.minimal(&minimal.case, &observation), observation };
                if self.accounts_for(&other, &minimal) && comes_first(&other, &root) {
                    root = other;
                }
            }
        }
        if root.case == minimal.case { root } else { self.root(root) }
    }

    /// A limit on the whole input damages whichever field it falls in. Plain letters show it, and
    /// the difference is due to it if it goes away below that length.
    pub(super) fn length_limit(&self, case: &Case, observation: &Observation) -> Option<Shown> {
        let length = case.input.len().max(case.base.len());
        let op = if case.op.starts_with_parsing() { Op::Parse } else { case.op };
        let letters = Case { op, input: vec![b'a'; length], base: Vec::new() };
        let on_letters =
            *(length >= trigger::LONG).then(|| self.companions(&letters, observation))?.first()?;
        let limit = Shown { case: self.minimal(&letters, &on_letters), observation: on_letters };
        let longest_right = limit.case.len().checked_sub(1).filter(|&length| length >= trigger::LONG)?;
        let mut cut = case.clone();
        cut.input.truncate(longest_right);
        cut.base.truncate(longest_right);
        (!self.shows(&cut, observation)).then_some(limit)
    }

    fn companions(&self, case: &Case, observation: &Observation) -> Vec<Observation> {
        let Some(at_fault) = observation.leg.at_fault().filter(|_| observation.component != Component::Crash)
        else {
            return Vec::new();
        };
        let mut seen =
            self.oracle.examine_with(&case.request(Purpose::Search), |index| index == at_fault).observations;
        seen.retain(|other| {
            other.leg.at_fault() == Some(at_fault)
                && (other.leg == observation.leg || case.op == Op::Parse)
                && other.cause().is_none()
                && other.component != Component::Crash
        });
        seen
    }

    /// A fault that needs no trigger is on every witness, and one that needs fewer is another fault.
    fn accounts_for(&self, root: &Shown, other: &Shown) -> bool {
        root.case == other.case
            || root.case.len() + SLACK >= other.case.len()
                && trigger::has_same_marks(&root.case, &other.case)
                && !self.triggers(root).is_empty()
    }
}

fn comes_first(a: &Shown, b: &Shown) -> bool {
    // The host is what a reader asks about first.
    let rank = |shown: &Shown| (shown.observation.component != Component::Host, shown.observation.component);
    is_simpler(&a.case, &b.case) || a.case == b.case && rank(a) < rank(b)
}
