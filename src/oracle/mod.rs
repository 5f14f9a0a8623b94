//! Compares readings, and says for each difference who is wrong, why, and how much it matters.
//!
//! A difference between two parsers has up to three legs: one parser against its reference,
//! reference against reference, and the other parser against its own. Judging each leg once covers
//! every pair.

mod deviation;
mod examination;
mod measure;
mod observation;
mod profile;
mod readings;
mod relation;
mod remainder;
mod rereading;
mod standards;
mod writer;

use std::cell::OnceCell;

pub(crate) use examination::{Examination, Rereading};
pub(crate) use observation::{Leg, Observation, Why};
use profile::Profile;
use readings::{Readers, Readings};
pub(crate) use relation::Relation;

use crate::model::{Op, Reading, Request};
use crate::parsers::{Parser, Standard, guard, references};

/// The references, then the subjects.
pub(crate) struct Oracle {
    parsers: Vec<Box<dyn Parser>>,
    profiles: Vec<OnceCell<Profile>>,
    /// Only where a subject is held to it, as nobody else cares how it differs.
    judges_request_targets: bool,
}

/// The place of the first subject among the parsers.
pub(crate) const FIRST_SUBJECT: usize = Standard::ALL.len();

impl Oracle {
    pub(crate) fn new(subjects: Vec<Box<dyn Parser>>) -> Self {
        let judges_request_targets =
            subjects.iter().any(|parser| parser.standard() == Standard::RequestTarget);
        let mut parsers = references::all();
        parsers.extend(subjects);
        let profiles = parsers.iter().map(|_| OnceCell::new()).collect();
        Self { parsers, profiles, judges_request_targets }
    }

    pub(crate) fn parser(&self, index: usize) -> &dyn Parser {
        &*self.parsers[index]
    }

    /// The parsers that take part, with their places.
    pub(crate) fn parsers(&self) -> impl Iterator<Item = (usize, &dyn Parser)> {
        (0..self.parsers.len())
            .filter(|&index| self.takes_part(index))
            .map(|index| (index, self.parser(index)))
    }

    /// Those of them that have an operation.
    pub(crate) fn parsers_of(&self, op: Op) -> impl Iterator<Item = (usize, &dyn Parser)> {
        self.parsers().filter(move |(_, parser)| parser.supports(op.primitive()))
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.parsers().find(|(_, parser)| parser.name() == name).map(|(index, _)| index)
    }

    /// The parsers at the ends of a leg: the one whose reading is expected, then the other.
    pub(crate) fn ends(&self, leg: Leg) -> [usize; 2] {
        match leg {
            Leg::Standards(standard) => [Standard::Rfc3986 as usize, standard as usize],
            Leg::Itself(index) => [index, index],
            Leg::Subject(index) => [self.parser(index).standard() as usize, index],
        }
    }

    /// The second of those.
    pub(crate) fn judged(&self, leg: Leg) -> &dyn Parser {
        self.parser(self.ends(leg)[1])
    }

    fn takes_part(&self, index: usize) -> bool {
        index != Standard::RequestTarget as usize || self.judges_request_targets
    }

    /// Why a parser can give no more answers. Nothing found since then can be trusted to be complete.
    pub(crate) fn failure(&self) -> Option<String> {
        self.parsers.iter().find_map(|parser| parser.failure())
    }

    pub(crate) fn examine(&self, request: &Request<'_>) -> Examination {
        self.examine_with(request, |_| true)
    }

    /// Asks the references, and only those subjects that are `wanted`.
    pub(crate) fn examine_with(&self, request: &Request<'_>, wanted: impl Fn(usize) -> bool) -> Examination {
        if request.op.rereads() {
            return rereading::examine(self, &[*request], &wanted).remove(0);
        }
        let read = |index| match index {
            ..FIRST_SUBJECT => self.read_reference(index, request),
            _ if wanted(index) => guard::read(self.parser(index), request),
            _ => Reading::skipped(),
        };
        self.judge(request, (0..self.parsers.len()).map(read).collect())
    }

    /// Examines requests of one operation, with one exchange for each subject.
    pub(crate) fn examine_all(&self, requests: &[Request<'_>]) -> Vec<Examination> {
        match requests.first() {
            Some(first) if first.op.rereads() => rereading::examine(self, requests, &|_| true),
            _ => self.examine_once(requests, &|_, _| true),
        }
    }

    /// `wanted` takes the place of a request and that of a subject.
    fn examine_once(
        &self,
        requests: &[Request<'_>],
        wanted: &dyn Fn(usize, usize) -> bool,
    ) -> Vec<Examination> {
        let start = |request| {
            let mut readings = Vec::with_capacity(self.parsers.len());
            readings.extend((0..FIRST_SUBJECT).map(|index| self.read_reference(index, request)));
            readings
        };
        let mut rows: Vec<Vec<Reading>> = requests.iter().map(start).collect();
        let mut batch = Vec::with_capacity(requests.len());
        for index in FIRST_SUBJECT..self.parsers.len() {
            let is_asked =
                |place: usize| wanted(place, index) && self.parser(index).supports(requests[place].op);
            batch.clear();
            batch.extend((0..requests.len()).filter(|&place| is_asked(place)).map(|place| requests[place]));
            let mut answers = self.parser(index).read_all(&batch).into_iter();
            for (place, row) in rows.iter_mut().enumerate() {
                row.push(is_asked(place).then(|| answers.next()).flatten().unwrap_or_else(Reading::skipped));
            }
        }
        requests.iter().zip(rows).map(|(request, readings)| self.judge(request, readings)).collect()
    }

    /// A panic in a reference is our own bug, not a finding.
    fn read_reference(&self, index: usize, request: &Request<'_>) -> Reading {
        let reference = self.parser(index);
        if self.takes_part(index) && reference.supports(request.op) {
            reference.read(request)
        } else {
            Reading::skipped()
        }
    }

    fn judge(&self, request: &Request<'_>, readings: Vec<Reading>) -> Examination {
        let (all, mut observations) =
            (Readings { oracle: self, all: &readings, readers: Readers::Present }, Vec::new());
        for standard in [Standard::Whatwg, Standard::RequestTarget] {
            standards::judge(standard, request, all, &mut observations);
        }
        for index in FIRST_SUBJECT..readings.len() {
            deviation::judge(index, request, all, &mut observations);
        }
        Examination { readings, rereadings: Vec::new(), observations }
    }

    fn profile(&self, index: usize) -> &Profile {
        self.profiles[index].get_or_init(|| Profile::measure(self.parser(index)))
    }

    /// The names of the deviations that this subject shows on their examples.
    pub(crate) fn known_deviations(&self, index: usize) -> Vec<String> {
        self.profile(index).names()
    }

    /// Takes over what another process measured, so that this one need not risk the examples.
    pub(crate) fn assume_deviations(&self, index: usize, names: &[String]) {
        self.profiles[index].get_or_init(|| Profile::named(self.parser(index).standard(), names));
    }
}
