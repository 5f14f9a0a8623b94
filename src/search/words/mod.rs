//! Words that matter to the code under test, and where in a URL they are tried.

mod literals;
mod placement;
mod regex_samples;
mod sweep;
mod word;

pub(crate) use literals::{in_files, scan};
pub(crate) use regex_samples::samples;
pub(crate) use sweep::WordSweep;
pub(crate) use word::{Word, of_the_trade};
