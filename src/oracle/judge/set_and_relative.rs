//! Judges a setter or a relative reference: by the URL Standard where that defines it, and else by the laws.

use super::{Context, against_laws, against_reference};
use crate::model::{Component, Op, Purpose, Reading, Request, Setter, Severity, Standard};
use crate::oracle::causes::deviations;
use crate::oracle::participant::Participant;
use crate::oracle::{Examination, Leg, Observation, ParserId, Readings, Relation, Rereading, Why};
use crate::parsers::references;

/// One subject on one request.
pub(in crate::oracle) struct Turn<'a> {
    pub participants: &'a [Participant],
    pub subject: ParserId,
    pub request: &'a Request<'a>,
}

impl Turn<'_> {
    /// To give no reference is never wrong.
    pub(in crate::oracle) fn judge_relative(
        &self,
        examination: &mut Examination,
        base: Option<Reading>,
        url: Option<Reading>,
    ) {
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

    pub(in crate::oracle) fn judge_by_standard(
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
            (Some(why), _) if why != Why::Unexplained(Relation::Other) || misread.is_none() => {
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

    pub(in crate::oracle) fn judge_by_laws(
        &self,
        examination: &mut Examination,
        before: Option<Reading>,
        again: Option<Reading>,
    ) {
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

    pub(in crate::oracle) fn right_reading(&self, input: &[u8]) -> Reading {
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
