//! Starts the parsers that are not linked, once for each job.

use anyhow::{Result, anyhow};

use super::schedule;
use crate::oracle::{Oracle, ParserId};
use crate::parsers::Parser;
use crate::parsers::worker::{Launch, Worker};
use crate::search::pacing::Paced;

/// A worker, with its known deviations. They are measured once and before the clock starts, as that can
/// take long for a worker that is slow or hangs.
pub(in crate::cli) struct Prepared {
    pub launch: Launch,
    deviations: Vec<String>,
}

/// The workers must be the last subjects of this oracle.
pub(in crate::cli) fn prepare(oracle: &Oracle, launches: Vec<Launch>) -> Vec<Prepared> {
    let subjects: Vec<ParserId> = oracle.subjects().collect();
    let ids = subjects[subjects.len() - launches.len()..].iter().copied();
    launches
        .into_iter()
        .zip(ids)
        .map(|(launch, id)| Prepared { launch, deviations: oracle.known_deviations(id) })
        .collect()
}

/// Starts the workers of every job, which must not count as search time. A search that is bounded by a count gives each of
/// them every input, so that it can be repeated.
pub(in crate::cli) fn oracles(workers: &[Prepared], jobs: usize, is_counted: bool) -> Result<Vec<Oracle>> {
    schedule::in_parallel(0..jobs, |_| oracle(workers, is_counted), || ())
}

fn oracle(workers: &[Prepared], is_counted: bool) -> Result<Oracle> {
    let start = |Prepared { launch, .. }: &Prepared| -> Result<Box<dyn Parser>> {
        let worker =
            Worker::start(launch.clone()).map_err(|problem| anyhow!("worker {}: {problem}", launch.name))?;
        Ok(if is_counted { Box::new(worker) } else { Box::new(Paced::new(worker)) })
    };
    let oracle = Oracle::new(workers.iter().map(start).collect::<Result<_>>()?);
    oracle.subjects().zip(workers).for_each(|(id, worker)| oracle.assume_deviations(id, &worker.deviations));
    Ok(oracle)
}
