//! Named causes. Each stands beside the code that proves it, and feeds `explain` and the reports.
//!
//! A cause explains a difference only by accounting for it exactly. [`standards_differ`] rewrites one
//! reference's reading into another's, a cause at a time. [`deviations`] runs a reference with some
//! of its rules changed, and must arrive at a parser's reading. [`field_rewrites`] leads from what that
//! leaves of a field to the parser's value, and [`serialization`] from the fields to the parser's output.
//! [`setter_laws`] leads from a URL and a value to the URL that a setter made of them.

mod cause;
mod change;
pub(crate) mod deviations;
pub(crate) mod field_rewrites;
mod registry;
pub(crate) mod serialization;
pub(crate) mod setter_laws;
mod shared;
pub(crate) mod standards_differ;

pub(crate) use cause::{Cause, Clause, Example, Stance};
pub(crate) use change::Change;
pub(crate) use registry::{all, is_lenient_parsing, named};
pub(crate) use shared::idna_mapping::in_plain_idna;
pub(crate) use shared::selective_unescape::decoded_only;
