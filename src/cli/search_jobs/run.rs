//! Runs the jobs of `fuzz`, and adds up their progress.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;

use super::plan::{Lane, Plan};
use super::workers::Running;
use super::{linked_crates, schedule, worker_batches};
use crate::cli::progress_bar::ProgressBar;
use crate::fuzz_target::progress::Progress;
use crate::model::Op;
use crate::search::driver::Budget;
use crate::search::sweep::Sweep;

/// The sum of all processes so far.
#[derive(Default)]
pub(in crate::cli) struct Totals {
    pub progress: Progress,
    pub restarts: usize,
    /// The inputs of the sweep that were run, of all that there are.
    pub swept: (usize, usize),
    /// The operations that had a turn in which no input was tried.
    pub untried: Vec<Op>,
}

impl Totals {
    pub(in crate::cli) fn swept_percent(&self) -> usize {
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

/// Searches until the time is up or `stop` is set, and calls `meanwhile` again and again. The totals
/// count even if a job failed.
pub(in crate::cli) fn run(
    plan: &Plan,
    workers: Vec<Running>,
    stop: &AtomicBool,
    mut meanwhile: impl FnMut(),
) -> (Totals, Result<()>) {
    let (reports, start) = (Reports::default(), Instant::now());
    let mut bar = ProgressBar::new(plan.time.as_millis() as u64);
    let job = |(job, workers)| {
        run_job(plan, job, workers, start, &reports, stop).inspect_err(|_| stop.store(true, Relaxed))
    };
    let result = schedule::in_parallel(workers.into_iter().enumerate(), job, || {
        let elapsed = start.elapsed();
        bar.update(elapsed.as_millis() as u64, totals(plan, &reports).so_far(elapsed, plan.time));
        meanwhile();
    });
    (totals(plan, &reports), result.map(drop))
}

fn run_job(
    plan: &Plan,
    job: usize,
    mut workers: Running,
    start: Instant,
    reports: &Reports,
    stop: &AtomicBool,
) -> Result<()> {
    let share = plan.shard.part(job, plan.jobs);
    for (turn @ (lane, op), end) in schedule::turns(&plan.turns, |(_, op)| op, job, plan.time) {
        let budget = Budget { runs: plan.runs, deadline: Some(start + end), stop: Some(stop) };
        let report = |attempt, progress| {
            reports.lock().expect("no holder panics").insert((job, turn, attempt), progress);
        };
        match lane {
            Lane::Linked => linked_crates::search(plan, op, share, budget, report)?,
            Lane::Workers => {
                worker_batches::search(plan, &mut workers, op, share, budget, |progress| report(0, progress))?
            }
        }
    }
    Ok(())
}

fn totals(plan: &Plan, reports: &Reports) -> Totals {
    let mut totals = Totals::default();
    let mut sweeps = BTreeMap::new();
    let reports = reports.lock().expect("no holder panics");
    for (&(job, turn, attempt), progress) in reports.iter() {
        totals.progress.inputs += progress.inputs;
        totals.progress.compared += progress.compared;
        totals.progress.kept += progress.kept;
        totals.restarts += usize::from(attempt > 0) + progress.deaths;
        sweeps.insert((turn, job), progress.sweep_next);
    }
    for &turn @ (_, op) in &plan.turns {
        // A process that was started again has tried the input that ended the last one.
        if !reports
            .iter()
            .any(|(&(_, its_turn, attempt), progress)| its_turn == turn && progress.inputs + attempt > 0)
        {
            totals.untried.push(op);
        }
        let length = Sweep::new(op).len();
        let done = |job| sweeps.get(&(turn, job)).map_or(0, |&next: &usize| next.min(length));
        totals.swept.0 += (0..plan.jobs).map(done).sum::<usize>() / plan.jobs;
        totals.swept.1 += length;
    }
    totals
}
