//! Starts the parsers that are not linked, once for each job.

use anyhow::{Result, anyhow};

use super::schedule;
use crate::model::Op;
use crate::oracle::{Oracle, ParserId};
use crate::parsers::Parser;
use crate::parsers::worker::{Launch, Tracer, Worker};
use crate::search::ablation::Part;
use crate::search::driver::Search;
use crate::search::guide::Guide;
use crate::search::pacing::Paced;
use crate::search::source::Source;
use crate::search::sweep::Share;
use crate::search::words::{self, Word};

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

/// One job's own processes of the workers.
pub(in crate::cli) struct Running {
    pub oracle: Oracle,
    tracers: Vec<Tracer>,
    /// From the sources of those that cannot be traced.
    words: Vec<Word>,
}

/// Starts the workers of every job, which must not count as search time. A search that is bounded by a count gives each of
/// them every input, so that it can be repeated.
pub(in crate::cli) fn start(workers: &[Prepared], jobs: usize, is_counted: bool) -> Result<Vec<Running>> {
    let start = |_| {
        let mut running = start_for_job(workers, is_counted)?;
        // The first request starts a tracer's process.
        running.tracers.iter_mut().for_each(Tracer::forget);
        Ok(running)
    };
    schedule::in_parallel(0..jobs, start, || ())
}

/// More oracles with the same parsers, to catalog on several cores.
pub(in crate::cli) fn copies(parsers: &[Prepared], count: usize) -> Result<Vec<Oracle>> {
    schedule::in_parallel(0..count, |_| Ok(start_for_job(parsers, true)?.oracle), || ())
}

fn start_for_job(prepared: &[Prepared], is_counted: bool) -> Result<Running> {
    let (mut parsers, mut tracers, mut words) = (Vec::<Box<dyn Parser>>::new(), Vec::new(), Vec::new());
    for Prepared { launch, .. } in prepared {
        let worker =
            Worker::start(launch.clone()).map_err(|problem| anyhow!("worker {}: {problem}", launch.name))?;
        let worker = if launch.is_validator { worker.into_validator() } else { worker };
        tracers.extend(worker.tracer());
        words.extend(words::in_files(&launch.sources));
        parsers.push(if is_counted { Box::new(worker) } else { Box::new(Paced::new(worker)) });
    }
    let oracle = Oracle::new(parsers);
    oracle.subjects().zip(prepared).for_each(|(id, worker)| oracle.assume_deviations(id, &worker.deviations));
    Ok(Running { oracle, tracers, words })
}

impl Running {
    /// `words` are those of `--dict`.
    pub(in crate::cli) fn source(&self, op: Op, share: Share, words: &[Word], without: &[Part]) -> Source {
        Source::wide(op, share, [words, &self.words].concat(), without)
    }

    /// Lends the tracers to a search, for as long as `run` takes.
    pub(in crate::cli) fn guiding<T>(
        &mut self,
        search: &mut Search,
        run: impl FnOnce(&Oracle, &mut Search) -> T,
    ) -> T {
        let op = search.source.op;
        let is_guided = !search.source.without.contains(&Part::Feedback);
        let takes_part = |tracer: &mut Tracer| {
            is_guided
                && self.oracle.find(&tracer.launch.name).is_some_and(|id| self.oracle.parser(id).supports(op))
        };
        search.guides =
            self.tracers.extract_if(.., takes_part).map(|tracer| Guide::new(tracer, op)).collect();
        let result = run(&self.oracle, search);
        self.tracers.extend(search.guides.drain(..).map(Guide::finish));
        result
    }
}
