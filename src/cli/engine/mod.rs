//! Shares the time of a search among jobs, operations, and the linked parsers and the workers.

mod launcher;
mod linked;
mod process;
pub(super) mod workers;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;

pub(super) use launcher::{Engine, EngineOptions, Launcher};

use crate::cli::exit::bad_input;
use crate::cli::meter::Meter;
use crate::model::Op;
use crate::search::aid::Aid;
use crate::search::progress::Progress;
use crate::search::spool::Spool;
use crate::search::sweep::{Share, Sweep};

const MOST_JOBS: usize = 1024;
const POLL: Duration = Duration::from_millis(20);

/// The linked parsers and the workers are searched apart, so that neither waits for the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    Linked,
    Workers,
}

pub(super) struct Plan {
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
    pub without: Vec<Aid>,
}

/// The sum of all processes so far.
#[derive(Default)]
pub(super) struct Totals {
    pub progress: Progress,
    pub restarts: usize,
    /// The inputs of the sweep that were run, of all that there are.
    pub swept: (usize, usize),
}

impl Totals {
    pub(super) fn swept_percent(&self) -> usize {
        100 * self.swept.0 / self.swept.1.max(1)
    }

    fn so_far(&self, elapsed: Duration, time: Duration) -> String {
        let (now, end) = (elapsed.as_secs(), time.as_secs());
        let (inputs, kept) = (HumanCount(self.progress.inputs as u64), self.progress.kept);
        format!("{now}/{end}s  {inputs} inputs  {kept} kept  sweep {}%", self.swept_percent())
    }
}

/// The last word of each process, by job, turn and attempt.
type Reports = Mutex<BTreeMap<(usize, (Lane, Op), usize), Progress>>;

/// An operation's share of the time grows with the room that it has for differences.
fn weight(op: Op) -> u32 {
    match op {
        Op::Parse => 8,
        Op::Resolve => 6,
        Op::Roundtrip | Op::Normalize => 3,
        Op::Target | Op::Query => 2,
        Op::Percent => 1,
    }
}

/// Each turn with the time at which it ends. Every job starts from a different one.
pub(super) fn schedule<T: Copy>(
    turns: &[T],
    op: fn(T) -> Op,
    job: usize,
    time: Duration,
) -> impl Iterator<Item = (T, Duration)> {
    let all_weights: u32 = turns.iter().map(|&turn| weight(op(turn))).sum();
    turns.iter().cycle().skip(job).take(turns.len()).scan(0, move |so_far, &turn| {
        *so_far += weight(op(turn));
        Some((turn, time * *so_far / all_weights))
    })
}

/// All cores, unless the user has chosen.
pub(super) fn jobs(chosen: Option<NonZeroUsize>) -> Result<usize> {
    match chosen.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get) {
        jobs @ ..=MOST_JOBS => Ok(jobs),
        _ => Err(bad_input(format!("--jobs may be at most {MOST_JOBS}"))),
    }
}

impl Plan {
    /// Searches until the time is up or `stop` is set, and calls `meanwhile` again and again. The totals
    /// count even if a job failed.
    pub(super) fn run(&self, stop: &AtomicBool, meanwhile: &mut dyn FnMut()) -> (Totals, Result<()>) {
        let reports = Reports::default();
        let start = Instant::now();
        let result = std::thread::scope(|scope| {
            let run_job = |job| {
                let reports = &reports;
                scope.spawn(move || {
                    self.run_job(job, start, reports, stop).inspect_err(|_| stop.store(true, Relaxed))
                })
            };
            let jobs: Vec<_> = (0..self.jobs).map(run_job).collect();
            let mut meter = Meter::new(self.time.as_millis() as u64);
            while jobs.iter().any(|job| !job.is_finished()) {
                let elapsed = start.elapsed();
                meter.update(elapsed.as_millis() as u64, self.totals(&reports).so_far(elapsed, self.time));
                meanwhile();
                std::thread::sleep(POLL);
            }
            jobs.into_iter().try_for_each(|job| job.join().expect("a job does not panic"))
        });
        (self.totals(&reports), result.and_then(|()| self.check_answers()))
    }

    fn run_job(&self, job: usize, start: Instant, reports: &Reports, stop: &AtomicBool) -> Result<()> {
        let workers = workers::oracle(&self.workers, self.runs.is_some())?;
        for (turn @ (lane, op), end) in schedule(&self.turns, |(_, op)| op, job, self.time) {
            let is_over = || stop.load(Relaxed) || start.elapsed() >= end;
            let report = |attempt, progress| {
                reports.lock().expect("no holder panics").insert((job, turn, attempt), progress);
            };
            match lane {
                Lane::Linked => self.search_linked((job, op), is_over, stop, report)?,
                Lane::Workers => {
                    self.search_workers(&workers, (job, op), is_over, |progress| report(0, progress))?
                }
            }
        }
        Ok(())
    }

    fn totals(&self, reports: &Reports) -> Totals {
        let mut totals = Totals::default();
        let mut sweeps = BTreeMap::new();
        for (&(job, turn, attempt), progress) in reports.lock().expect("no holder panics").iter() {
            totals.progress.inputs += progress.inputs;
            totals.progress.compared += progress.compared;
            totals.progress.kept += progress.kept;
            totals.restarts += usize::from(attempt > 0) + progress.deaths;
            sweeps.insert((turn, job), progress.sweep_next);
        }
        for &turn @ (_, op) in &self.turns {
            let length = Sweep::new(op).len();
            let done = |job| sweeps.get(&(turn, job)).map_or(0, |&next: &usize| next.min(length));
            totals.swept.0 += (0..self.jobs).map(done).sum::<usize>() / self.jobs;
            totals.swept.1 += length;
        }
        totals
    }
}
