//! Names the findings of very many inputs, by working out only those that may show something new.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Finding, Triage};
use crate::anatomy;
use crate::model::Case;
use crate::oracle::{Leg, Observation};
use crate::search::feedback::hashed;
use crate::search::novelty::{self, MOST_UNEXPLAINED};

/// So many of a parser's differences without a cause are each minimized. Later ones go by their likeness.
const ALWAYS_MINIMIZED: usize = 100;

type Ids = Rc<[String]>;

pub(crate) struct Census<'a> {
    triage: Triage<'a>,
    /// By signature: how often it was seen, and what it stood for when it was last worked out.
    known: FxHashMap<u64, (usize, Ids)>,
    minimized: FxHashMap<Leg, usize>,
    /// Whether some parser had more differences without a cause than are minimized.
    pub is_capped: bool,
}

impl<'a> Census<'a> {
    /// The inputs may hold secrets, so none becomes a witness as it is.
    pub(crate) fn new(triage: Triage<'a>) -> Self {
        let triage = Triage { is_discreet: true, ..triage };
        Self { triage, known: FxHashMap::default(), minimized: FxHashMap::default(), is_capped: false }
    }

    pub(crate) fn found(&self) -> &BTreeMap<String, Finding> {
        self.triage.found()
    }

    /// Empty if the parser does not read so a second time.
    pub(crate) fn ids(&mut self, case: &Case, observation: &Observation) -> Ids {
        let coarse = hashed((case.op, novelty::identity(observation)));
        if observation.cause().is_some() {
            return self
                .look_up(coarse, |_| false)
                .unwrap_or_else(|| self.work_out(case, observation, &[coarse]));
        }
        let fine = hashed((coarse, anatomy::features(case.op, &case.input).map(anatomy::without_length)));
        let done = self.minimized.get(&observation.leg).copied().unwrap_or_default();
        let has_room = done < MOST_UNEXPLAINED;
        self.is_capped |= !has_room;
        let is_due = |hits: usize| done < ALWAYS_MINIMIZED || has_room && hits.is_power_of_two();
        let known = self.look_up(fine, is_due).or_else(|| self.look_up(coarse, |_| has_room));
        known.unwrap_or_else(|| {
            self.minimized.insert(observation.leg, done + 1);
            self.work_out(case, observation, &[coarse, fine])
        })
    }

    fn look_up(&mut self, signature: u64, is_due: impl Fn(usize) -> bool) -> Option<Ids> {
        let (hits, ids) = self.known.get_mut(&signature)?;
        *hits += 1;
        (!is_due(*hits)).then(|| ids.clone())
    }

    fn work_out(&mut self, case: &Case, observation: &Observation, signatures: &[u64]) -> Ids {
        let repeats = self.triage.shows(case, observation);
        let ids: Ids = if repeats { self.triage.take(case, observation).into() } else { [].into() };
        for signature in signatures.iter().filter(|_| repeats) {
            self.known.entry(*signature).or_insert((1, ids.clone())).1 = ids.clone();
        }
        ids
    }
}
