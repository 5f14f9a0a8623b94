//! The list of all causes, and look-ups in it.

use super::{Cause, deviations, field_rewrites, serialization, setter_laws, standards_differ};

pub(crate) fn all() -> impl Iterator<Item = &'static Cause> {
    standards_differ::all()
        .chain(deviations::all())
        .chain(field_rewrites::all())
        .chain(serialization::ALL.iter().chain(setter_laws::ALL).copied())
}

/// Whether it is one of the broad causes in how lenient parsers split and spell. Those are so many
/// that they are not listed again for each operation that starts with parsing.
pub(crate) fn is_lenient_parsing(cause: &Cause) -> bool {
    let mut broad = deviations::of_lenient_parsing()
        .chain(field_rewrites::all())
        .chain(deviations::broken_rules::ALL.iter().copied());
    broad.any(|other| other == cause)
}

pub(crate) fn named(name: &str) -> Option<&'static Cause> {
    all().find(|cause| cause.name == name)
}
