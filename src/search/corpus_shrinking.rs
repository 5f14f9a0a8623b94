//! Chooses the inputs of a corpus that show something which no earlier one shows.

use rustc_hash::FxHashSet;

use super::behaviour::{behaviours, hashed, identity};
use crate::model::Request;
use crate::oracle::Examination;
use crate::oracle::byte_classes;

#[derive(Default)]
pub(crate) struct Selection(FxHashSet<u64>);

impl Selection {
    pub(crate) fn takes(&mut self, request: &Request<'_>, examination: &Examination) -> bool {
        let (features, before) = (byte_classes::features(request.op, request.input), self.0.len());
        behaviours(examination, &features, &mut |behaviour| _ = self.0.insert(behaviour));
        self.0.insert(hashed(
            examination.readings.all().iter().map(|reading| reading.outcome).collect::<Vec<_>>(),
        ));
        // Without a cause, only triage can tell two faults apart, and it goes by the kinds of their bytes.
        for observation in examination.observations.iter().filter(|seen| seen.cause().is_none()) {
            let kinds = [features, byte_classes::features(request.op, request.base)];
            self.0.insert(hashed((identity(observation), kinds)));
        }
        self.0.len() > before
    }
}
