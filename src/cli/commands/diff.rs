//! `urldiff diff`

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::changes::{self, Change, Changes};
use crate::cli::engine::{
    self,
    workers::{self, Prepared},
};
use crate::cli::exit::{Exit, bad_input, print, remark};
use crate::cli::session::{self, Session};
use crate::cli::{input, lists};
use crate::model::bytes::json_line;
use crate::model::{Case, Op, Outcome, Purpose, Request};
use crate::oracle::{FIRST_SUBJECT, Oracle};
use crate::parsers::Parser;
use crate::parsers::worker::{Launch, Worker};
use crate::report::{self, table::counted};
use crate::search::batched::Explorer;

const BATCH: usize = 256;

#[derive(clap::Args)]
pub(in crate::cli) struct Diff {
    /// A parser's name, or a release: url@2.5.2, url@path:../rust-url, mine@git:main
    old: String,
    /// The one to compare it with
    new: String,
    /// Lists with one input a line, corpus folders, or - for standard input [default: search]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The operations [default: all that both have; for your own inputs parse, or resolve with a base]
    #[arg(long, value_delimiter = ',', value_name = "OP,...")]
    op: Vec<Op>,
    /// Resolve your own inputs against this URL
    #[arg(long, value_name = "URL", requires = "paths")]
    base: Option<OsString>,
    /// How long to search
    #[arg(long, default_value = "20s", value_parser = input::duration)]
    time: Duration,
    /// Stop each job after this many inputs of each operation, if the time is not up before
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// The seed of the random search [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many searches run at once [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Start from an empty corpus
    #[arg(long)]
    no_seeds: bool,
    /// Write one line of JSON for each change
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let names = [self.old.as_str(), self.new.as_str()];
        names.iter().try_for_each(|name| session.roster.kind(name).map(drop))?;
        let pair: Vec<Worker> = session.roster.start_each(&names).into_iter().collect::<Result<_>>()?;
        let ops = self.ops(&pair)?;
        let [old, new] = [0, 1].map(|side| format!("{} ({})", pair[side].name(), pair[side].version()));
        remark(format_args!("From {old} to {new}."));
        let (changes, exit) = if self.paths.is_empty() {
            let launches: Vec<Launch> = pair.iter().map(|worker| worker.launch.clone()).collect();
            let prepared = workers::prepare(&session::oracle_of(pair), launches);
            (self.search(&prepared, &ops)?, Exit::NothingNew)
        } else {
            self.compare_own(&session::oracle_of(pair), &ops)?
        };
        print(&match self.json {
            true => changes.iter().map(|change| json_line(change) + "\n").collect(),
            false => report::changes::render(&changes),
        })?;
        Ok(exit.max(Exit::found_if(!changes.is_empty())))
    }

    fn ops(&self, pair: &[Worker]) -> Result<Vec<Op>> {
        let both_have = |op: &Op| pair.iter().all(|worker| worker.supports(*op));
        // A round trip asks a parser for nothing but `parse`.
        let mut ops: Vec<Op> = match (&self.op[..], self.paths.is_empty()) {
            ([], true) => Op::ALL.iter().copied().filter(both_have).collect(),
            ([], false) => vec![if self.base.is_some() { Op::Resolve } else { Op::Parse }],
            (asked, _) => asked.iter().map(|op| op.primitive()).collect(),
        };
        ops.sort();
        ops.dedup();
        match ops.iter().find(|op| !both_have(op)) {
            Some(op) => Err(bad_input(format!("{} and {} cannot both do {op}", self.old, self.new))),
            None if ops.is_empty() => {
                Err(bad_input(format!("{} and {} have no operation in common", self.old, self.new)))
            }
            None => Ok(ops),
        }
    }

    fn search(&self, pair: &[Prepared], ops: &[Op]) -> Result<Vec<Change>> {
        let (jobs, seed) = (engine::jobs(self.jobs)?, self.seed.unwrap_or_else(|| fastrand::u32(..).into()));
        remark(format_args!("Searching for {}, seed {seed}.", humantime::format_duration(self.time)));
        let (start, compared) = (Instant::now(), AtomicUsize::new(0));
        let run_job = |job: usize| -> Result<Changes> {
            let (oracle, mut changes) = (workers::oracle(pair, self.runs.is_some())?, Changes::default());
            for (op, end) in engine::schedule(ops, |op| op, job, self.time) {
                let mut explorer = Explorer::new(op, seed, job, jobs);
                if !self.no_seeds {
                    explorer.sow([]);
                }
                let mut left = self.runs.map_or(usize::MAX, NonZeroUsize::get);
                // Following a change up can overrun a turn, but every turn gets a batch.
                while left > 0 {
                    let batch = explorer.explore(&oracle, left);
                    left = if start.elapsed() < end { left - batch.len().max(1) } else { 0 };
                    for explored in batch {
                        compared.fetch_add(usize::from(is_compared(&explored.examination.readings)), Relaxed);
                        changes.add(&oracle, &explored.case, &explored.examination);
                    }
                    session::check(&oracle)?;
                }
            }
            Ok(changes)
        };
        let all: Result<Vec<Changes>> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..jobs).map(|job| scope.spawn(move || run_job(job))).collect();
            threads.into_iter().map(|thread| thread.join().expect("a job does not panic")).collect()
        });
        let changes = all?.into_iter().fold(Changes::default(), Changes::merge).into_list();
        summarize(compared.into_inner())?;
        Ok(changes)
    }

    /// Every changed input is listed as it is. One that is too long is named, and the rest are still done.
    fn compare_own(&self, oracle: &Oracle, ops: &[Op]) -> Result<(Vec<Change>, Exit)> {
        let (mut changes, mut compared, mut exit) = (Vec::new(), 0, Exit::NothingNew);
        let mut waiting = Vec::new();
        let mut compare = |waiting: &mut Vec<(String, Case)>| {
            for &op in ops {
                let of_op: Vec<&(String, Case)> = waiting.iter().filter(|(_, case)| case.op == op).collect();
                let requests: Vec<Request<'_>> =
                    of_op.iter().map(|(_, case)| case.request(Purpose::Reread)).collect();
                for ((place, case), examination) in of_op.into_iter().zip(oracle.examine_all(&requests)) {
                    compared += usize::from(is_compared(&examination.readings));
                    let change = |difference| Change {
                        source: Some(place.clone()),
                        ..Change::of(oracle, case, &examination, difference)
                    };
                    changes.extend(changes::differences(oracle, &examination).into_iter().map(change));
                }
            }
            waiting.clear();
            session::check(oracle)
        };
        for path in &self.paths {
            lists::read(path, &mut |listed| {
                let Some(text) = listed.input else {
                    remark(format_args!(
                        "error: {}: an input may have at most {} bytes",
                        listed.place,
                        Case::MAX_LENGTH
                    ));
                    exit = Exit::BadInput;
                    return Ok(());
                };
                for &op in ops {
                    let base = self
                        .base
                        .as_ref()
                        .filter(|_| op.has_base())
                        .map(|base| base.as_encoded_bytes().to_vec());
                    let case = match base {
                        None if listed.is_file => Request::from_fuzz_input(op, &text).to_case(),
                        base => input::case(Some(op), text.clone(), base).map_err(bad_input)?,
                    };
                    waiting.push((listed.place.clone(), case));
                }
                if waiting.len() >= BATCH || text.len() > 4096 { compare(&mut waiting) } else { Ok(()) }
            })?;
        }
        compare(&mut waiting)?;
        summarize(compared)?;
        Ok((changes, exit))
    }
}

fn is_compared(readings: &[crate::model::Reading]) -> bool {
    readings[FIRST_SUBJECT..].iter().all(|reading| reading.outcome != Outcome::Skipped)
}

/// To report no change on no input would pass for a result.
fn summarize(compared: usize) -> Result<()> {
    if compared == 0 {
        return Err(bad_input("there was no input that both could read"));
    }
    remark(format_args!("{} compared.", counted(compared, "input")));
    Ok(())
}
