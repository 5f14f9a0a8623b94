//! What the jobs of `fuzz` are to search, and for how long.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::libfuzzer_command::Launcher;
use super::workers;
use crate::model::Op;
use crate::search::ablation::Part;
use crate::search::spool::Spool;
use crate::search::sweep::Share;
use crate::search::words::Word;

/// The linked parsers and the workers are searched apart, so that neither waits for the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::cli) enum Lane {
    Linked,
    Workers,
}

pub(in crate::cli) struct Plan {
    pub launcher: Launcher,
    pub turns: Vec<(Lane, Op)>,
    pub jobs: usize,
    /// This machine's share of the sweep.
    pub shard: Share,
    pub time: Duration,
    /// The most inputs for one job on one operation.
    pub runs: Option<usize>,
    pub seed: u32,
    pub spool: Spool,
    /// The linked parsers, each with the deviations that it is known to have.
    pub subjects: BTreeMap<String, Vec<String>>,
    pub workers: Vec<workers::Prepared>,
    pub use_seeds: bool,
    pub without: Vec<Part>,
    /// The file of `--dict`, and its words.
    pub dictionary: Option<PathBuf>,
    pub words: Vec<Word>,
}
