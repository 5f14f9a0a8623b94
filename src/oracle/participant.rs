//! A parser that an oracle asks, with the deviations that it is known to have.

use std::cell::OnceCell;

use super::ParserId;
use super::profile::{Profile, measure};
use crate::model::{Reading, Request};
use crate::parsers::{self, Parser};

pub(super) struct Participant {
    pub id: ParserId,
    pub parser: Box<dyn Parser>,
    /// The reference for request targets only takes part beside a subject that is held to it, as nobody else
    /// cares how it differs.
    pub takes_part: bool,
    pub profile: OnceCell<Profile>,
}

impl Participant {
    pub(super) fn read(&self, request: &Request<'_>) -> Reading {
        if !self.id.is_reference() {
            parsers::ask(&*self.parser, request)
        } else if self.takes_part && self.parser.supports(request.op) {
            // A panic in a reference is our own bug, not a finding, so it is not caught.
            self.parser.read(request)
        } else {
            Reading::skipped()
        }
    }

    /// It is measured when it is first needed.
    pub(super) fn profile(&self) -> &Profile {
        self.profile.get_or_init(|| measure(&*self.parser))
    }
}
