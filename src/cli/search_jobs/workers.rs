//! Starts the parsers that are not linked once for each job, and makes sure that each was tested.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, anyhow, bail};

use crate::model::{Op, Outcome};
use crate::oracle::{Oracle, ParserId};
use crate::parsers::Parser;
use crate::parsers::worker::{Launch, Worker};
use crate::search::differential::Examined;
use crate::search::pacing::Paced;

/// A worker, with its known deviations. They are measured once and before the clock starts, as that can
/// take long for a worker that is slow or hangs.
pub(in crate::cli) struct Prepared {
    launch: Launch,
    deviations: Vec<String>,
    offered: AtomicUsize,
    has_answered: AtomicBool,
}

/// So many inputs are enough to tell a worker that skips all from one that skips most.
const ENOUGH_OFFERED: usize = 1000;

/// The workers must be the last subjects of this oracle.
pub(in crate::cli) fn prepare(oracle: &Oracle, launches: Vec<Launch>) -> Vec<Prepared> {
    let subjects: Vec<ParserId> = oracle.subjects().collect();
    let ids = subjects[subjects.len() - launches.len()..].iter().copied();
    launches
        .into_iter()
        .zip(ids)
        .map(|(launch, id)| Prepared {
            launch,
            deviations: oracle.known_deviations(id),
            offered: 0.into(),
            has_answered: false.into(),
        })
        .collect()
}

/// Starts the workers for one job. A search that is bounded by a count gives each of them every
/// input, so that it can be repeated.
pub(in crate::cli) fn oracle(workers: &[Prepared], is_counted: bool) -> Result<Oracle> {
    let start = |Prepared { launch, .. }: &Prepared| -> Result<Box<dyn Parser>> {
        let worker =
            Worker::start(launch.clone()).map_err(|problem| anyhow!("worker {}: {problem}", launch.name))?;
        Ok(if is_counted { Box::new(worker) } else { Box::new(Paced::new(worker)) })
    };
    let oracle = Oracle::new(workers.iter().map(start).collect::<Result<_>>()?);
    oracle.subjects().zip(workers).for_each(|(id, worker)| oracle.assume_deviations(id, &worker.deviations));
    Ok(oracle)
}

pub(super) fn note_answers(workers: &[Prepared], oracle: &Oracle, op: Op, batch: &[Examined]) {
    for (id, worker) in oracle.subjects().zip(workers) {
        if oracle.parser(id).supports(op.primitive()) {
            let is_answered = |one: &Examined| one.examination.readings[id].outcome != Outcome::Skipped;
            worker.offered.fetch_add(batch.len().max(1), Relaxed);
            worker.has_answered.fetch_or(batch.iter().any(is_answered), Relaxed);
        }
    }
}

/// A worker that was never tested must not pass for one without faults.
pub(super) fn check_answers(workers: &[Prepared]) -> Result<()> {
    for Prepared { launch, offered, has_answered, .. } in workers {
        if offered.load(Relaxed) >= ENOUGH_OFFERED && !has_answered.load(Relaxed) {
            bail!("worker {} skipped every input, so nothing is known of it", launch.name);
        }
    }
    Ok(())
}
