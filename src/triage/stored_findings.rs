//! Finds a stored finding again among today's observations.

use super::finding::{Finding, Side};
use crate::model::{Outcome, Purpose};
use crate::oracle::causes::deviations::broken_rules::{ACCEPTS_INVALID, RELATIVE_BASE_ACCEPTED};
use crate::oracle::{Examination, Leg, Observation, Oracle};

/// The finding's own difference in an examination of one of its witnesses, or the nearest with its cause.
pub(crate) fn observation_of<'e>(
    oracle: &Oracle,
    finding: &Finding,
    examination: &'e Examination,
) -> Option<&'e Observation> {
    let is_its = |seen: &&Observation| {
        seen.leg.at_fault().map(|id| oracle.name(id)) == finding.at_fault.as_deref()
            && has_cause_of(finding, seen)
    };
    let distance =
        |seen: &&Observation| (seen.component != finding.component, !has_sides_of(oracle, finding, seen));
    examination.observations.iter().filter(is_its).min_by_key(distance)
}

/// How a finding's minimal witness stands today, if it no longer gives the finding's id.
#[derive(PartialEq)]
pub(crate) enum Successor {
    /// The parser skips it, so nothing is known.
    Unknown,
    /// It is read as it was, and is put down to this cause or to none.
    Renamed(Option<&'static str>),
    Gone,
}

pub(crate) fn successor(oracle: &Oracle, finding: &Finding) -> Successor {
    let examination = oracle.examine(&finding.witness.to_case(finding.op).request(Purpose::Display));
    let Some(judged) = oracle.find(&finding.actual.parser) else { return Successor::Unknown };
    if examination.readings[judged].outcome == Outcome::Skipped {
        return Successor::Unknown;
    }
    let is_its_heir = |seen: &&Observation| {
        let [_, actual] = examination.sides(seen);
        // A failed round trip and an invalid input could be put down to more than one cause.
        let may_have_any_cause =
            matches!(seen.leg, Leg::Itself(_)) || finding.cause.as_deref() == Some(ACCEPTS_INVALID.name);
        let is_alike =
            seen.component == finding.component && (has_cause_of(finding, seen) || may_have_any_cause);
        has_sides_of(oracle, finding, seen)
            && (is_alike || seen.cause() == Some(&RELATIVE_BASE_ACCEPTED))
            && Side::of(&finding.actual.parser, actual, finding.component) == finding.actual
    };
    let heir = examination.observations.iter().find(is_its_heir);
    heir.map_or(Successor::Gone, |seen| Successor::Renamed(seen.cause().map(|cause| cause.name)))
}

fn has_sides_of(oracle: &Oracle, finding: &Finding, seen: &Observation) -> bool {
    seen.leg.ends().map(|end| oracle.name(end)) == [&finding.expected.parser, &finding.actual.parser]
}

fn has_cause_of(finding: &Finding, seen: &Observation) -> bool {
    seen.cause().map(|cause| cause.name) == finding.cause.as_deref()
}
