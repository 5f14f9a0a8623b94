//! What `fuzz` and `diff` ask of a batch: how every parser reads each case, judged by the oracle.

use super::ablation::Part;
use super::behaviour::{behaviours, hashed};
use super::driver::Search;
use crate::model::{Case, Outcome, Purpose, Reading, Request};
use crate::oracle::byte_classes::{self, Features};
use crate::oracle::{Examination, Oracle, ParserId};

/// A case that some subject has read.
pub(crate) struct Examined {
    pub case: Case,
    pub examination: Examination,
    pub features: Features,
}

/// Cases that every subject skipped are left out. The search goes on from those that behave in a new way.
pub(crate) fn examine(oracle: &Oracle, batch: Vec<Case>, search: &mut Search) -> Vec<Examined> {
    let requests: Vec<Request<'_>> = batch.iter().map(|case| case.request(Purpose::Search)).collect();
    let examinations = oracle.examine_all(&requests);
    let (mut examined, mut marks) = (Vec::with_capacity(batch.len()), Vec::new());
    for (case, examination) in batch.into_iter().zip(examinations) {
        let subjects = examination.readings.of_subjects();
        if subjects.iter().all(|reading| reading.outcome == Outcome::Skipped) {
            continue;
        }
        let features = byte_classes::features(case.op, &case.input);
        // Most mutants of an input that takes a worker down would do so too.
        if !subjects.iter().any(Reading::is_death) && !search.source.without.contains(&Part::Feedback) {
            marks.clear();
            behaviours(&examination, &features, &mut |behaviour| marks.push(behaviour));
            let is_valid = examination.readings[ParserId::STRICT].is_accepted();
            for (place, reading) in subjects.iter().enumerate() {
                marks.push(hashed((place, reading.outcome, reading.present, is_valid)));
            }
            search.corpus.offer(&case, &marks);
        }
        examined.push(Examined { case, examination, features });
    }
    examined
}
