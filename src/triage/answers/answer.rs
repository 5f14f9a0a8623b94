//! What one parser answered to one input.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::json::{Bytes, json_line};
use crate::model::{Case, Component, Crash, Op, Outcome, Reading};

/// Messages are left out, as they change with every rewording.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Answer {
    pub op: Op,
    input: Bytes,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<Bytes>,
    answer: Said,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an outcome, or the fields that are present")]
enum Said {
    Outcome(Outcome),
    Fields(BTreeMap<Component, Bytes>),
}

impl Answer {
    pub(super) fn of(case: &Case, reading: &Reading) -> Self {
        let field = |component| Some((component, reading.value(component)?.into()));
        let answer = if reading.is_accepted() {
            Said::Fields(reading.present.iter().filter_map(field).collect())
        } else {
            Said::Outcome(reading.outcome)
        };
        Self { op: case.op, input: Bytes(case.input.clone()), base: case.base().map(Bytes::from), answer }
    }

    pub(crate) fn case(&self) -> Case {
        Case { op: self.op, input: self.input.0.clone(), base: self.base.clone().unwrap_or_default().0 }
    }

    /// The fields that it lacks are not exposed.
    pub(super) fn reading(&self) -> Reading {
        match &self.answer {
            Said::Outcome(Outcome::Crashed) => Reading::crashed(Crash::Panic, ""),
            Said::Outcome(outcome) => Reading::new(*outcome),
            Said::Fields(fields) => fields
                .iter()
                .fold(Reading::accepted(), |reading, (&field, value)| reading.with(field, Some(&value.0))),
        }
    }

    /// Whether it could have been written by `accept`. A file may have been edited, or come from anywhere.
    pub(crate) fn is_sound(&self) -> bool {
        let has_its_fields = match &self.answer {
            Said::Fields(fields) => fields.keys().all(|&field| self.op.fields().contains(field)),
            Said::Outcome(outcome) => matches!(outcome, Outcome::Rejected | Outcome::Crashed),
        };
        has_its_fields && self.op.primitive() == self.op && self.op.has_base() == self.base.is_some()
    }

    /// The bytes of its line in the file.
    pub(super) fn size(&self) -> usize {
        json_line(self).len() + 1
    }
}
