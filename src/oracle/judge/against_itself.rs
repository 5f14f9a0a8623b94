//! Judges a parser against itself: it must read its own output as it read the input.

use super::against_reference::{self, behind_acceptance};
use super::context::{Context, Readers};
use crate::model::{Component, Outcome, Reading, Request, Severity, Standard};
use crate::oracle::causes::{self, Cause, field_rewrites};
use crate::oracle::mismatch::mismatch;
use crate::oracle::participant::Participant;
use crate::oracle::{Examination, Leg, Observation, ParserId, Relation, Why, effect};

/// The input with its examination, then the output with its own.
type Steps<'a> = [(&'a Request<'a>, &'a Examination); 2];

pub(in crate::oracle) fn judge(
    participants: &[Participant],
    writer: ParserId,
    steps @ [(_, first), (again, second)]: Steps<'_>,
    rereading: Option<usize>,
    observations: &mut Vec<Observation>,
) {
    let output = again.input;
    let (before, after) = (&first.readings[writer], &second.readings[writer]);
    let reference = writer.reference();
    if after.outcome == Outcome::Skipped {
        return;
    }
    for component in mismatch(before, after).iter() {
        // The reference reads its own output alike, so if the output is true to the reading, only
        // the writer's known deviations can have made the two differ.
        let (meant, written) = (&first.readings[reference], &second.readings[reference]);
        let is_true = before.parts().recompose() == output
            || [before, meant].iter().any(|reading| says_the_same(component, written, reading));
        // Beside other parsers a cause can count in more components, and an id must not depend on them.
        let deviation = |readers| deviation(participants, writer, component, steps, readers);
        let mut cause = causes::serialization::cause_of_output(before, output);
        if cause.is_none() && is_true {
            cause = deviation(Readers::Only(writer));
        }
        if cause.is_none() && writer.standard == Standard::Rfc3986 {
            cause = leniency(writer, component, before, second, output);
        }
        if cause.is_none() && is_true {
            cause = deviation(Readers::Assumed);
        }
        let why =
            cause.map_or_else(|| Why::Unexplained(Relation::between(component, before, after)), Why::Cause);
        let severity = Context::new(participants, &second.readings).severity(component, before, after);
        Observation { leg: Leg::Itself(writer), component, why, severity, rereading }.add_to(observations);
    }
}

/// Whether the reference finds in an output what a reading has. Two rejections have nothing in common but
/// their plain splits.
fn says_the_same(component: Component, written: &Reading, reading: &Reading) -> bool {
    let has_same_meaning = match Component::FIELDS.contains(&component) {
        true => {
            written.exposed.and(reading.exposed).contains(component)
                && effect::between(component, reading, written) == Severity::Info
        }
        false => written.is_accepted(),
    };
    has_same_meaning && !mismatch(written, reading).contains(component)
}

/// The writer's first deviation in this component, on the input or on its output, if all have a cause.
fn deviation(
    participants: &[Participant],
    writer: ParserId,
    component: Component,
    steps: Steps<'_>,
    readers: Readers,
) -> Option<&'static Cause> {
    let own = || {
        steps.iter().flat_map(|(_, step)| &step.observations).filter(|seen| seen.leg == Leg::Subject(writer))
    };
    let unseen = |(request, step): &(&Request<'_>, &Examination)| {
        let has_no_fields = step.readings[writer.reference()].exposed.is_empty();
        has_no_fields.then(|| {
            behind_acceptance(
                participants[writer.place()].profile(),
                request,
                &step.readings[writer],
                component,
            )
        })?
    };
    let seen = |(request, step): &(&Request<'_>, &Examination)| {
        let mut seen = Vec::new();
        against_reference::judge(
            writer,
            request,
            Context { participants, readings: &step.readings, readers },
            &mut seen,
        );
        seen.iter().find(|seen| seen.component == component)?.cause()
    };
    if writer.is_reference() || own().any(|seen| seen.cause().is_none()) {
        return None;
    }
    steps.iter().find_map(seen).or_else(|| steps.iter().find_map(unseen))
}

/// Why a lenient parser reads its output otherwise, if how it reads that output is explained: it
/// respelled a field in writing, it ran the fields together, or it misreads a true output.
fn leniency(
    writer: ParserId,
    component: Component,
    before: &Reading,
    second: &Examination,
    output: &[u8],
) -> Option<&'static Cause> {
    let own = second.observations.iter().filter(|seen| seen.leg == Leg::Subject(writer));
    let misreadings: Vec<&'static Cause> = own.map(Observation::cause).collect::<Option<_>>()?;
    let written = &second.readings[ParserId::STRICT];
    let respelled = |component| field_rewrites::explain(component, before, written);
    let is_implied = |component| {
        component == Component::Path && (before.parts().path, written.parts().path) == (b"/", b"")
    };
    if !before
        .differences(written)
        .iter()
        .all(|component| is_implied(component) || respelled(component).is_some())
    {
        return causes::serialization::cause_of_joining(before, output);
    }
    let in_writing = Component::OF_URL.contains(&component).then(|| respelled(component)).flatten();
    let is_invalid = component == Component::Acceptance && !written.is_accepted();
    let worst = in_writing.into_iter().flatten().max_by_key(|change| change.severity);
    worst
        .map(|change| change.cause)
        .or(misreadings.first().copied())
        .or(is_invalid.then_some(&causes::serialization::OWN_OUTPUT_INVALID))
}
