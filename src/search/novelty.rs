//! Decides, quickly and for every input, whether it could show something that triage has not seen.

use rustc_hash::{FxHashMap, FxHashSet};

use super::behaviour::{first_difference, hashed, identity};
use super::revisit_schedule::Revisits;
use crate::model::Component;
use crate::oracle::byte_classes::Features;
use crate::oracle::{Examination, Leg, Observation, Oracle, ParserId, Relation, Why};

/// The most inputs without a cause that one process keeps for one parser. A broken parser would
/// otherwise fill the disk, and keep triage busy for hours.
pub(crate) const MOST_UNEXPLAINED: usize = 1000;

const OWN_RULES: &[&[u8]] = &[b"http", b"file", b"mailto", b"urn", b"data", b"javascript"];

#[derive(Default)]
pub(crate) struct Novelty {
    explained: FxHashSet<u64>,
    unexplained: Revisits,
    /// For each subject, all features of the inputs that it accepted.
    accepted: FxHashMap<ParserId, Features>,
    unexplained_kept: FxHashMap<Leg, usize>,
    /// The legs that have reached their limit since somebody last looked.
    pub newly_flooded: Vec<Leg>,
}

impl Novelty {
    pub(crate) fn is_worth_keeping(
        &mut self,
        oracle: &Oracle,
        examination: &Examination,
        features: &Features,
    ) -> bool {
        let mut worth = false;
        for observation in &examination.observations {
            worth |= match observation.why {
                Why::Cause(_) => self.explained.insert(identity(observation)),
                Why::Unexplained(relation) => {
                    self.may_be_another_fault(observation, relation, examination, features)
                }
            };
        }
        for id in oracle.subjects().filter(|&id| examination.readings[id].is_accepted()) {
            self.accepted
                .entry(id)
                .or_default()
                .iter_mut()
                .zip(features)
                .for_each(|(known, bits)| *known |= bits);
        }
        worth
    }

    fn may_be_another_fault(
        &mut self,
        observation: &Observation,
        relation: Relation,
        examination: &Examination,
        features: &Features,
    ) -> bool {
        let kept = self.unexplained_kept.entry(observation.leg).or_default();
        if *kept >= MOST_UNEXPLAINED {
            return false;
        }
        let detail = if relation == Relation::Rejects {
            hashed(first_never_accepted(features, self.accepted.entry(observation.leg.judged()).or_default()))
        } else {
            let [expected, actual] = examination.sides(observation);
            hashed(first_difference(observation.component, expected, actual))
        };
        // Parsers have code of their own for some schemes, and a common fault under one would drown a rare one under another.
        let scheme = examination.readings[ParserId::STRICT].value(Component::Scheme);
        let scheme = scheme.filter(|scheme| OWN_RULES.contains(scheme));
        let signature = hashed((identity(observation), detail, scheme));
        // The second half of the room is saved for what has not been seen yet.
        let is_due = match *kept < MOST_UNEXPLAINED / 2 {
            true => self.unexplained.is_due(signature),
            false => self.unexplained.is_overdue(signature),
        };
        if !is_due {
            return false;
        }
        *kept += 1;
        if *kept == MOST_UNEXPLAINED {
            self.newly_flooded.push(observation.leg);
        }
        true
    }
}

/// The region and the class of the first byte that the parser has not been seen to accept there.
fn first_never_accepted(features: &Features, accepted: &Features) -> Option<(usize, u32)> {
    let mut unseen = features.iter().zip(accepted).map(|(bits, known)| bits & !known).enumerate();
    unseen.find(|&(_, bits)| bits != 0).map(|(region, bits)| (region, bits.trailing_zeros()))
}
