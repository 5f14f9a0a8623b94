//! Examines `set` and `relative`. Their laws speak of the URLs that the parser started from, and of what it wrote.

use super::judge::against_laws;
use super::judge::set_and_relative::Turn;
use super::participant::Participant;
use super::{Examination, ParserId, Readings, asking, examine};
use crate::model::{Component, Op, Outcome, Purpose, Reading, Request, Standard};
use crate::parsers::Parser;

pub(super) fn batch(
    participants: &[Participant],
    requests: &[Request<'_>],
    wanted: &dyn Fn(ParserId) -> bool,
) -> Vec<Examination> {
    let purpose = if requests[0].purpose == Purpose::Search { Purpose::Reread } else { requests[0].purpose };
    let requests: Vec<Request<'_>> = requests.iter().map(|&request| Request { purpose, ..request }).collect();
    let unjudged = |readings| Examination { readings, rereadings: Vec::new(), observations: Vec::new() };
    let mut all: Vec<Examination> =
        examine::readings(participants, &requests, &|_, id| wanted(id)).into_iter().map(unjudged).collect();
    for subject in participants.iter().filter(|it| !it.id.is_reference()) {
        let texts: Vec<Texts<'_>> =
            requests.iter().zip(&all).map(|(request, it)| texts(subject.id, request, &it.readings)).collect();
        let parsed = parse_and_check(&*subject.parser, &texts, purpose);
        for ((request, examination), [mut base, mut other]) in requests.iter().zip(&mut all).zip(parsed) {
            let turn = Turn { participants, subject: subject.id, request };
            // A subject that cannot be asked to parse is taken to read its URLs rightly.
            let is_unknown = |reading: &Option<Reading>| {
                !subject.parser.supports(Op::Parse)
                    && reading.as_ref().is_some_and(|it| it.outcome == Outcome::Skipped)
            };
            if is_unknown(&base) {
                base = Some(turn.right_reading(request.base));
            }
            if is_unknown(&other) && request.op == Op::Relative {
                other = Some(turn.right_reading(request.input));
            }
            match examination.readings[subject.id].outcome {
                Outcome::Skipped => {}
                _ if request.op == Op::Relative => turn.judge_relative(examination, base, other),
                _ if subject.id.standard == Standard::Whatwg => {
                    turn.judge_by_standard(examination, base, other)
                }
                _ => turn.judge_by_laws(examination, base, other),
            }
        }
    }
    all
}

/// What a subject is asked to parse besides: the base, and the URL that `relative` was given or that `set` wrote.
type Texts<'a> = [Option<&'a [u8]>; 2];

fn texts<'a>(subject: ParserId, request: &Request<'a>, readings: &'a Readings) -> Texts<'a> {
    let (own, right) = (&readings[subject], &readings[subject.reference()]);
    let output = own.value(Component::Serialized);
    match request.op {
        _ if !own.is_accepted() => [None, None],
        Op::Relative if !right.is_accepted() || right.differences(own).is_empty() => [None, None],
        Op::Relative => [Some(request.base), Some(request.input)],
        _ if subject.standard != Standard::Whatwg => [Some(request.base), output],
        // Whether the standard's own result reads back is a matter for `roundtrip`.
        _ if own.is_same_answer(right) => [None, None],
        _ => [Some(request.base), output.filter(|_| output != right.value(Component::Serialized))],
    }
}

/// A base whose output does not read back is taken as refused, since no setter is to blame for that.
fn parse_and_check(parser: &dyn Parser, texts: &[Texts<'_>], purpose: Purpose) -> Vec<[Option<Reading>; 2]> {
    let flat: Vec<&[u8]> = texts.iter().flatten().flatten().copied().collect();
    let mut answers = asking::parse_all(parser, &flat, purpose).into_iter();
    let mut parsed: Vec<_> =
        texts.iter().map(|texts| texts.map(|text| text.and_then(|_| answers.next()))).collect();
    let output = |place: usize| {
        let output = parsed[place][0].as_ref()?.value(Component::Serialized)?;
        (Some(output) != texts[place][0]).then_some((place, output))
    };
    let (places, outputs): (Vec<usize>, Vec<&[u8]>) = (0..texts.len()).filter_map(output).unzip();
    for (place, again) in places.into_iter().zip(asking::parse_all(parser, &outputs, Purpose::Search)) {
        parsed[place][0]
            .take_if(|base| !again.is_accepted() || against_laws::worst_change(base, &again).is_some());
    }
    parsed
}
