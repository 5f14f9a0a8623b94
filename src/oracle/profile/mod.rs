//! A parser's profile: which of the known deviations it has.

mod measure;
mod prediction;
#[cfg(all(test, feature = "cli"))]
mod tests;

pub(super) use measure::measure;
pub(super) use prediction::{Fit, Profile, Remainder};
