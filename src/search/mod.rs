//! The search: the body of every fuzz target, in cargo-fuzz and in the `urldiff` binary alike.
//!
//! It never stops at a difference. The first input to show one goes to a spool of raw files, from
//! which triage works out everything else.

pub(crate) mod aid;
pub(crate) mod artifacts;
#[cfg(feature = "cli")]
pub(crate) mod batched;
mod characters;
pub(crate) mod dictionary;
pub(crate) mod feedback;
pub(crate) mod generator;
pub(crate) mod harness;
pub(crate) mod job;
pub(crate) mod mutator;
pub(crate) mod novelty;
pub(crate) mod progress;
#[cfg(feature = "cli")]
pub(crate) mod selection;
pub(crate) mod spool;
pub(crate) mod sweep;
