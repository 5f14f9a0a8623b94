//! A differential fuzzer for URL parsers, and the strict decoder that it holds them to.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | none | [`strict`] and [`guards`] |
//! | `idn` | international domain names in `strict` |
//! | `fetch` | `fetch`, a client that goes only to public addresses |
//! | `harness` | the `Parser` trait, the linked parsers, `fuzz_target!` and `audit` |
//! | `cli` (default) | the `urldiff` command |
// Some of the harness is only called by the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// In the order in which data flows. A module imports only those above it.

pub mod strict;

pub mod guards;

#[cfg(feature = "fetch")]
pub mod fetch;

#[cfg(feature = "harness")]
mod whatwg;

#[cfg(feature = "harness")]
mod model;

#[cfg(feature = "harness")]
mod operations;

#[cfg(feature = "harness")]
pub mod parsers;

#[cfg(feature = "harness")]
mod oracle;

#[cfg(feature = "harness")]
mod search;

#[cfg(feature = "harness")]
pub mod audit;

#[cfg(feature = "harness")]
mod triage;

#[cfg(feature = "harness")]
mod catalog;

#[cfg(feature = "harness")]
mod fuzz_target;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(all(test, feature = "cli"))]
mod test_support;

#[cfg(feature = "harness")]
pub use model::{Component, Field, Op, Outcome, Reading, Request};

/// What [`fuzz_target!`] expands to.
#[cfg(feature = "harness")]
#[doc(hidden)]
pub mod __target {
    pub use crate::fuzz_target::{mutate, start, test};
}

/// Runs the example in the decoder's manual page.
#[cfg(doctest)]
#[doc = include_str!("../docs/decoder.md")]
struct DecoderPage;
