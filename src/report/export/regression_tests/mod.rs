//! Test files for Rust and pytest: of a parser against its reference, or of a guard against an audit.

mod guard;
mod language;
mod parser;

pub(crate) use guard::of_guard;
pub(crate) use language::{Language, Written};
pub(crate) use parser::{Callee, Subject, of_parsers};
