//! Decides on the hot path whether an input could show something that triage has not seen.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::anatomy::{Class, Features};
use crate::model::{Component, Reading};
use crate::oracle::{Examination, Leg, Observation, Oracle, Relation, Why};

/// The most inputs without a cause that one process keeps for one parser. A broken parser would
/// otherwise fill the disk, and keep triage busy for hours.
pub(crate) const MOST_UNEXPLAINED: usize = 1000;

#[derive(Default)]
pub(crate) struct Novelty {
    hits: FxHashMap<u64, u64>,
    /// For each parser, all features of the inputs that it accepted.
    accepted: Vec<Features>,
    unexplained_kept: FxHashMap<Leg, usize>,
    /// The legs that have reached their limit since somebody last looked.
    pub newly_capped: Vec<Leg>,
}

/// With a cause this stands for one finding at one severity, so its first input is all it takes.
pub(crate) fn identity(observation: &Observation) -> u64 {
    let Observation { leg, component, why, severity, .. } = *observation;
    match why {
        Why::Cause(cause) => FxBuildHasher.hash_one((leg, component, severity, cause.name)),
        Why::Unexplained(relation) => FxBuildHasher.hash_one((leg, component, severity, relation)),
    }
}

impl Novelty {
    pub(crate) fn is_worth_keeping(
        &mut self,
        oracle: &Oracle,
        examination: &Examination,
        features: &Features,
    ) -> bool {
        let mut worth = false;
        self.accepted.resize(examination.readings.len(), Features::default());
        for observation in &examination.observations {
            worth |= match observation.why {
                Why::Cause(_) => self.hit(identity(observation)) == 1,
                Why::Unexplained(relation) => {
                    self.may_be_another_fault(oracle, observation, relation, examination, features)
                }
            };
        }
        for (accepted, _) in
            self.accepted.iter_mut().zip(&examination.readings).filter(|(_, reading)| reading.is_accepted())
        {
            accepted.iter_mut().zip(features).for_each(|(known, bits)| *known |= bits);
        }
        worth
    }

    /// Two faults can share a signature, so each is looked at again on its hits 2, 4, 8 and so on.
    fn may_be_another_fault(
        &mut self,
        oracle: &Oracle,
        observation: &Observation,
        relation: Relation,
        examination: &Examination,
        features: &Features,
    ) -> bool {
        let kept = self.unexplained_kept.get(&observation.leg).copied().unwrap_or_default();
        if kept >= MOST_UNEXPLAINED {
            return false;
        }
        let ([expected, actual], [_, parser]) =
            (examination.sides(oracle, observation), oracle.ends(observation.leg));
        let detail = match relation {
            Relation::Rejects => {
                FxBuildHasher.hash_one(first_never_accepted(features, &self.accepted[parser]))
            }
            _ => FxBuildHasher.hash_one(first_difference(observation.component, expected, actual)),
        };
        let worth = self.hit(identity(observation) ^ detail).is_power_of_two();
        self.unexplained_kept.insert(observation.leg, kept + usize::from(worth));
        self.newly_capped.extend((worth && kept + 1 == MOST_UNEXPLAINED).then_some(observation.leg));
        worth
    }

    fn hit(&mut self, signature: u64) -> u64 {
        let hits = self.hits.entry(signature).or_default();
        *hits += 1;
        *hits
    }
}

fn first_never_accepted(features: &Features, accepted: &Features) -> Option<(usize, u32)> {
    let mut unseen = features.iter().zip(accepted).map(|(bits, known)| bits & !known).enumerate();
    unseen.find(|&(_, bits)| bits != 0).map(|(region, bits)| (region, bits.trailing_zeros()))
}

/// The class of the first expected byte that the parser does not give.
pub(crate) fn first_difference(component: Component, expected: &Reading, actual: &Reading) -> Option<Class> {
    let (expected, actual) = (expected.value(component)?, actual.value(component)?);
    let shared = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    expected.get(shared).copied().map(Class::of)
}
