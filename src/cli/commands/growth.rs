//! `urldiff growth`

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::dictionary_file::DictionaryOption;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::fail_on::FailOn;
use crate::cli::output::{print, remark, terminal_width};
use crate::cli::progress_bar::ProgressBar;
use crate::cli::search_jobs::schedule;
use crate::cli::search_options::seed_or_fresh;
use crate::cli::session::Session;
use crate::cli::{argument_values, completeness, interrupt, timed_subjects, trust};
use crate::model::Op;
use crate::model::json::json_line;
use crate::parsers::Parser;
use crate::parsers::worker::Worker;
use crate::report::terminal::counted;
use crate::report::{self, Entry, list};
use crate::search::driver::Budget;
use crate::search::growth::{Hunted, hunt};
use crate::triage::Finding;
use crate::triage::slow::finding_of_growth;

#[derive(clap::Args)]
pub(in crate::cli) struct Growth {
    /// How long to search. It is shared among the parsers
    #[arg(long, default_value = "60s", value_parser = argument_values::duration)]
    pub(super) time: Duration,
    /// Stop after this many patterns for each parser and operation, if the time is not up before
    #[arg(long, value_name = "N")]
    pub(super) runs: Option<NonZeroUsize>,
    /// The seed of the random search [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// How many parsers are searched at once [default: all cores]
    #[arg(long, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// The operations to search [default: all]
    #[arg(long, value_delimiter = ',', value_name = "OP,...")]
    pub(super) op: Vec<Op>,
    #[command(flatten)]
    pub(super) fail_on: FailOn,
    #[command(flatten)]
    pub(super) dictionary: DictionaryOption,
    /// An ordinary input that reaches deep into the code, whose parts are repeated (repeatable)
    #[arg(long, value_name = "INPUT")]
    pub(super) example: Vec<String>,
    /// Write one line of JSON for each finding
    #[arg(long)]
    pub(super) json: bool,
}

impl Growth {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        self.time_these(session, timed_subjects::chosen(&session.choice)?)
    }

    pub(super) fn time_these(self, session: &Session, mut workers: Vec<Worker>) -> Result<Exit> {
        let mut catalog = session.writable_catalog()?;
        let is_asked = |op: &Op| self.op.is_empty() || self.op.iter().any(|asked| asked.primitive() == *op);
        let ops: Vec<Op> = Op::ALL.iter().copied().filter(is_asked).collect();
        workers.retain(|worker| ops.iter().any(|&op| worker.supports(op)));
        if workers.is_empty() {
            return Err(bad_input(
                "no parser that takes part has such an operation; `urldiff parsers` lists them",
            ));
        }
        trust::note(workers.iter().map(Worker::name));
        let (found, hunts): (Vec<_>, Vec<_>) = self.search(workers, &ops)?.into_iter().unzip();
        let found: Vec<Finding> = found.into_iter().flatten().collect();
        found.iter().try_for_each(|finding| catalog.add(finding))?;
        timed_subjects::summarize(&hunts);
        let entries: Vec<Entry<'_>> = found.iter().map(|finding| Entry::seen(&catalog, finding)).collect();
        print(&match self.json {
            true => entries.iter().map(|&entry| json_line(&report::json::finding(entry)) + "\n").collect(),
            false => list::end_of_run(&entries, true, terminal_width()),
        })?;
        Ok(self.fail_on.exit(&entries))
    }

    fn search(&self, workers: Vec<Worker>, ops: &[Op]) -> Result<Vec<(Vec<Finding>, Hunted)>> {
        let (words, stop) = (self.dictionary.words()?, interrupt::watch()?);
        let (count, seed) = (workers.len(), seed_or_fresh(self.seed));
        let jobs = schedule::jobs(self.jobs)?.min(count);
        let (time, each) = (humantime::format_duration(self.time), self.time / count.div_ceil(jobs) as u32);
        remark(format_args!("Timing {} for {time}, seed {seed}.", counted(count, "subject")));
        let waiting = Mutex::new(workers);
        let next = || waiting.lock().expect("no holder panics").pop();
        let run_job = |_| {
            let mut results = Vec::new();
            while let Some(worker) = next() {
                let budget = Budget {
                    runs: self.runs.map(NonZeroUsize::get),
                    deadline: Some(Instant::now() + each),
                    stop: Some(stop),
                };
                let mut hunted =
                    hunt(&worker, ops, &words, &self.example, seed, budget).map_err(anyhow::Error::msg)?;
                timed_subjects::note_gaps(worker.name(), &hunted);
                let found = hunted.found.drain(..).map(|(op, growth)| finding_of_growth(&worker, op, growth));
                results.push((found.collect(), hunted));
            }
            Ok(results)
        };
        let (start, mut bar) = (Instant::now(), ProgressBar::new(self.time.as_millis() as u64));
        let show = || {
            bar.update(
                start.elapsed().as_millis() as u64,
                format!("{}/{}s", start.elapsed().as_secs(), self.time.as_secs()),
            )
        };
        let results = schedule::in_parallel(0..jobs, run_job, show)?;
        if interrupt::received().is_some() {
            completeness::stopped(format_args!("after {:.1?} of {time}", start.elapsed()));
        }
        Ok(results.into_iter().flatten().collect())
    }
}
