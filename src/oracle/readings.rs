//! What each parser of an oracle answered to one request.

use std::ops::Index;

use super::ParserId;
use crate::model::{Reading, Standard};

/// `readings[id]` is that parser's reading. One that was not asked has skipped.
#[derive(Clone)]
pub(crate) struct Readings(pub(super) Vec<Reading>);

impl Readings {
    /// Those of the references, then those of the subjects.
    pub(crate) fn all(&self) -> &[Reading] {
        &self.0
    }

    pub(crate) fn of_subjects(&self) -> &[Reading] {
        &self.0[Standard::ALL.len()..]
    }
}

impl Index<ParserId> for Readings {
    type Output = Reading;

    fn index(&self, id: ParserId) -> &Reading {
        &self.0[id.place()]
    }
}
