//! A job's turns with the linked parsers: a libFuzzer process, and another if a subject takes it down.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail};

use super::{Plan, process};
use crate::model::Op;
use crate::search::job::Job;
use crate::search::progress::Progress;

impl Plan {
    /// `report` takes the number of the attempt.
    pub(super) fn search_linked(
        &self,
        (job, op): (usize, Op),
        is_over: impl Fn() -> bool,
        stop: &AtomicBool,
        report: impl Fn(usize, Progress) + Sync,
    ) -> Result<()> {
        let share = self.shard.part(job, self.jobs);
        let (mut sweep_next, mut runs) = (share.first, self.runs);
        for attempt in 0.. {
            if is_over() || runs == Some(0) {
                break;
            }
            let artifacts = self.spool.artifacts(op)?.len();
            let (spool, subjects) = (self.spool.0.clone(), self.subjects.clone());
            let orders = Job {
                spool,
                subjects,
                use_seeds: self.use_seeds,
                without: self.without.clone(),
                sweep_next,
                sweep_step: share.step,
            };
            // libFuzzer takes the seed 0 for "choose one".
            let seed = self
                .seed
                .wrapping_mul(0x9E37_79B9)
                .wrapping_add((share.first as u32).rotate_left(20) ^ attempt as u32)
                .max(1);
            let command = self.launcher.command(op, &orders, seed, runs);
            let ending = process::supervise(command, &is_over, |progress| report(attempt, progress))?;
            let Some(log) = ending.failure.filter(|_| !stop.load(Relaxed)) else { break };
            // Another job may have hit the same input, so a known artifact counts as well.
            if self.spool.artifacts(op)?.len() == artifacts && !log.contains("Test unit written to") {
                bail!("the search process failed:\n{log}");
            }
            sweep_next = sweep_next.max(ending.progress.sweep_next);
            runs = runs.map(|runs| runs.saturating_sub(ending.progress.inputs.max(1)));
        }
        Ok(())
    }
}
