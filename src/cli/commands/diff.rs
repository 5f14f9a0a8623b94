//! `urldiff diff`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::changes::{self, Change, Changes};
use crate::cli::engine::{
    self,
    workers::{self, Prepared},
};
use crate::cli::exit::{Exit, bad_input, print, remark};
use crate::cli::input;
use crate::cli::lists::{self, ListOptions, Reader};
use crate::cli::session::{self, Session};
use crate::model::bytes::json_line;
use crate::model::{Op, Purpose};
use crate::oracle::{Examination, Oracle};
use crate::parsers::Parser;
use crate::parsers::worker::{Launch, Worker};
use crate::report::{self, table::counted};
use crate::search::batched::Explorer;
use crate::search::sweep::Share;

#[derive(clap::Args)]
pub(in crate::cli) struct Diff {
    /// A parser's name, or a release: url@2.5.2, url@path:../rust-url, mine@git:main
    old: String,
    /// The one to compare it with
    new: String,
    /// Your own inputs, in any file or folder that `scan` reads, or - for standard input [default: search]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The operations [default: all that both have; for your own inputs, as for `scan`]
    #[arg(long, value_delimiter = ',', value_name = "OP,...")]
    op: Vec<Op>,
    #[command(flatten)]
    options: ListOptions,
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
            ([], false) => return Ok(Vec::new()),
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
                let mut explorer = Explorer::new(op, seed, Share { first: job, step: jobs });
                if !self.no_seeds {
                    explorer.sow([]);
                }
                let mut left = self.runs.map_or(usize::MAX, NonZeroUsize::get);
                // Following a change up can overrun a turn, but every turn gets a batch.
                while left > 0 {
                    let batch = explorer.explore(&oracle, left);
                    left = if start.elapsed() < end { left - batch.len().max(1) } else { 0 };
                    for explored in batch {
                        compared.fetch_add(usize::from(is_compared(&explored.examination)), Relaxed);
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
        summarize(compared.into_inner(), "")?;
        Ok(changes)
    }

    /// Every changed input is listed as it is.
    fn compare_own(&self, oracle: &Oracle, ops: &[Op]) -> Result<(Vec<Change>, Exit)> {
        let (mut changes, mut compared, mut unread) = (Vec::new(), 0, 0);
        let stop = &AtomicBool::new(false);
        let reader = Reader { options: &self.options, ops, oracle, purpose: Purpose::Reread, stop };
        let tally = reader.read(&self.paths, &mut |listed, examination| {
            *if is_compared(examination) { &mut compared } else { &mut unread } += 1;
            let change = |difference| Change {
                source: Some(listed.place.to_string()),
                ..Change::of(oracle, &listed.case, examination, difference)
            };
            changes.extend(changes::differences(oracle, examination).into_iter().map(change));
            Ok(())
        })?;
        let unread = (unread > 0).then(|| format!("; {unread} that one of them cannot read (see --op)"));
        summarize(compared, &(tally.left_out() + &unread.unwrap_or_default()))?;
        Ok((changes, tally.exit()))
    }
}

fn is_compared(examination: &Examination) -> bool {
    lists::has_read(examination).all(|has_read| has_read)
}

/// To report no change on no input would pass for a result.
fn summarize(compared: usize, left_out: &str) -> Result<()> {
    if compared == 0 {
        return Err(bad_input(format!("there was no input that both could read{left_out}")));
    }
    remark(format_args!("{} compared{left_out}.", counted(compared, "input")));
    Ok(())
}
