//! The deviations that a parser of either RFC can have, of a `URI-reference` or of a `request-target`.
//! The pipelines of [`super::lenient`] run them as steps.

pub(crate) mod broken_rules;
pub(super) mod invalid_input_accepted;
pub(super) mod normalization;
pub(crate) mod normalized_while_parsing;
pub(super) mod panics;
pub(super) mod resolution;
pub(super) mod splitting;
pub(super) mod valid_input_refused;
