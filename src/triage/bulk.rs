//! Names the findings of very many inputs, by working out only those that may show something new.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::collector::Triage;
use super::finding::Finding;
use crate::model::Case;
use crate::oracle::{Leg, Observation, byte_classes};
use crate::search::behaviour::{hashed, identity};
use crate::search::novelty::MOST_UNEXPLAINED;
use crate::search::revisit_schedule::Revisits;

/// So many of a parser's differences without a cause are each minimized. Later ones go by their likeness.
const ALWAYS_MINIMIZED: usize = 100;

type Ids = Rc<[String]>;

pub(crate) struct BulkTriage<'a> {
    triage: Triage<'a>,
    /// What each signature stood for when it was last worked out.
    known: FxHashMap<u64, Ids>,
    revisits: Revisits,
    minimized: FxHashMap<Leg, usize>,
    /// Whether some parser had more differences without a cause than are minimized.
    pub is_flooded: bool,
}

impl<'a> BulkTriage<'a> {
    pub(crate) fn new(triage: Triage<'a>) -> Self {
        let (known, revisits, minimized) = Default::default();
        Self { triage: triage.discreet(), known, revisits, minimized, is_flooded: false }
    }

    pub(crate) fn found(&self) -> &BTreeMap<String, Finding> {
        self.triage.found()
    }

    /// Empty if the parser does not read so a second time.
    pub(crate) fn ids(&mut self, case: &Case, observation: &Observation) -> Ids {
        let coarse = hashed((case.op, identity(observation)));
        if observation.cause().is_some() {
            return self
                .known
                .get(&coarse)
                .cloned()
                .unwrap_or_else(|| self.work_out(case, observation, &[coarse]));
        }
        // Without a cause, differences are only taken for alike if their inputs have the same kinds of byte.
        let features = byte_classes::features(case.op, &case.input);
        let fine = hashed((coarse, features.map(byte_classes::without_length)));
        let done = self.minimized.entry(observation.leg).or_default();
        let known = if *done >= MOST_UNEXPLAINED {
            self.is_flooded = true;
            self.known.get(&fine).or(self.known.get(&coarse))
        } else if self.revisits.is_due(fine) || *done < ALWAYS_MINIMIZED {
            None
        } else {
            self.known.get(&fine)
        };
        if let Some(ids) = known {
            return ids.clone();
        }
        *done += 1;
        self.work_out(case, observation, &[coarse, fine])
    }

    fn work_out(&mut self, case: &Case, observation: &Observation, signatures: &[u64]) -> Ids {
        if !self.triage.shows(case, observation) {
            return [].into();
        }
        let ids: Ids = self.triage.take(case, observation).into();
        self.known.extend(signatures.iter().map(|&signature| (signature, ids.clone())));
        ids
    }
}
