//! Finds out which of the known deviations a parser has.
//!
//! A cause is only offered for a parser that shows it on the cause's own examples. Otherwise an
//! input with a large port and an unknown fault could get the parser accused of refusing large ports.

use std::cell::{Cell, OnceCell};

use super::prediction::{Profile, Remainder, UNEXPLAINED};
use crate::model::{Case, Op, Outcome, Purpose, Reading, Request};
use crate::oracle::causes::deviations::{self, Mask};
use crate::oracle::causes::{Cause, field_rewrites};
use crate::oracle::{asking, mismatch};
use crate::parsers::ask;
use crate::parsers::{Parser, Standard};
use crate::strict::parts::Parts;
use crate::strict::split;

pub(in crate::oracle) fn measure(parser: &dyn Parser) -> Profile {
    let (standard, subject) = (parser.standard(), Subject { parser, has_hung: Cell::new(false) });
    let trials: Vec<Trial<'_>> = deviations::of(standard).map(|cause| Trial::new(&subject, cause)).collect();
    let mut shown = Vec::new();
    add_needed(&trials, &mut shown);
    // A parser that refuses `x:` for its unknown scheme must not be accused of refusing empty paths.
    for cause in shown.clone().into_iter().rev() {
        let others: Vec<_> = shown.iter().copied().filter(|&other| other != cause).collect();
        if trials.iter().any(|trial| trial.cause == cause && !trial.is_needed_beside(&others)) {
            shown = others;
        }
    }
    // One may have made way for others that went after it.
    add_needed(&trials, &mut shown);
    let profile = Profile::of(standard, deviations::of(standard).filter(|cause| shown.contains(cause)));
    Profile { lacks: missing_habits(&profile, &subject), ..profile }
}

fn missing_habits(profile: &Profile, subject: &Subject<'_>) -> Vec<&'static Cause> {
    let mut missing = field_rewrites::NEED_A_HABIT.to_vec();
    missing.retain(|cause| !profile.causes.contains(cause));
    if !subject.parser.supports(Op::Parse) {
        return missing;
    }
    for input in field_rewrites::PLAIN_INPUTS {
        let request = Request::new(Op::Parse, input.as_bytes());
        let actual = subject.read(request);
        let (model, _) = profile.closest(&request, &actual);
        for component in mismatch(&model, &actual).iter() {
            if let Remainder::Respelled(changes) = profile.remainder(Op::Parse, component, &model, &actual) {
                missing.retain(|&cause| changes.iter().all(|change| change.cause != cause));
            }
        }
    }
    missing
}

/// An example may need another cause as well, so this goes round until nothing is added.
fn add_needed(trials: &[Trial<'_>], shown: &mut Vec<&'static Cause>) {
    loop {
        let before = shown.len();
        for trial in trials {
            if shown.len() < Mask::BITS as usize
                && !shown.contains(&trial.cause)
                && trial.is_needed_beside(shown)
            {
                shown.push(trial.cause);
            }
        }
        if shown.len() == before {
            return;
        }
    }
}

/// A parser that is being measured. One that hangs on an example may hang on many, and gets less time.
struct Subject<'a> {
    parser: &'a dyn Parser,
    has_hung: Cell<bool>,
}

impl Subject<'_> {
    fn read(&self, request: Request<'_>) -> Reading {
        let purpose = if self.has_hung.get() { Purpose::ShrinkHang } else { Purpose::Search };
        let reading = ask(self.parser, &Request { purpose, ..request });
        self.has_hung.set(self.has_hung.get() || reading.outcome == Outcome::Hung);
        asking::completed(self.parser, &request, reading)
    }
}

/// One cause's examples, put to one parser. Each is asked only when it is needed, as a worker may be slow.
struct Trial<'a> {
    subject: &'a Subject<'a>,
    cause: &'static Cause,
    examples: Vec<(Case, OnceCell<(Case, Reading)>)>,
}

