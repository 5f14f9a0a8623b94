//! Asks the parsers once, and judges their readings.

use super::judge::{Context, against_reference, between_standards};
use super::participant::Participant;
use super::{Examination, ParserId, Readings, asking};
use crate::model::{Reading, Request, Standard};

/// The references are always asked, and a subject if it is `wanted`.
pub(super) fn one(
    participants: &[Participant],
    request: &Request<'_>,
    wanted: impl Fn(ParserId) -> bool,
) -> Examination {
    let read = |it: &Participant| {
        if it.id.is_reference() || wanted(it.id) { it.read(request) } else { Reading::skipped() }
    };
    judge(participants, request, Readings(participants.iter().map(read).collect()))
}

/// The same with one exchange for each subject. `wanted` also takes the place of the request in the batch.
pub(super) fn batch(
    participants: &[Participant],
    requests: &[Request<'_>],
    wanted: &dyn Fn(usize, ParserId) -> bool,
) -> Vec<Examination> {
    let rows = readings(participants, requests, wanted);
    requests.iter().zip(rows).map(|(request, row)| judge(participants, request, row)).collect()
}

pub(super) fn readings(
    participants: &[Participant],
    requests: &[Request<'_>],
    wanted: &dyn Fn(usize, ParserId) -> bool,
) -> Vec<Readings> {
    let mut rows: Vec<Vec<Reading>> =
        requests.iter().map(|_| Vec::with_capacity(participants.len())).collect();
    let mut asked = Vec::with_capacity(requests.len());
    for participant @ Participant { id, parser, .. } in participants {
        if id.is_reference() {
            rows.iter_mut().zip(requests).for_each(|(row, request)| row.push(participant.read(request)));
            continue;
        }
        let is_asked = |place: usize| wanted(place, *id) && parser.supports(requests[place].op);
        asked.clear();
        asked.extend((0..requests.len()).filter(|&place| is_asked(place)).map(|place| requests[place]));
        let mut answers = parser.read_all(&asked).into_iter();
        for (place, row) in rows.iter_mut().enumerate() {
            let answer = if is_asked(place) { answers.next() } else { None };
            row.push(asking::completed(&**parser, &requests[place], answer.unwrap_or_else(Reading::skipped)));
        }
    }
    rows.into_iter().map(Readings).collect()
}

fn judge(participants: &[Participant], request: &Request<'_>, readings: Readings) -> Examination {
    let (context, mut observations) = (Context::new(participants, &readings), Vec::new());
    if !request.op.comes_after_parsing() {
        for standard in [Standard::Whatwg, Standard::RequestTarget] {
            between_standards::judge(standard, request, context, &mut observations);
        }
    }
    for subject in participants.iter().filter(|it| !it.id.is_reference()) {
        against_reference::judge(subject.id, request, context, &mut observations);
    }
    Examination { readings, rereadings: Vec::new(), observations }
}
