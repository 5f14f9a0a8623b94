//! The options that `fuzz` and `check` share.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::argument_values;
use super::config::FuzzDefaults;
use super::dictionary_file::DictionaryOption;
use super::fail_on::FailOn;
use super::search_jobs::EngineOptions;
use crate::model::Op;
use crate::search::sweep::Share;

#[derive(Clone, clap::Args)]
pub(super) struct SearchOptions {
    /// How long to search, such as 20s or 10m [default: 60s]
    #[arg(long, value_parser = argument_values::duration)]
    pub time: Option<Duration>,
    /// Stop each job after this many inputs of each operation, if the time is not up before
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZeroUsize>,
    /// The seed of the random search [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many processes search at once [default: all cores]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The operations to search: parse, resolve, roundtrip, normalize, target, query, percent, set, relative, inspect [default: all]
    #[arg(long, value_delimiter = ',', value_name = "OP,...")]
    pub op: Vec<Op>,
    #[command(flatten)]
    pub engine: EngineOptions,
    /// Be one of N machines: take that share of the sweep, and random inputs of its own
    #[arg(long, value_name = "I/N", value_parser = argument_values::shard)]
    pub shard: Option<Share>,
    #[command(flatten)]
    pub fail_on: FailOn,
    #[command(flatten)]
    pub dictionary: DictionaryOption,
}

impl SearchOptions {
    /// `[fuzz]` in `urldiff.toml` gives what the user has not.
    pub(super) fn or(mut self, defaults: &FuzzDefaults) -> Self {
        self.jobs = self.jobs.or(defaults.jobs);
        self.dictionary.dict = self.dictionary.dict.or(defaults.dict.clone());
        if self.op.is_empty() {
            self.op.clone_from(&defaults.op);
        }
        self
    }
}

/// A fresh one is short, so that it can be typed again.
pub(super) fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| fastrand::u32(..).into())
}
