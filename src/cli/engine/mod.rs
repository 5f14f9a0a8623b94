//! Shares the time of a search among jobs, operations, and the linked parsers and the workers.

mod display;
mod launcher;
mod linked;
mod process;
pub(super) mod workers;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

pub(super) use launcher::{Engine, Launcher};

use crate::model::Op;
use crate::parsers::worker::Launch;
use crate::search::progress::Progress;
use crate::search::spool::Spool;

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
    pub time: Duration,
    /// The most inputs for one job on one operation.
    pub runs: Option<usize>,
    pub seed: u32,
    pub spool: Spool,
    /// The linked parsers, each with the deviations that it is known to have.
    pub subjects: BTreeMap<String, Vec<String>>,
    pub workers: Vec<Launch>,
    pub use_seeds: bool,
}

/// The sum of all processes so far.
#[derive(Default)]
pub(super) struct Totals {
    pub progress: Progress,
    pub restarts: usize,
    /// The inputs of the sweep that were run, of all that there are.
    pub swept: (usize, usize),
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

impl Plan {
    /// Searches until the time is up or `stop` is set. The totals count even if a job failed.
    pub(super) fn run(&self, stop: &AtomicBool) -> (Totals, Result<()>) {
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
            let mut display = display::Display::new(self.time);
            while jobs.iter().any(|job| !job.is_finished()) {
                display.update(start.elapsed(), &self.totals(&reports));
                std::thread::sleep(POLL);
            }
            jobs.into_iter().try_for_each(|job| job.join().expect("a job does not panic"))
        });
        (self.totals(&reports), result)
    }

    /// Each job gives every turn its share of the time, starting from a different one.
    fn run_job(&self, job: usize, start: Instant, reports: &Reports, stop: &AtomicBool) -> Result<()> {
        let workers = workers::oracle(&self.workers, self.runs.is_some())?;
        let (mut weight_so_far, all_weights) = (0, self.turns.iter().map(|&(_, op)| weight(op)).sum::<u32>());
        for &turn @ (lane, op) in self.turns.iter().cycle().skip(job).take(self.turns.len()) {
            weight_so_far += weight(op);
            let share = self.time * weight_so_far / all_weights;
            let is_over = || stop.load(Relaxed) || start.elapsed() >= share;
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
            totals.progress.capped |= progress.capped;
            totals.restarts += usize::from(attempt > 0) + progress.deaths;
            sweeps.insert((turn, job), progress.sweep_next);
        }
        for &turn @ (_, op) in &self.turns {
            let length = crate::search::sweep::Sweep::new(op).len();
            let done = |job| sweeps.get(&(turn, job)).map_or(0, |&next: &usize| next.min(length));
            totals.swept.0 += (0..self.jobs).map(done).sum::<usize>() / self.jobs;
            totals.swept.1 += length;
        }
        totals
    }
}
