//! What `diff` reports: how two parsers differ, and which of them is closer to its standard.
//!
//! The oracle must have just these two subjects: the old one, then the new one.

mod change;
mod collector;
mod speed;

pub(crate) use change::{Change, Direction, changed_components, sides};
pub(crate) use collector::Changes;
pub(crate) use speed::change_of_speed;
