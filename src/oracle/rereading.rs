//! Reads each parser's output again: by itself, and for `roundtrip` by every other parser.

use super::deviation::{behind_acceptance, mismatch, severity_of};
use super::{Examination, Leg, Observation, Oracle, Readings, Relation, Rereading, Why};
use crate::causes::{self, Cause, respelling};
use crate::model::{Component, Op, Outcome, Purpose, Reading, Request};
use crate::parsers::Standard;

/// One different output of one request.
struct Output<'a> {
    /// The place of the request.
    of: usize,
    text: &'a [u8],
    writers: Vec<usize>,
    /// The URL Standard's output claims to be canonical, so all must read it alike. Other parsers
    /// echo their input, and how that is read is a matter for `parse`.
    is_for_all: bool,
}

/// The input with its examination, then the output with its own.
type Steps<'a> = [(&'a Request<'a>, &'a Examination); 2];

pub(super) fn examine(
    oracle: &Oracle,
    requests: &[Request<'_>],
    wanted: &dyn Fn(usize) -> bool,
) -> Vec<Examination> {
    let Request { op, purpose, .. } = requests[0];
    let purpose = if purpose == Purpose::Search { Purpose::Reread } else { purpose };
    let asking = |input| Request { op: op.primitive(), purpose, input, base: b"" };
    let is_roundtrip = op == Op::Roundtrip;
    let inputs: Vec<Request<'_>> = requests.iter().map(|request| asking(request.input)).collect();
    let firsts = oracle.examine_once(&inputs, &|_, index| wanted(index));
    let mut all = Vec::new();
    for (of, first) in firsts.iter().enumerate() {
        for (text, writers) in outputs(&first.readings) {
            let is_canonical =
                writers.iter().any(|&writer| oracle.parser(writer).standard() == Standard::Whatwg);
            all.push(Output { of, text, writers, is_for_all: is_roundtrip && is_canonical });
        }
    }
    let is_new = |output: &Output<'_>| output.text != requests[output.of].input;
    let new: Vec<&Output<'_>> = all.iter().filter(|output| is_new(output)).collect();
    let is_reader = |place: usize, index| {
        let is_shown = is_roundtrip && purpose == Purpose::Display;
        wanted(index) && (new[place].is_for_all || is_shown || new[place].writers.contains(&index))
    };
    let texts: Vec<Request<'_>> = new.iter().map(|output| asking(output.text)).collect();
    let mut seconds = oracle.examine_once(&texts, &is_reader).into_iter();
    // What `parse` shows on the input itself is not about a round trip.
    let start = |first: &Examination| {
        (Vec::new(), if is_roundtrip { Vec::new() } else { first.observations.clone() })
    };
    let mut results: Vec<(Vec<Rereading>, Vec<Observation>)> = firsts.iter().map(start).collect();
    for output in all {
        let (first, (rereadings, observations)) = (&firsts[output.of], &mut results[output.of]);
        let again = is_new(&output).then(|| seconds.next()).flatten();
        let (second, rereading) = (again.as_ref().unwrap_or(first), Some(rereadings.len()));
        for &writer in &output.writers {
            let steps = [(&inputs[output.of], first), (&asking(output.text), second)];
            judge_writer(oracle, writer, steps, rereading, observations);
        }
        for seen in second.observations.iter().filter(|_| output.is_for_all) {
            Observation { rereading, ..*seen }.add_to(observations);
        }
        let readings = again.map_or_else(|| first.readings.clone(), |again| again.readings);
        rereadings.push(Rereading { output: output.text.to_vec(), writers: output.writers, readings });
    }
    let complete = |(first, (rereadings, observations)): (Examination, _)| Examination {
        rereadings,
        observations,
        ..first
    };
    firsts.into_iter().zip(results).map(complete).collect()
}

/// Each different output, and who wrote it.
fn outputs(readings: &[Reading]) -> Vec<(&[u8], Vec<usize>)> {
    let mut outputs: Vec<(&[u8], Vec<usize>)> = Vec::new();
    for (index, reading) in readings.iter().enumerate().filter(|(_, reading)| reading.is_accepted()) {
        let Some(output) = reading.value(Component::Serialized) else { continue };
        match outputs.iter_mut().find(|(known, _)| *known == output) {
            Some((_, writers)) => writers.push(index),
            None => outputs.push((output, vec![index])),
        }
    }
    outputs
}

/// A parser must read its own output as it read the input.
fn judge_writer(
    oracle: &Oracle,
    writer: usize,
    steps @ [(_, first), (again, second)]: Steps<'_>,
    rereading: Option<usize>,
    observations: &mut Vec<Observation>,
) {
    let output = again.input;
    let (before, after) = (&first.readings[writer], &second.readings[writer]);
    let reference = oracle.parser(writer).standard() as usize;
    for component in mismatch(before, after).iter().filter(|_| after.outcome != Outcome::Skipped) {
        // The reference reads its own output alike, so if the output is true to the reading, only
        // the writer's known deviations can have made the two differ.
        let (meant, written) = (&first.readings[reference], &second.readings[reference]);
        let is_true = before.parts().recompose() == output
            || [before, meant].iter().any(|reading| !mismatch(written, reading).contains(component));
        let cause = causes::rereading::cause_of_output(before, output)
            .or_else(|| deviation(oracle, writer, component, steps).filter(|_| is_true))
            .or_else(|| {
                (reference == Standard::Rfc3986 as usize)
                    .then(|| leniency(writer, component, before, second, output))?
            });
        let why =
            cause.map_or_else(|| Why::Unexplained(Relation::between(component, before, after)), Why::Cause);
        let severity = severity_of(component, before, after, Readings { oracle, all: &second.readings });
        Observation { leg: Leg::Itself(writer), component, why, severity, rereading }.add_to(observations);
    }
}

/// The writer's first deviation in this component, on the input or on its output, if all have a cause.
fn deviation(
    oracle: &Oracle,
    writer: usize,
    component: Component,
    steps: Steps<'_>,
) -> Option<&'static Cause> {
    let own = || {
        steps.iter().flat_map(|(_, step)| &step.observations).filter(|seen| seen.leg == Leg::Subject(writer))
    };
    let unseen = |(request, step): &(&Request<'_>, &Examination)| {
        let has_no_fields = step.readings[oracle.parser(writer).standard() as usize].exposed.is_empty();
        has_no_fields
            .then(|| behind_acceptance(oracle.profile(writer), request, &step.readings[writer], component))?
    };
    let seen = || own().find(|seen| seen.component == component)?.cause();
    own().all(|seen| seen.cause().is_some()).then(|| seen().or_else(|| steps.iter().find_map(unseen)))?
}

