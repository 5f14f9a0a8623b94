//! What a results folder keeps: findings with their acceptances, recorded answers, and the working corpus.

#[cfg(feature = "cli")]
pub(crate) mod answer_file;
mod baseline;
mod bypass_ids;
mod compact_texts;
mod earlier_ids;
pub(crate) mod flood_marks;
#[cfg(feature = "cli")]
pub(crate) mod reached_lines;
mod record;
mod store;
#[cfg(feature = "cli")]
pub(crate) mod working_corpus;

pub(crate) use baseline::built_in;
#[cfg(test)]
pub(crate) use baseline::{of_linked_crates, under_tested_runtimes};
pub(crate) use record::{Acceptance, Record};
pub(crate) use store::{Catalog, Status};
