//! The search for parsers in other processes. libFuzzer wants each answer before it makes the next
//! input, and a round trip through a pipe costs more than a parse, so this one works in batches.

mod explorer;
mod pacing;
mod quarantine;

pub(crate) use explorer::{Explored, Explorer};
pub(crate) use pacing::Paced;
