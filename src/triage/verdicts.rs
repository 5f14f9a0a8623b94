//! Minimizations end in the same few cases, and each question to a worker is a round trip.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};

use rustc_hash::FxHashMap;

use crate::model::{Case, Purpose};
use crate::oracle::{Observation, Why};

const MOST_KEPT: usize = 1 << 21;

/// Whether a case shows a difference, for those that have been asked.
#[derive(Default)]
pub(super) struct Verdicts {
    hasher: RandomState,
    known: RefCell<FxHashMap<u64, bool>>,
}

impl Verdicts {
    pub(super) fn get_or(
        &self,
        case: &Case,
        observation: &Observation,
        purpose: Purpose,
        ask: impl FnOnce() -> bool,
    ) -> bool {
        let why = match observation.why {
            Why::Cause(cause) => Ok(cause.name),
            Why::Unexplained(relation) => Err(relation),
        };
        let key = self.hasher.hash_one((case, observation.leg, observation.component, why, purpose as u8));
        let mut known = self.known.borrow_mut();
        if known.len() == MOST_KEPT {
            known.clear();
        }
        *known.entry(key).or_insert_with(ask)
    }
}
