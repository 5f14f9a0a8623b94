//! From `--parsers`, `--worker` and `urldiff.toml` to running parsers.

mod choice;
mod project;
mod server_rules;
pub(super) mod start;

pub use choice::Linked;
pub(super) use choice::{Choice, Kind, variant, words};
