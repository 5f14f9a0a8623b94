//! Test files for Rust and pytest: of a parser against its reference, or of a guard against an audit.

mod guard;
mod language;
mod parser;

use std::collections::BTreeMap;

pub(crate) use guard::of_guard;
pub(crate) use language::Language;
pub(crate) use parser::{Callee, Subject, of_parsers};

/// Finds a Python function as an audit does.
const LOADER: &str = include_str!("loader.py.jinja");

/// A file of tests.
pub(crate) struct Written {
    pub text: String,
    pub tests: usize,
    /// For each reason, how many findings have no test because of it.
    pub left_out: BTreeMap<&'static str, usize>,
}
