//! All that the oracle learnt about one request.

use super::{Leg, Observation, ParserId, Readings};
use crate::model::Reading;

pub(crate) struct Examination {
    pub readings: Readings,
    /// For `roundtrip` and `normalize`: each different output, read again.
    pub rereadings: Vec<Rereading>,
    pub observations: Vec<Observation>,
}

pub(crate) struct Rereading {
    pub output: Vec<u8>,
    pub writers: Vec<ParserId>,
    pub readings: Readings,
}

impl Examination {
    pub(crate) fn shows(&self, observation: &Observation) -> bool {
        self.find(observation).is_some()
    }

    /// The same difference, as this examination has it.
    pub(crate) fn find(&self, observation: &Observation) -> Option<&Observation> {
        self.observations.iter().find(|other| other.is_like(observation))
    }

    pub(crate) fn rereading(&self, observation: &Observation) -> Option<&Rereading> {
        self.rereadings.get(observation.rereading?)
    }

    /// The readings among which one of its own observations was made.
    pub(crate) fn context(&self, observation: &Observation) -> &Readings {
        self.rereading(observation).map_or(&self.readings, |rereading| &rereading.readings)
    }

    /// The expected reading, then the other.
    pub(crate) fn sides(&self, observation: &Observation) -> [&Reading; 2] {
        let context = self.context(observation);
        match observation.leg {
            Leg::Itself(id) => [&self.readings[id], &context[id]],
            leg => leg.ends().map(|end| &context[end]),
        }
    }
}
