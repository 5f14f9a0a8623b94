//! The id of a finding.

use super::witness::search_purpose;
use super::{Triage, trigger};
use crate::model::{Case, Reading};
use crate::oracle::{Leg, Observation, Relation, Why};

/// How many faults without a cause are looked for in one component of one input.
const MOST_FAULTS: usize = 3;

impl Triage<'_> {
    /// The ids behind an observation, each with a case that shows it. Without a cause there is no id
    /// until the case is minimal, and there may be more than one.
    pub(super) fn identify(
        &self,
        case: &Case,
        observation: &Observation,
    ) -> Vec<(String, Case, Option<Case>)> {
        if observation.cause().is_some() {
            return vec![(self.id(observation, case), case.clone(), None)];
        }
        let mut faults: Vec<(String, Case, Option<Case>)> = Vec::new();
        let mut source = case.clone();
        for _ in 0..MOST_FAULTS {
            let minimal = self.minimal(&source, observation);
            let id = self.id(observation, &minimal);
            let repaired = trigger::repaired(&source, &minimal);
            if faults.iter().any(|(known, ..)| *known == id) {
                break;
            }
            faults.push((id, source.clone(), Some(minimal)));
            if repaired == source || !self.shows(&repaired, observation) {
                break;
            }
            source = repaired;
        }
        faults
    }

    /// `op.component.parser.cause`, without the parser where nobody is at fault.
    pub(super) fn id(&self, observation: &Observation, minimal: &Case) -> String {
        let parser = self.oracle.parser(self.oracle.ends(observation.leg)[1]);
        let shows = |case: &Case| self.shows_alone(case, observation, search_purpose(observation));
        let name = match observation.why {
            Why::Cause(cause) => cause.name.to_owned(),
            Why::Unexplained(Relation::Panic(Some(_))) => panic_key(&self.sides(minimal, observation)[1]),
            Why::Unexplained(relation) => {
                format!("unexplained-{}", trigger::key(parser.standard(), minimal, relation, shows))
            }
        };
        // An id is a file name, and a checkout's name can hold a path.
        let parser = parser.name().replace(|c: char| !c.is_ascii_alphanumeric() && !".-_@+".contains(c), "-");
        match observation.leg {
            Leg::Standards(_) => format!("{}.{}.{name}", minimal.op, observation.component),
            Leg::Itself(_) => {
                format!("{}.{}.{parser}.again.{name}", minimal.op, observation.component)
            }
            Leg::Subject(_) => format!("{}.{}.{parser}.{name}", minimal.op, observation.component),
        }
    }
}

/// A panic is known by its site: its inputs can have nothing else in common.
pub(super) fn panic_key(reading: &Reading) -> String {
    let site = reading.panic_site().unwrap_or_default().to_ascii_lowercase();
    let words = site.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut key = ["unexplained", "panic"].into_iter().chain(words).collect::<Vec<_>>().join("-");
    key.truncate(80);
    key
}
