//! The deviations that one parser is known to have.
//!
//! A cause is only offered for a parser that shows it on the cause's own examples. Otherwise an
//! input with a large port and an unknown fault could get the parser accused of refusing large ports.

use std::cell::{Cell, OnceCell};

use super::deviation::mismatch;
use super::remainder::Remainder;
use crate::causes::deviations::{self, Mask, Switches};
use crate::causes::{Cause, respelling};
use crate::model::{Case, Op, Outcome, Purpose, Reading, Request};
use crate::parsers::{Parser, Standard, guard};
use crate::strict::split;

/// A parser may show a known deviation on fewer inputs than its model does. So many ways of
/// leaving some out are tried.
const MAX_TRIES: usize = 48;

pub(super) struct Profile {
    pub standard: Standard,
    pub causes: Vec<&'static Cause>,
    /// The respellings that need a habit, and that it shows on no plain input.
    pub lacks: Vec<&'static Cause>,
}

impl Profile {
    pub(super) fn measure(parser: &dyn Parser) -> Self {
        let (standard, subject) = (parser.standard(), Subject { parser, has_hung: Cell::new(false) });
        let trials: Vec<Trial<'_>> =
            deviations::of(standard).map(|cause| Trial::new(&subject, cause)).collect();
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
        let profile = Self::of(standard, deviations::of(standard).filter(|cause| shown.contains(cause)));
        Self { lacks: profile.missing_habits(&subject), ..profile }
    }

    fn of(standard: Standard, causes: impl IntoIterator<Item = &'static Cause>) -> Self {
        Self { standard, causes: causes.into_iter().collect(), lacks: Vec::new() }
    }

    fn missing_habits(&self, subject: &Subject<'_>) -> Vec<&'static Cause> {
        let mut missing = respelling::NEED_A_HABIT.to_vec();
        missing.retain(|cause| !self.causes.contains(cause));
        for input in respelling::PLAIN_INPUTS.iter().filter(|_| subject.parser.supports(Op::Parse)) {
            let request = Request::new(Op::Parse, input.as_bytes());
            let actual = subject.read(request);
            let (model, _) = self.closest(&request, &actual);
            for component in mismatch(&model, &actual).iter() {
                if let Remainder::Respelled(changes) =
                    Remainder::of(self, Op::Parse, component, &model, &actual)
                {
                    missing.retain(|&cause| changes.iter().all(|change| change.cause != cause));
                }
            }
        }
        missing
    }

    pub(super) fn named(standard: Standard, names: &[String]) -> Self {
        let is_named =
            |prefix, cause: &Cause| names.iter().any(|name| name.strip_prefix(prefix) == Some(cause.name));
        Self {
            lacks: respelling::NEED_A_HABIT.iter().copied().filter(|cause| is_named("!", cause)).collect(),
            ..Self::of(standard, deviations::of(standard).filter(|cause| is_named("", cause)))
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        let lacking = self.lacks.iter().map(|cause| format!("!{}", cause.name));
        self.causes.iter().map(|cause| cause.name.to_owned()).chain(lacking).collect()
    }

    /// The model's reading with these causes switched on, and those of them that fired.
    pub(super) fn predict(&self, request: &Request<'_>, on: Mask) -> (Reading, Mask) {
        let mut switches = Switches::new(&self.causes, on);
        (deviations::predict(self.standard, request, &mut switches), switches.fired)
    }

    /// The prediction that leaves least unexplained, and the causes that fired in it.
    pub(super) fn closest(&self, request: &Request<'_>, actual: &Reading) -> (Reading, Mask) {
        let distance = |model: &Reading| Remainder::distance(self, request.op, model, actual);
        let mut best = self.predict(request, Mask::MAX);
        let mut least = distance(&best.0);
        if least == 0 {
            return best;
        }
        let mut tries: Vec<Mask> = self.members(best.1).map(|(bit, _)| !bit).collect();
        let mut next = 0;
        while least > 0 && next < tries.len().min(MAX_TRIES) {
            let on = tries[next];
            next += 1;
            let (model, fired) = self.predict(request, on);
            let distance = distance(&model);
            // What has helped is followed up first.
            let place = if distance < least { next } else { tries.len() };
            let further: Vec<Mask> = self
                .members(fired)
                .map(|(bit, _)| on & !bit)
                .filter(|fewer| !tries.contains(fewer))
                .collect();
            tries.splice(place..place, further);
            if distance < least {
                (least, best) = (distance, (model, fired));
            }
        }
        best
    }

    /// Each cause in the mask, with its bit.
    pub(super) fn members(&self, mask: Mask) -> impl DoubleEndedIterator<Item = (Mask, &'static Cause)> {
        let all = self.causes.iter().enumerate().map(|(index, &cause)| (1 << index, cause));
        all.filter(move |(bit, _)| mask & bit != 0)
    }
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
        let reading = guard::read(self.parser, &Request { purpose, ..request });
        self.has_hung.set(self.has_hung.get() || reading.outcome == Outcome::Hung);
        reading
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
                (Remainder::distance(&profile, case.op, &model, actual), mismatch(&model, actual).len())
            };
            let (with, bare) = (fit(&[others, &[self.cause]].concat()).min(fit(&[self.cause])), fit(&[]));
            is_needed |= with < fit(others).min(bare);
            actual.outcome != Outcome::Skipped
                && self.is_visible(&request, actual)
                && with.0 < Remainder::UNEXPLAINED
                && with < bare
        });
        is_shown && is_needed
    }
}
