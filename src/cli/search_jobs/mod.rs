//! Runs the jobs of a search at once: libFuzzer processes for the linked crates, and batches for the workers.

mod libfuzzer_command;
mod libfuzzer_process;
mod linked_crates;
mod plan;
mod run;
pub(super) mod schedule;
mod until;
mod worker_batches;
pub(super) mod workers;

pub(super) use libfuzzer_command::{Engine, EngineOptions, Launcher};
pub(super) use plan::{Lane, Plan};
pub(super) use run::{Totals, run};
pub(super) use until::Until;
