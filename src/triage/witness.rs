//! The two witnesses of a finding: the simplest case, and one for people.

use super::{Triage, readable};
use crate::minimize::minimize;
use crate::model::{Case, Component, Op, Purpose};
use crate::oracle::{Observation, Relation, Why};
use crate::trigger;

impl Triage<'_> {
    /// Whether the parsers at the ends of its leg are enough to show the difference on this case.
    pub(super) fn shows_alone(&self, case: &Case, observation: &Observation, purpose: Purpose) -> bool {
        let is_at_fault = |index| observation.leg.at_fault() == Some(index);
        let ask = || self.oracle.examine_with(&case.request(purpose), is_at_fault).shows(observation);
        self.verdicts.get_or(case, observation, purpose, ask)
    }

    /// Some differences between standards count only beside a lenient parser, and one in a round trip may
    /// need another parser's output.
    pub(super) fn shows(&self, case: &Case, observation: &Observation) -> bool {
        self.shows_alone(case, observation, Purpose::Search)
            || (observation.leg.at_fault().is_none() || case.op == Op::Roundtrip)
                && self.oracle.examine(&case.request(Purpose::Search)).shows(observation)
    }

    /// The simplest case that still shows this very difference.
    pub(super) fn minimal(&self, case: &Case, observation: &Observation) -> Case {
        if !self.shows_alone(case, observation, Purpose::Search) {
            return minimize(case.clone(), |candidate| self.shows(candidate, observation));
        }
        let standard = self.oracle.judged(observation.leg).standard();
        let adds_no_trigger = trigger::adds_none(standard, case);
        // A fault of this operation's own must not shrink into one of parsing.
        let is_own = |case: &Case| self.faults_in_parsing(case, observation).is_empty();
        let stays_own = observation.cause().is_none() && is_own(case);
        let minimal = minimize(case.clone(), |candidate| {
            (observation.cause().is_some() || adds_no_trigger(candidate))
                && self.shows_alone(candidate, observation, search_purpose(observation))
                && (!stays_own || is_own(candidate))
        });
        // A busy machine can look like a hang to the short wait.
        if self.is_discreet || self.shows(&minimal, observation) { minimal } else { case.clone() }
    }

    /// A case for people with an effect as bad as the one observed.
    pub(super) fn readable(
        &self,
        id: &str,
        observation: &Observation,
        source: &Case,
        witness: &Case,
    ) -> Case {
        if matches!(observation.why, Why::Unexplained(Relation::Hang | Relation::Abort)) {
            return witness.clone();
        }
        let needs_others = !self.shows_alone(source, observation, Purpose::Search);
        let hosts_read = |case: &Case| {
            // Most candidates lose the difference, which is quicker to tell without the other parsers.
            let may_show = needs_others || self.shows_alone(case, observation, Purpose::Search);
            let examination = may_show.then(|| self.oracle.examine(&case.request(Purpose::Search)))?;
            let as_bad =
                |other: &Observation| other.is_like(observation) && other.severity >= observation.severity;
            let hosts = examination.readings.iter().filter_map(|reading| reading.value(Component::Host));
            examination.observations.iter().any(as_bad).then(|| hosts.map(<[u8]>::to_vec).collect())
        };
        let examples = observation.cause().into_iter().flat_map(|cause| cause.examples);
        let mut examples = examples.map(|example| readable::for_op(source.op, example.case()));
        if let Some(example) =
            examples.find(|example| example.op == source.op && hosts_read(example).is_some())
        {
            return example;
        }
        let small = match hosts_read(witness) {
            Some(_) => witness.clone(),
            None => minimize(source.clone(), |candidate| hosts_read(candidate).is_some()),
        };
        let dressed = readable::dress(small.clone(), hosts_read);
        // Without a cause, the same relation does not prove the same fault.
        let is_same_fault = self.identify(&dressed, observation).iter().any(|fault| fault.id == id);
        match is_same_fault {
            true => dressed,
            false if self.is_discreet => small,
            false => source.clone(),
        }
    }
}

pub(super) fn search_purpose(observation: &Observation) -> Purpose {
    if observation.why == Why::Unexplained(Relation::Hang) { Purpose::ShrinkHang } else { Purpose::Search }
}