/// Why a lenient parser reads its output otherwise, if how it reads that output is explained: it
/// respelled a field in writing, it ran the fields together, or it misreads a true output.
fn leniency(
    writer: usize,
    component: Component,
    before: &Reading,
    second: &Examination,
    output: &[u8],
) -> Option<&'static Cause> {
    let own = second.observations.iter().filter(|seen| seen.leg == Leg::Subject(writer));
    let misreadings: Vec<&'static Cause> = own.map(Observation::cause).collect::<Option<_>>()?;
    let written = &second.readings[Standard::Rfc3986 as usize];
    let respelled = |component| respelling::explain(component, before, written);
    let is_implied = |component| {
        component == Component::Path && (before.parts().path, written.parts().path) == (b"/", b"")
    };
    if !before
        .differences(written)
        .iter()
        .all(|component| is_implied(component) || respelled(component).is_some())
    {
        return causes::rereading::cause_of_joining(before, output);
    }
    let in_writing = Component::OF_URL.contains(&component).then(|| respelled(component)).flatten();
    let is_invalid = component == Component::Acceptance && !written.is_accepted();
    let worst = in_writing.into_iter().flatten().max_by_key(|change| change.severity);
    worst
        .map(|change| change.cause)
        .or(misreadings.first().copied())
        .or(is_invalid.then_some(&causes::rereading::OWN_OUTPUT_INVALID))
}
