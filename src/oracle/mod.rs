//! Compares readings, and says for each difference who is wrong, why, and how much it matters.

mod asking;
pub(crate) mod byte_classes;
pub(crate) mod causes;
pub(crate) mod effect;
mod examination;
mod examine;
mod examine_outputs;
mod examine_set_and_relative;
mod judge;
mod mismatch;
mod observation;
mod parser_id;
mod participant;
mod profile;
mod readings;
pub(crate) mod regions;
mod relation;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::cell::OnceCell;

pub(crate) use examination::{Examination, Rereading};
pub(crate) use mismatch::mismatch;
pub(crate) use observation::{Leg, Observation, Why};
pub(crate) use parser_id::ParserId;
use participant::Participant;
use profile::Profile;
pub(crate) use readings::Readings;
pub(crate) use relation::Relation;

use crate::model::{Op, Request, Standard};
use crate::parsers::{Parser, references};

/// The references and the subjects of one run.
pub(crate) struct Oracle {
    participants: Vec<Participant>,
}

impl Oracle {
    pub(crate) fn new(subjects: Vec<Box<dyn Parser>>) -> Self {
        let has_request_targets = subjects.iter().any(|parser| parser.standard() == Standard::RequestTarget);
        let mut participants = Vec::new();
        let mut add = |id, parser, takes_part| {
            participants.push(Participant { id, parser, takes_part, profile: OnceCell::new() });
        };
        for reference in references::all() {
            let takes_part = reference.standard() != Standard::RequestTarget || has_request_targets;
            add(ParserId::reference_for(reference.standard()), reference, takes_part);
        }
        for (earlier, subject) in subjects.into_iter().enumerate() {
            add(ParserId::subject(earlier, subject.standard()), subject, true);
        }
        Self { participants }
    }

    pub(crate) fn parser(&self, id: ParserId) -> &dyn Parser {
        &*self.participants[id.place()].parser
    }

    pub(crate) fn name(&self, id: ParserId) -> &str {
        self.parser(id).name()
    }

    /// The references that take part, then the subjects.
    pub(crate) fn parsers(&self) -> impl Iterator<Item = (ParserId, &dyn Parser)> {
        self.participants.iter().filter(|it| it.takes_part).map(|it| (it.id, &*it.parser))
    }

    /// Those of them that have an operation.
    pub(crate) fn parsers_of(&self, op: Op) -> impl Iterator<Item = (ParserId, &dyn Parser)> {
        self.parsers().filter(move |(_, parser)| parser.supports(op.primitive()))
    }

    /// In the order in which they were given.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = ParserId> {
        self.participants.iter().map(|it| it.id).filter(|id| !id.is_reference())
    }

    pub(crate) fn find(&self, name: &str) -> Option<ParserId> {
        self.parsers().find(|(_, parser)| parser.name() == name).map(|(id, _)| id)
    }

    /// Why a parser can give no more answers. Nothing found since then can be trusted to be complete.
    pub(crate) fn failure(&self) -> Option<String> {
        self.participants.iter().find_map(|it| it.parser.failure())
    }

    pub(crate) fn examine(&self, request: &Request<'_>) -> Examination {
        self.examine_with(request, |_| true)
    }

    /// Asks the references, and only those subjects that are `wanted`.
    pub(crate) fn examine_with(
        &self,
        request: &Request<'_>,
        wanted: impl Fn(ParserId) -> bool,
    ) -> Examination {
        if matches!(request.op, Op::Set | Op::Relative) {
            examine_set_and_relative::batch(&self.participants, &[*request], &wanted).remove(0)
        } else if request.op.rereads() {
            examine_outputs::batch(&self.participants, &[*request], &wanted).remove(0)
        } else {
            examine::one(&self.participants, request, wanted)
        }
    }

    /// Examines requests of one operation, with one exchange for each subject.
    pub(crate) fn examine_all(&self, requests: &[Request<'_>]) -> Vec<Examination> {
        match requests.first().map(|first| first.op) {
            Some(Op::Set | Op::Relative) => {
                examine_set_and_relative::batch(&self.participants, requests, &|_| true)
            }
            Some(op) if op.rereads() => examine_outputs::batch(&self.participants, requests, &|_| true),
            _ => examine::batch(&self.participants, requests, &|_, _| true),
        }
    }

    /// The names of the deviations that this subject shows on their examples.
    pub(crate) fn known_deviations(&self, id: ParserId) -> Vec<String> {
        self.participants[id.place()].profile().names()
    }

    /// Takes over what another process measured, so that this one need not risk the examples.
    pub(crate) fn assume_deviations(&self, id: ParserId, names: &[String]) {
        self.participants[id.place()].profile.get_or_init(|| Profile::named(id.standard, names));
    }
}
