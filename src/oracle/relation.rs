//! How a reading relates to the expected one, for a difference that has no cause.

use std::hash::BuildHasher;

use crate::model::{Component, Crash, Reading};
use crate::whatwg::percent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Accepts,
    Rejects,
    Added,
    Dropped,
    EmptyOrAbsent,
    Case,
    Decoded,
    Encoded,
    Number,
    Shorter,
    Longer,
    Other,
    /// With a hash of the site if it names one, so that one panic is never minimized into another.
    Panic(Option<u64>),
    Abort,
    Hang,
}

impl Relation {
    pub(crate) fn between(component: Component, expected: &Reading, actual: &Reading) -> Self {
        match (component, actual.crash) {
            (_, Some(Crash::Panic)) => {
                Self::Panic(actual.panic_site().map(|site| rustc_hash::FxBuildHasher.hash_one(site)))
            }
            (_, Some(Crash::Abort)) => Self::Abort,
            (_, Some(Crash::Hang)) => Self::Hang,
            (Component::Acceptance, _) if actual.is_accepted() => Self::Accepts,
            (Component::Acceptance, _) => Self::Rejects,
            _ => Self::of_values(expected.value(component), actual.value(component)),
        }
    }

    fn of_values(expected: Option<&[u8]>, actual: Option<&[u8]>) -> Self {
        let is_number = |value: &[u8]| !value.is_empty() && value.iter().all(u8::is_ascii_digit);
        match (expected, actual) {
            (None | Some([]), None | Some([])) => Self::EmptyOrAbsent,
            (None, Some(_)) => Self::Added,
            (Some(_), None) => Self::Dropped,
            (Some(expected), Some(actual)) => {
                let plain = [expected, actual].map(percent::decode);
                let respelled = plain[0] == plain[1] || *plain[0] == *actual;
                // A byte that is escaped besides must not make a shorter value a longer one.
                let lengths =
                    if respelled { [expected.len(), actual.len()] } else { plain.map(|value| value.len()) };
                match lengths[1].cmp(&lengths[0]) {
                    _ if expected.eq_ignore_ascii_case(actual) => Self::Case,
                    _ if is_number(expected) && is_number(actual) => Self::Number,
                    std::cmp::Ordering::Less if respelled => Self::Decoded,
                    std::cmp::Ordering::Greater if respelled => Self::Encoded,
                    std::cmp::Ordering::Less => Self::Shorter,
                    std::cmp::Ordering::Greater => Self::Longer,
                    std::cmp::Ordering::Equal => Self::Other,
                }
            }
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Accepts => "accepts",
            Self::Rejects => "rejects",
            Self::Added => "added",
            Self::Dropped => "dropped",
            Self::EmptyOrAbsent => "empty-or-absent",
            Self::Case => "case",
            Self::Decoded => "decoded",
            Self::Encoded => "encoded",
            Self::Number => "number",
            Self::Shorter => "shorter",
            Self::Longer => "longer",
            Self::Other => "other",
            Self::Panic(_) => "panic",
            Self::Abort => "abort",
            Self::Hang => "hang",
        }
    }
}
