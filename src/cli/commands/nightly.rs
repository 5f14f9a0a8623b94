//! `urldiff nightly`

use std::ffi::OsString;

use anyhow::Result;

use crate::cli::argument_values;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::nightly::{Night, RunnerCommandsOff, conclude, install, pull_request, search};
use crate::cli::session::Session;

const STEPS: &str = "Steps:
  install [newest]   get what a night needs, or build urldiff with the newest releases of its subjects
  search I/N         run `check` as one of N shards
  conclude N         merge the N shards, shrink the corpus, write the reports
  all N              the N searches in turn, then conclude
  pull-request       replay the catalog, and diff OLD against NEW if they are set

The variables TIME, ENGINE, PARSERS, OPS, JOBS, SEED, RUNS, TARGET, OLD, NEW, CATALOG and STATE set it up.";

#[derive(clap::Args)]
#[command(after_help = STEPS)]
pub(in crate::cli) struct Nightly {
    /// The step, its argument, and then options that go to each urldiff command, such as --parsers or --worker
    #[arg(value_name = "STEP", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

impl Nightly {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let word = |place: usize| self.words.get(place).and_then(|word| word.to_str()).unwrap_or_default();
        let usage = || bad_input(format!("expected a step and its argument.\n{STEPS}"));
        let count = || word(1).parse().ok().filter(|count| (1..=1024).contains(count)).ok_or_else(usage);
        // Options that came before the step count too.
        let all: Vec<OsString> = std::env::args_os().skip(1).collect();
        let before = all[..all.len() - self.words.len()].iter().filter(|word| *word != "nightly");
        let after = self.words.iter().skip(if word(0) == "pull-request" { 1 } else { 2 });
        let night = Night::new(session, before.chain(after).cloned().collect())?;
        let _off = RunnerCommandsOff::new();
        match (word(0), word(1)) {
            ("install", "" | "pinned") => install::pinned(&night),
            ("install", "newest") => install::newest(&night),
            ("search", shard) => {
                argument_values::shard(shard).map_err(|_| usage())?;
                search::run(&night, shard)
            }
            ("conclude", _) => conclude::run(&night, count()?),
            ("all", _) => {
                let count = count()?;
                night.set_last_night_aside()?;
                (1..=count)
                    .try_for_each(|shard| search::run(&night, &format!("{shard}/{count}")).map(drop))?;
                conclude::run(&night, count)
            }
            ("pull-request", _) => pull_request::run(&night),
            _ => Err(usage()),
        }
    }
}
