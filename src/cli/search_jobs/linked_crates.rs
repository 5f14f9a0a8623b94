//! A job's turns with the linked parsers: a libFuzzer process, and another if a subject takes it down.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail};

use super::libfuzzer_process::supervise;
use super::plan::Plan;
use crate::fuzz_target::job::Job;
use crate::fuzz_target::progress::Progress;
use crate::model::Op;
use crate::search::driver::Budget;
use crate::search::sweep::Share;

/// `report` takes the number of the attempt.
pub(super) fn search(
    plan: &Plan,
    op: Op,
    share: Share,
    budget: Budget<'_>,
    report: impl Fn(usize, Progress) + Sync,
) -> Result<()> {
    let (mut sweep_next, mut runs) = (share.first, budget.runs);
    for attempt in 0.. {
        if budget.is_stopped() || attempt > 0 && budget.is_over() || runs == Some(0) {
            break;
        }
        let artifacts = plan.spool.artifacts(op)?.len();
        let (spool, subjects) = (plan.spool.0.clone(), plan.subjects.clone());
        let orders = Job {
            spool,
            subjects,
            use_seeds: plan.use_seeds,
            without: plan.without.clone(),
            dictionary: plan.dictionary.clone(),
            sweep_next,
            sweep_step: share.step,
        };
        // libFuzzer takes the seed 0 for "choose one".
        let seed = plan
            .seed
            .wrapping_mul(0x9E37_79B9)
            .wrapping_add((share.first as u32).rotate_left(20) ^ attempt as u32)
            .max(1);
        let command = plan.launcher.command(op, &orders, seed, runs);
        // Starting is not search time, so a first process is left to try some inputs.
        let has_begun = AtomicBool::new(attempt > 0);
        let is_over = || budget.is_stopped() || budget.is_over() && has_begun.load(Relaxed);
        let ending = supervise(command, is_over, |progress| {
            has_begun.fetch_or(progress.inputs > 0, Relaxed);
            report(attempt, progress);
        })?;
        let (Some(log), false) = (ending.failure, budget.is_stopped()) else { break };
        // Another job may have hit the same input, so a known artifact counts as well.
        if plan.spool.artifacts(op)?.len() == artifacts && !log.contains("Test unit written to") {
            bail!("the search process failed:\n{log}");
        }
        sweep_next = sweep_next.max(ending.progress.sweep_next);
        runs = runs.map(|runs| runs.saturating_sub(ending.progress.inputs.max(1)));
    }
    Ok(())
}
