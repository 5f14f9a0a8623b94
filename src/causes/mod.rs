//! Named causes. Each stands beside the code that proves it, and feeds `explain` and the reports.
//!
//! A cause explains a difference only by accounting for it exactly. [`standards`] rewrites one
//! reference's reading into another's, a cause at a time. [`deviations`] runs a reference with some
//! of its rules changed, and must arrive at a parser's reading. [`respelling`] leads from
//! what that leaves of a field to the parser's value.

mod cause;
mod characters;
pub(crate) mod deviations;
mod escapes;
pub(crate) mod rereading;
pub(crate) mod respelling;
pub(crate) mod standards;

pub(crate) use cause::{Cause, Clause, Example, Stance};
pub(crate) use escapes::decoded_only;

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

/// Whether it is one of the broad causes in how lenient parsers split and spell. Those are so many
/// that they are not listed again for each operation that starts with parsing.
pub(crate) fn is_lenient_parsing(cause: &Cause) -> bool {
    let mut broad =
        deviations::of_lenient_parsing().chain(respelling::all()).chain([&deviations::ACCEPTS_INVALID]);
    broad.any(|other| other == cause)
}

pub(crate) fn named(name: &str) -> Option<&'static Cause> {
    all().find(|cause| cause.name == name)
}
