//! Makes inputs, keeps those that show something new, and minimizes them.
//!
//! A search never stops at a difference. The first input to show one goes to a spool of raw files, from which
//! triage works out everything else.

pub(crate) mod ablation;
pub(crate) mod behaviour;
pub(crate) mod corpus;
#[cfg(feature = "cli")]
pub(crate) mod corpus_shrinking;
pub(crate) mod differential;
pub(crate) mod driver;
mod fields;
pub(crate) mod growth;
#[cfg(feature = "cli")]
pub(crate) mod guide;
pub(crate) mod long_inputs;
pub(crate) mod minimize;
pub(crate) mod mutator;
#[cfg(feature = "cli")]
pub(crate) mod neighbours;
pub(crate) mod novelty;
#[cfg(feature = "cli")]
pub(crate) mod pacing;
#[cfg(feature = "cli")]
mod quarantine;
pub(crate) mod repeats;
pub(crate) mod revisit_schedule;
pub(crate) mod source;
pub(crate) mod spool;
pub(crate) mod sweep;
pub(crate) mod words;
