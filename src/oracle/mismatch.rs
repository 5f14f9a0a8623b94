//! Where a reading is not the expected one.

use crate::model::{Component, ComponentSet, Outcome, Reading};

/// The components in which a parser's reading is not the expected one. Accepting invalid input
/// counts in each component that is invalid; what `strict` refuses as its policy has none.
pub(crate) fn mismatch(expected: &Reading, actual: &Reading) -> ComponentSet {
    match (expected.outcome, actual.outcome) {
        (_, Outcome::Crashed | Outcome::Hung) if expected.crash == actual.crash => ComponentSet::default(),
        (Outcome::Crashed, _) | (_, Outcome::Crashed | Outcome::Hung) => ComponentSet::of(Component::Crash),
        (Outcome::Accepted, Outcome::Accepted) => expected.differences(actual),
        (Outcome::Rejected, Outcome::Accepted) if !expected.exposed.is_empty() => {
            expected.invalid.or(expected.differences(actual))
        }
        (Outcome::Rejected, Outcome::Rejected) => ComponentSet::default(),
        _ => ComponentSet::of(Component::Acceptance),
    }
}
