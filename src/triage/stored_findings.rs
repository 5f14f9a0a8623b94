//! Finds a stored finding again among today's observations.

use super::finding::{Finding, Side};
use crate::model::Purpose;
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

/// Whether a finding's minimal witness is read as it was, and is wrong for the same cause or for none.
/// A failed round trip is named after one of its causes, so there any will do.
pub(crate) fn still_shows(oracle: &Oracle, finding: &Finding) -> bool {
    let examination = oracle.examine(&finding.witness.to_case(finding.op).request(Purpose::Display));
    examination.observations.iter().any(|seen| {
        let [_, actual] = examination.sides(seen);
        has_sides_of(oracle, finding, seen)
            && seen.component == finding.component
            && (has_cause_of(finding, seen) || matches!(seen.leg, Leg::Itself(_)))
            && Side::of(&finding.actual.parser, actual, seen.component) == finding.actual
    })
}

fn has_sides_of(oracle: &Oracle, finding: &Finding, seen: &Observation) -> bool {
    seen.leg.ends().map(|end| oracle.name(end)) == [&finding.expected.parser, &finding.actual.parser]
}

fn has_cause_of(finding: &Finding, seen: &Observation) -> bool {
    seen.cause().map(|cause| cause.name) == finding.cause.as_deref()
}
