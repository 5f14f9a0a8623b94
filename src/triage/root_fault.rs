//! One fault can move a border, and so damage several components. Without a cause to say so, the
//! differences that cannot be had apart are told as one, by the simplest of them.

use super::recheck::Recheck;
use crate::model::{Case, Component, Op, Purpose};
use crate::oracle::Observation;
use crate::search::minimize::triggers;
use crate::search::minimize::{Difference, is_simpler};

/// The plain bytes that it can take to give the damage another field to show in, such as `:1`.
const SLACK: usize = 4;

/// A difference, and a case that shows it.
#[derive(Clone)]
pub(super) struct Shown {
    pub observation: Observation,
    pub case: Case,
}

/// The simplest difference without a cause that comes with this minimal one.
pub(super) fn root(recheck: &Recheck<'_>, minimal: Shown) -> Shown {
    let mut root = minimal.clone();
    for observation in companions(recheck, &minimal.case, &minimal.observation) {
        if !observation.is_like(&minimal.observation) {
            let other = Shown { case: recheck.minimal(&minimal.case, &observation), observation };
            if accounts_for(recheck, &other, &minimal) && comes_first(&other, &root) {
                root = other;
            }
        }
    }
    if root.case == minimal.case { root } else { self::root(recheck, root) }
}

/// A limit on the whole input damages whichever field it falls in. Plain letters show it, and
/// the difference is due to it if it goes away below that length.
pub(super) fn length_limit(recheck: &Recheck<'_>, case: &Case, observation: &Observation) -> Option<Shown> {
    let length = case.input.len().max(case.base.len());
    if length < triggers::LONG {
        return None;
    }
    let op = if case.op.starts_with_parsing() { Op::Parse } else { case.op };
    let letters = Case::new(op, vec![b'a'; length]);
    let on_letters = *companions(recheck, &letters, observation).first()?;
    let limit = Shown { case: recheck.minimal(&letters, &on_letters), observation: on_letters };
    let longest_right = limit.case.len().checked_sub(1).filter(|&length| length >= triggers::LONG)?;
    let mut cut = case.clone();
    cut.input.truncate(longest_right);
    cut.base.truncate(longest_right);
    (!recheck.shows(&cut, observation)).then_some(limit)
}

fn companions(recheck: &Recheck<'_>, case: &Case, observation: &Observation) -> Vec<Observation> {
    let Some(at_fault) = observation.leg.at_fault() else { return Vec::new() };
    if observation.component == Component::Crash {
        return Vec::new();
    }
    let mut seen =
        recheck.oracle.examine_with(&case.request(Purpose::Search), |id| id == at_fault).observations;
    seen.retain(|other| {
        other.leg.at_fault() == Some(at_fault)
            && (other.leg == observation.leg || case.op == Op::Parse)
            && other.cause().is_none()
            && other.component != Component::Crash
    });
    seen
}

/// A fault that needs no trigger is on every witness, and one that needs fewer is another fault.
fn accounts_for(recheck: &Recheck<'_>, root: &Shown, other: &Shown) -> bool {
    root.case == other.case
        || root.case.len() + SLACK >= other.case.len()
            && triggers::has_same_marks(&root.case, &other.case)
            && !recheck.alone(&root.observation).triggers(&root.case).is_empty()
}

fn comes_first(a: &Shown, b: &Shown) -> bool {
    // The host is what a reader asks about first.
    let rank = |shown: &Shown| (shown.observation.component != Component::Host, shown.observation.component);
    is_simpler(&a.case, &b.case) || a.case == b.case && rank(a) < rank(b)
}
