//! Reads each parser's output again: by itself, and for `roundtrip` by every other parser.

use super::judge::against_itself;
use super::participant::Participant;
use super::{Examination, Observation, ParserId, Readings, Rereading, examine};
use crate::model::{Component, Purpose, ReadAgain, Request, Standard};

/// One different output of one request.
struct Output<'a> {
    /// The place of the request.
    of: usize,
    text: &'a [u8],
    writers: Vec<ParserId>,
    /// The URL Standard's output claims to be canonical, so all must read it alike. Other parsers
    /// echo their input, and how that is read is a matter for `parse`.
    is_for_all: bool,
}

pub(super) fn batch(
    participants: &[Participant],
    requests: &[Request<'_>],
    wanted: &dyn Fn(ParserId) -> bool,
) -> Vec<Examination> {
    let Request { op, purpose, .. } = requests[0];
    let purpose = if purpose == Purpose::Search { Purpose::Reread } else { purpose };
    let asking = |input| Request { op: op.primitive(), purpose, input, base: b"" };
    let is_roundtrip = op.read_again() == ReadAgain::ByEveryParser;
    let inputs: Vec<Request<'_>> = requests.iter().map(|request| asking(request.input)).collect();
    let firsts = examine::batch(participants, &inputs, &|_, id| wanted(id));
    let mut all = Vec::new();
    for (of, first) in firsts.iter().enumerate() {
        for (text, writers) in outputs(participants, &first.readings) {
            let is_canonical = writers.iter().any(|&writer| writer.standard == Standard::Whatwg);
            all.push(Output { of, text, writers, is_for_all: is_roundtrip && is_canonical });
        }
    }
    let is_new = |output: &Output<'_>| output.text != requests[output.of].input;
    let new: Vec<&Output<'_>> = all.iter().filter(|output| is_new(output)).collect();
    let is_reader = |place: usize, id| {
        let is_shown = is_roundtrip && purpose == Purpose::Display;
        wanted(id) && (new[place].is_for_all || is_shown || new[place].writers.contains(&id))
    };
    let texts: Vec<Request<'_>> = new.iter().map(|output| asking(output.text)).collect();
    let mut seconds = examine::batch(participants, &texts, &is_reader).into_iter();
    // What `parse` shows on the input itself is not about a round trip.
    let start = |first: &Examination| {
        (Vec::new(), if is_roundtrip { Vec::new() } else { first.observations.clone() })
    };
    let mut results: Vec<(Vec<Rereading>, Vec<Observation>)> = firsts.iter().map(start).collect();
    for output in all {
        let (first, (rereadings, observations)) = (&firsts[output.of], &mut results[output.of]);
        let again = if is_new(&output) { seconds.next() } else { None };
        let (second, rereading) = (again.as_ref().unwrap_or(first), Some(rereadings.len()));
        for &writer in &output.writers {
            let steps = [(&inputs[output.of], first), (&asking(output.text), second)];
            against_itself::judge(participants, writer, steps, rereading, observations);
        }
        if output.is_for_all {
            for seen in &second.observations {
                Observation { rereading, ..*seen }.add_to(observations);
            }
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
fn outputs<'a>(participants: &[Participant], readings: &'a Readings) -> Vec<(&'a [u8], Vec<ParserId>)> {
    let mut outputs: Vec<(&[u8], Vec<ParserId>)> = Vec::new();
    for id in participants.iter().map(|it| it.id).filter(|&id| readings[id].is_accepted()) {
        let Some(output) = readings[id].value(Component::Serialized) else { continue };
        match outputs.iter_mut().find(|(known, _)| *known == output) {
            Some((_, writers)) => writers.push(id),
            None => outputs.push((output, vec![id])),
        }
    }
    outputs
}
