//! Examines `set` and `relative`. Their laws speak of the URLs that the parser started from, and of what it wrote.

use super::judge::{Context, against_laws, against_reference};
use super::participant::Participant;
use super::{Examination, Leg, Observation, ParserId, Readings, Rereading, Why, asking, examine};
use crate::model::{Component, Op, Outcome, Purpose, Reading, Request, Setter, Severity, Standard};
use crate::oracle::causes::deviations;
use crate::parsers::{Parser, references};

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

/// One subject on one request.
struct Turn<'a> {
    participants: &'a [Participant],
    subject: ParserId,
    request: &'a Request<'a>,
}

impl Turn<'_> {
    /// To give no reference is never wrong.
    fn judge_relative(&self, examination: &mut Examination, base: Option<Reading>, url: Option<Reading>) {
        let (readings, mut seen) = (&examination.readings, Vec::new());
        let [right, own] = [self.subject.reference(), self.subject].map(|id| &readings[id]);
        if own.crash.is_some() {
            self.against_reference(readings, &mut seen);
        } else if self.reads_rightly(self.request.base, &base) && self.reads_rightly(self.request.input, &url)
        {
            let base = references::of(self.subject.standard)
                .read(&Request { input: self.request.base, ..*self.request });
            let reference = own.value(Component::Serialized).unwrap_or_default();
            // The URL Standard has one spelling of each URL. Under RFC 3986 another one is as good.
            let is_exact = self.subject.standard == Standard::Whatwg;
            let respelled = right.differences(own).iter().find(|&it| is_exact && it != Component::Serialized);
            match (
                against_laws::worst_change(right, own).or(respelled.map(|it| (Severity::Info, it))),
                deviations::of_unreachable(right, &base, reference),
            ) {
                (Some((severity, component)), Some(cause)) => {
                    let leg = Leg::Subject(self.subject);
                    seen.push(Observation {
                        leg,
                        component,
                        why: Why::Cause(cause),
                        severity,
                        rereading: None,
                    });
                }
                (Some(_), None) => self.against_reference(readings, &mut seen),
                (None, _) => {}
            }
            seen.retain(|it| is_exact || it.severity > Severity::Info);
        }
        examination.observations.extend(seen);
    }

    fn judge_by_standard(
        &self,
        examination: &mut Examination,
        before: Option<Reading>,
        again: Option<Reading>,
    ) {
        let (subject, mut seen) = (self.subject, Vec::new());
        let mut readings = std::borrow::Cow::Borrowed(&examination.readings);
        if let Some(mended) = against_laws::without_false_host(&readings[subject]) {
            readings.to_mut().0[subject.place()] = mended;
        }
        self.against_reference(&readings, &mut seen);
        let object = readings[subject].clone();
        if object.is_accepted()
            && !object.is_same_answer(&readings[ParserId::WHATWG])
            && !self.reads_rightly(self.request.base, &before)
        {
            // What it then makes of a URL of its own is not known, beyond what a cause accounts for.
            seen.retain(|it| it.cause().is_some() || it.component == Component::Acceptance);
            return examination.observations.extend(seen);
        }
        let miswritten = against_laws::miswritten(&object);
        let mut misread = self.read_back(examination, &object, again);
        match (miswritten, &seen[..]) {
            (Some(why), _) if why != Why::Unexplained(super::Relation::Other) || misread.is_none() => {
                let (leg, component) = (Leg::Subject(subject), Component::Serialized);
                misread =
                    Some(Observation { leg, component, why, severity: Severity::Info, rereading: None });
            }
            (Some(_), _) => {}
            // The output is true to the object, so what went wrong there is why it does not read back.
            (None, [first, others @ ..])
                if first.cause().is_some() && others.iter().all(|it| it.why == first.why) =>
            {
                misread = misread.map(|it| Observation { why: first.why, ..it });
            }
            (None, _) => misread = None,
        }
        examination.observations.extend(seen.into_iter().chain(misread));
    }

    fn judge_by_laws(&self, examination: &mut Examination, before: Option<Reading>, again: Option<Reading>) {
        let Examination { readings, observations, .. } = examination;
        let object = readings[self.subject].clone();
        if object.crash.is_some() {
            return self.against_reference(readings, observations);
        }
        if let Some(start) = before.as_ref().filter(|_| self.reads_rightly(self.request.base, &before)) {
            against_laws::judge_change(
                self.subject,
                self.request,
                [start, &readings[ParserId::STRICT], &object],
                observations,
            );
            let misread = self.read_back(examination, &object, again);
            examination.observations.extend(misread);
        }
    }

    fn against_reference(&self, readings: &Readings, observations: &mut Vec<Observation>) {
        against_reference::judge(
            self.subject,
            self.request,
            Context::new(self.participants, readings),
            observations,
        );
    }

    fn right_reading(&self, input: &[u8]) -> Reading {
        let standard =
            if self.subject.standard == Standard::Whatwg { Standard::Whatwg } else { Standard::Rfc3986 };
        references::of(standard).read(&Request { op: Op::Parse, input, base: b"", purpose: Purpose::Search })
    }

    /// Whether a text is a valid URL, and the subject reads and writes it as one of the same meaning.
    fn reads_rightly(&self, text: &[u8], reading: &Option<Reading>) -> bool {
        let (standard, read) = (self.subject.standard, |input| self.right_reading(input));
        let (Some(reading), right) = (reading, read(text)) else { return false };
        let is_right = |other: &Reading| match standard {
            Standard::Whatwg => other.is_accepted() && right.differences(other).is_empty(),
            _ => other.is_accepted() && against_laws::worst_change(&right, other).is_none(),
        };
        right.is_accepted()
            && right.value(Component::Scheme).is_some()
            && is_right(reading)
            && reading
                .value(Component::Serialized)
                .is_none_or(|output| against_laws::worst_change(reading, &read(output)).is_none())
    }

    /// Notes how the subject read its output, and gives what is wrong with that.
    fn read_back(
        &self,
        examination: &mut Examination,
        object: &Reading,
        again: Option<Reading>,
    ) -> Option<Observation> {
        let (output, again, (setter, _)) =
            (object.value(Component::Serialized)?, again?, Setter::split(self.request.input)?);
        let misread = against_laws::misread(setter, object, &again);
        let (component, why, severity) = misread?;
        let all = &mut examination.rereadings;
        let place = all.iter().position(|known| known.output == output).unwrap_or_else(|| {
            let readings = Readings(vec![Reading::skipped(); self.participants.len()]);
            all.push(Rereading { output: output.to_vec(), writers: Vec::new(), readings });
            all.len() - 1
        });
        all[place].writers.push(self.subject);
        all[place].readings.0[self.subject.place()] = again;
        Some(Observation { leg: Leg::Itself(self.subject), component, why, severity, rereading: Some(place) })
    }
}
