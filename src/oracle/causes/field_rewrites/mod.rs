//! The broad ways in which a lenient parser gives a field otherwise than it was written.
//!
//! Parsers differ in which bytes they escape or decode, and for which schemes. So these causes do not
//! predict a value, as a model's switches do. They are given both values, and must lead from the one
//! to the other: first by steps on the [`whole_field`], then by edits [`byte_by_byte`].

mod byte_by_byte;
mod shortest_explanation;
mod whole_field;

pub(super) use byte_by_byte::is_escaped_form;
pub(super) use shortest_explanation::all;
pub(crate) use shortest_explanation::explain;
pub(crate) use whole_field::{NEED_A_HABIT, PLAIN_INPUTS};
