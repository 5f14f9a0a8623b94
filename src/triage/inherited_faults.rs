//! A fault in parsing shows again in all that starts with parsing. For a lenient parser, for a fault
//! without a cause, and in `set` and `inspect`, that would be many findings, so it is told once, under `parse`.

use crate::model::{Case, Component, Op, Purpose, modes};
use crate::oracle::causes::{self, deviations::broken_rules};
use crate::oracle::{Leg, Observation, Oracle, Relation, Why};

/// What the parser at fault gets wrong in merely parsing this case's texts, for the same cause or
/// likewise for none.
pub(super) fn faults_in_parsing(
    oracle: &Oracle,
    case: &Case,
    observation: &Observation,
) -> Vec<(Case, Observation)> {
    let is_inherited = case.op.starts_with_parsing()
        && observation.cause().is_none_or(|cause| {
            causes::is_lenient_parsing(cause) && matches!(observation.leg, Leg::Subject(_))
                || case.op.comes_after_parsing() && cause.examples[0].case().op == Op::Parse
        });
    let (true, Some(id)) = (is_inherited, observation.leg.at_fault()) else { return Vec::new() };
    // A mode parses as its parser does.
    let id = oracle
        .find(&modes::main_of(oracle.name(id)))
        .filter(|_| !oracle.parser(id).supports(Op::Parse))
        .unwrap_or(id);
    let examine = |case: &Case| oracle.examine_with(&case.request(Purpose::Search), |other| other == id);
    let mut texts = case.parsed_texts();
    if case.op.rereads() {
        let examination = examine(case);
        texts.extend(
            examination
                .find(observation)
                .and_then(|seen| examination.rereading(seen))
                .map(|again| again.output.clone()),
        );
    }
    // A cause can act on the target alone, which is no text of the case.
    texts.extend(observation.cause().map(|cause| cause.examples[0].case().input));
    let faults = |input: Vec<u8>| {
        let text = Case::new(Op::Parse, input);
        // A fault without a cause can make a field that is invalid look passed on.
        let is_alike = |seen: &Observation| {
            // A text that is refused alone does not say why a result that was given is wrong.
            let is_refusal =
                seen.component == Component::Crash || seen.why == Why::Unexplained(Relation::Rejects);
            seen.leg == Leg::Subject(id)
                && !(is_refusal && Component::FIELDS.contains(&observation.component))
                && (seen.cause() == observation.cause()
                    || is_passed_on(observation) && (seen.cause().is_none() || is_passed_on(seen)))
        };
        examine(&text)
            .observations
            .into_iter()
            .filter(is_alike)
            .map(|fault| (text.clone(), fault))
            .collect::<Vec<_>>()
    };
    texts.into_iter().map(faults).find(|faults| !faults.is_empty()).unwrap_or_default()
}

fn is_passed_on(observation: &Observation) -> bool {
    observation.cause().is_some_and(|cause| broken_rules::ALL.contains(&cause))
}
