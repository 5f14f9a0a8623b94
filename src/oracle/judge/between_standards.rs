//! Judges `strict` against the reference for another standard. Nobody is at fault for a difference.

use super::context::Context;
use crate::model::{Component, ComponentSet, Op, Outcome, Request, Severity, Standard};
use crate::oracle::causes::{Change, standards_differ};
use crate::oracle::{Leg, Observation, ParserId, Relation, Why, effect};

pub(in crate::oracle) fn judge(
    standard: Standard,
    request: &Request<'_>,
    context: Context<'_>,
    observations: &mut Vec<Observation>,
) {
    let strict = &context.readings[ParserId::STRICT];
    let other = &context.readings[ParserId::reference_for(standard)];
    if other.outcome == Outcome::Skipped {
        return;
    }
    // A plain split is worth comparing if the URL Standard accepts, or lenient parsers really read so.
    let both_read = |component| context.is_read(component, strict) && context.is_read(component, other);
    let matters = |&component: &Component| standard == Standard::Whatwg || both_read(component);
    let mut differing: ComponentSet = strict.differences(other).iter().filter(matters).collect();
    if strict.outcome != other.outcome {
        differing.insert(Component::Acceptance);
    }
    // The rest of what the decoder refuses in a target, or reads otherwise, shows against the URL Standard.
    let only_segments = (standard, request.op) == (Standard::RequestTarget, Op::Target);
    if only_segments {
        differing = differing.and(ComponentSet::of(Component::Segments));
    }
    if differing.is_empty() {
        return;
    }
    let trace = standards_differ::convert(standard, request, strict);
    let arrived = trace.now.outcome == other.outcome || only_segments;
    for component in differing.iter() {
        let ceiling = match component {
            Component::Acceptance => Severity::Low,
            _ if context.is_followed(component, strict) && context.is_followed(component, other) => {
                effect::between(component, strict, other)
            }
            _ => effect::between(component, strict, other).min(Severity::Low),
        };
        let mut observe = |why, severity: Severity| {
            Observation {
                leg: Leg::Standards(standard),
                component,
                why,
                severity: severity.min(ceiling),
                rereading: None,
            }
            .add_to(observations);
        };
        let mut changes = trace.changes.iter().filter(|change| change.component == component).peekable();
        if arrived && trace.now.value(component) == other.value(component) && changes.peek().is_some() {
            // What a step does to the bytes that make RFC 3986 reject is news only if somebody reads them.
            let is_news = |change: &&Change| {
                let lets_pass =
                    |other: &Change| other.cause == change.cause && other.component == Component::Acceptance;
                let decides_destination =
                    matches!(component, Component::Acceptance | Component::Host | Component::Port);
                decides_destination || both_read(component) || !trace.changes.iter().any(lets_pass)
            };
            changes.filter(is_news).for_each(|change| observe(Why::Cause(change.cause), change.severity));
        } else {
            observe(Why::Unexplained(Relation::between(component, &trace.now, other)), ceiling);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Reading;
    use crate::oracle::Oracle;

    /// The causes of a field, once the URL Standard's reference has been made to read wrongly.
    fn causes(input: &str, field: Component, spoil: fn(Reading) -> Reading) -> Vec<Option<&'static str>> {
        let (oracle, request) = (Oracle::new(Vec::new()), Request::new(Op::Parse, input.as_bytes()));
        let mut readings = oracle.examine(&request).readings;
        readings.0[ParserId::WHATWG.place()] = spoil(readings[ParserId::WHATWG].clone());
        let mut seen = Vec::new();
        judge(Standard::Whatwg, &request, Context::new(&oracle.participants, &readings), &mut seen);
        let in_field = seen.iter().filter(|seen| seen.component == field);
        in_field.map(|seen| seen.cause().map(|cause| cause.name)).collect()
    }

    #[test]
    fn steps_explain_only_the_reading_that_they_arrive_at() {
        let host = Component::Host;
        assert_eq!(causes("http://A/", host, |reading| reading), [Some("host-lowercased")]);
        assert_eq!(causes("http://A/", host, |reading| reading.with(Component::Host, Some("b"))), [None]);
        let accepts = |_| Reading::accepted().with(Component::Host, Some("a"));
        assert_eq!(causes("http://A:65536/", host, accepts), [None]);
    }
}
