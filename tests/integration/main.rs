//! The integration tests, in one binary because each binary takes long to link.
//!
//! They share a process, so none may set a variable of the environment or change the current folder. A command
//! gets both from its `Sandbox`. `tests/survival.rs` stays apart, as its binary also plays urldiff.

#[cfg(feature = "cli")]
mod command;
mod library;
mod release_911d604;
#[cfg(feature = "cli")]
#[path = "../support/mod.rs"]
mod support;
