//! Chooses the inputs of a corpus that show something which no earlier one shows.

use rustc_hash::FxHashSet;

use super::feedback::{self, hashed};
use super::novelty;
use crate::anatomy;
use crate::model::Request;
use crate::oracle::Examination;

#[derive(Default)]
pub(crate) struct Selection(FxHashSet<u64>);

impl Selection {
    pub(crate) fn takes(&mut self, request: &Request<'_>, examination: &Examination) -> bool {
        let (features, before) = (anatomy::features(request.op, request.input), self.0.len());
        feedback::behaviours(examination, &features, &mut |behaviour| _ = self.0.insert(behaviour));
        self.0.insert(hashed(examination.readings.iter().map(|reading| reading.outcome).collect::<Vec<_>>()));
        // Without a cause, only triage can tell two faults apart, and it goes by the kinds of their bytes.
        for observation in examination.observations.iter().filter(|seen| seen.cause().is_none()) {
            let kinds = [features, anatomy::features(request.op, request.base)];
            self.0.insert(hashed((novelty::identity(observation), kinds)));
        }
        self.0.len() > before
    }
}
