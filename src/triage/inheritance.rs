//! A fault in parsing shows again in all that starts with parsing. Without a cause to tie them
//! together those would be many findings, so it is told once, under `parse`.

use super::Triage;
use crate::model::{Case, Op, Purpose};
use crate::oracle::{Leg, Observation};

impl Triage<'_> {
    /// The differences without a cause that the parser at fault has in merely parsing this case's texts.
    pub(super) fn faults_in_parsing(
        &self,
        case: &Case,
        observation: &Observation,
    ) -> Vec<(Case, Observation)> {
        let follows_parsing = matches!(case.op, Op::Resolve | Op::Roundtrip | Op::Normalize);
        let Some(index) =
            observation.leg.at_fault().filter(|_| follows_parsing && observation.cause().is_none())
        else {
            return Vec::new();
        };
        let mut texts = vec![case.input.clone()];
        texts.extend(case.base().map(Vec::from));
        if case.op.rereads() {
            let examination =
                self.oracle.examine_with(&case.request(Purpose::Search), |other| other == index);
            texts.extend(
                examination
                    .find(observation)
                    .and_then(|seen| examination.rereading(seen))
                    .map(|again| again.output.clone()),
            );
        }
        texts.dedup();
        let faults = |input| {
            let text = Case { op: Op::Parse, input, base: Vec::new() };
            let is_fault = |seen: &Observation| seen.leg == Leg::Subject(index) && seen.cause().is_none();
            let examination =
                self.oracle.examine_with(&text.request(Purpose::Search), |other| other == index);
            examination
                .observations
                .into_iter()
                .filter(is_fault)
                .map(move |fault| (text.clone(), fault))
                .collect::<Vec<_>>()
        };
        texts.into_iter().flat_map(faults).collect()
    }
}
