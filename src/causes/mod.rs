//! Named causes. Each stands beside the code that proves it, and feeds `explain` and the reports.
//!
//! A cause explains a difference only by accounting for it exactly. [`standards`] rewrites one
//! reference's reading into another's, a cause at a time. [`deviations`] runs a reference with some
//! of its rules changed, and must arrive at a parser's reading. [`respelling`] leads from
//! what that leaves of a field to the parser's value.

mod cause;
pub(crate) mod deviations;
pub(crate) mod rereading;
pub(crate) mod respelling;
pub(crate) mod standards;

pub(crate) use cause::{Cause, Clause, Example, Stance};

use crate::model::{Component, Severity};

/// What one cause did to one component.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub cause: &'static Cause,
    pub component: Component,
    /// The effect of this change alone, so that a harmless cause is not blamed for its neighbour.
    pub severity: Severity,
}

pub(crate) fn all() -> impl Iterator<Item = &'static Cause> {
    standards::all().chain(deviations::all()).chain(respelling::all()).chain(rereading::ALL.iter().copied())
}

pub(crate) fn named(name: &str) -> Option<&'static Cause> {
    all().find(|cause| cause.name == name)
}
