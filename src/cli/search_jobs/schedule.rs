//! Shares the time of a search among jobs and operations.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;

use crate::cli::exit::bad_input;
use crate::model::Op;
use crate::operations;

const MOST_JOBS: usize = 1024;
/// How often a supervisor looks after what it has started.
pub(super) const POLL: Duration = Duration::from_millis(20);

/// All cores, unless the user has chosen.
pub(in crate::cli) fn jobs(chosen: Option<NonZeroUsize>) -> Result<usize> {
    match chosen.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get) {
        jobs @ ..=MOST_JOBS => Ok(jobs),
        _ => Err(bad_input(format!("--jobs may be at most {MOST_JOBS}"))),
    }
}

/// Each turn with the time at which it ends. Every job starts from a different one.
pub(in crate::cli) fn turns<T: Copy>(
    turns: &[T],
    op: fn(T) -> Op,
    job: usize,
    time: Duration,
) -> impl Iterator<Item = (T, Duration)> {
    let weight = move |turn| operations::of(op(turn)).weight;
    let all_weights: u32 = turns.iter().copied().map(weight).sum();
    turns.iter().cycle().skip(job).take(turns.len()).scan(0, move |so_far, &turn| {
        *so_far += weight(turn);
        Some((turn, time * *so_far / all_weights))
    })
}

/// Runs each job in a thread, and calls `meanwhile` again and again until all have ended.
pub(in crate::cli) fn in_parallel<J: Send, T: Send>(
    jobs: impl IntoIterator<Item = J>,
    run_job: impl Fn(J) -> Result<T> + Sync,
    mut meanwhile: impl FnMut(),
) -> Result<Vec<T>> {
    std::thread::scope(|scope| {
        let run_job = &run_job;
        let threads: Vec<_> = jobs.into_iter().map(|job| scope.spawn(move || run_job(job))).collect();
        while threads.iter().any(|thread| !thread.is_finished()) {
            meanwhile();
            std::thread::sleep(POLL);
        }
        threads.into_iter().map(|thread| thread.join().expect("a job does not panic")).collect()
    })
}