impl<'a> Trial<'a> {
    fn new(subject: &'a Subject<'a>, cause: &'static Cause) -> Self {
        let cases = cause
            .examples
            .iter()
            .map(|example| example.case())
            .map(
                |case| {
                    if case.op == Op::Parse { asking::to_parse(subject.parser, &case.input) } else { case }
                },
            )
            .filter(|case| subject.parser.supports(case.op));
        Self { subject, cause, examples: cases.map(|case| (case, OnceCell::new())).collect() }
    }

    /// An example with a relative base is given an absolute one, if the parser insists.
    fn put(&self, case: &Case) -> (Case, Reading) {
        let answer = self.subject.read(case.request(Purpose::Search));
        match case.base().filter(|base| split::scheme(base).0.is_none()) {
            Some(base) if answer.outcome == Outcome::Rejected => {
                self.put(&Case { base: [b"x:", base].concat(), ..case.clone() })
            }
            _ => (case.clone(), answer),
        }
    }

    /// A parser that hides its host may be said to accept a tab there, but not to drop it.
    fn is_visible(&self, request: &Request<'_>, actual: &Reading) -> bool {
        let standard = self.subject.parser.standard();
        let [with, without] =
            [Mask::MAX, 0].map(|on| Profile::of(standard, [self.cause]).predict(request, on).0);
        let moved = with.differences(&without);
        standard != Standard::Rfc3986
            || !actual.is_accepted()
            || moved.is_empty()
            || !moved.and(actual.exposed).is_empty()
    }

    /// A parser that refuses every port refuses the port 0 too, but not for its being 0.
    fn refuses_more(&self, example: &Case) -> bool {
        let control = Case { input: with_plain_values(&example.input), ..example.clone() };
        let request = control.request(Purpose::Search);
        let profile = Profile::of(self.subject.parser.standard(), [self.cause]);
        example.op == Op::Parse
            && [Mask::MAX, 0].iter().all(|&on| profile.predict(&request, on).0.is_accepted())
            && self.subject.read(request).outcome == Outcome::Rejected
    }

    /// Whether the parser shows the cause on every example, and the others cannot account for them all.
    fn is_needed_beside(&self, others: &[&'static Cause]) -> bool {
        let standard = self.subject.parser.standard();
        let mut is_needed = false;
        let is_shown = self.examples.iter().all(|(case, answer)| {
            let (case, actual) = answer.get_or_init(|| self.put(case));
            let request = case.request(Purpose::Search);
            let fit = |causes: &[&'static Cause]| {
                let profile = Profile::of(standard, causes.iter().copied());
                let (model, _) = profile.closest(&request, actual);
                (profile.distance(case.op, &model, actual), mismatch(&model, actual).len())
            };
            let (with, bare) = (fit(&[others, &[self.cause]].concat()).min(fit(&[self.cause])), fit(&[]));
            is_needed |= with < fit(others).min(bare);
            actual.outcome != Outcome::Skipped
                && self.is_visible(&request, actual)
                && with.0 < UNEXPLAINED
                && with < bare
                && !(actual.outcome == Outcome::Rejected && self.refuses_more(case))
        });
        is_shown && is_needed
    }
}

/// A URL with the same components, and the same kind of host, in which nothing is odd.
fn with_plain_values(url: &[u8]) -> Vec<u8> {
    let parts = split::reference(url);
    let plain = |field: Option<&[u8]>, value: &'static [u8]| field.map(|_| value);
    let is_literal = parts.host.is_some_and(|host| host.starts_with(b"["));
    Parts {
        userinfo: plain(parts.userinfo, b"u"),
        host: plain(parts.host, if is_literal { b"[2001:db8::1]" } else { b"a.example" }),
        port: plain(parts.port, b"81"),
        path: if parts.path.starts_with(b"/") { b"/p" } else { parts.path },
        query: plain(parts.query, b"q"),
        fragment: plain(parts.fragment, b"f"),
        ..parts
    }
    .recompose()
}
