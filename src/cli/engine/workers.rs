//! A job's turns with the parsers that are not linked. They run in its own thread, in batches.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, anyhow, bail};

use super::Plan;
use crate::catalog::working;
use crate::cli::session;
use crate::files;
use crate::model::{Case, Op, Outcome, Request};
use crate::oracle::{FIRST_SUBJECT, Oracle};
use crate::parsers::Parser;
use crate::parsers::worker::{Launch, Worker};
use crate::search::batched::{Explored, Explorer, Paced};
use crate::search::novelty::Novelty;
use crate::search::progress::Progress;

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
    let end = oracle.parsers().last().map_or(0, |(index, _)| index + 1);
    let places = end - launches.len()..end;
    launches
        .into_iter()
        .zip(places)
        .map(|(launch, index)| Prepared {
            launch,
            deviations: oracle.known_deviations(index),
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
    (FIRST_SUBJECT..)
        .zip(workers)
        .for_each(|(index, worker)| oracle.assume_deviations(index, &worker.deviations));
    Ok(oracle)
}

impl Plan {
    pub(super) fn search_workers(
        &self,
        oracle: &Oracle,
        (job, op): (usize, Op),
        is_over: impl Fn() -> bool,
        report: impl Fn(Progress),
    ) -> Result<()> {
        let mut explorer = Explorer::new(op, self.seed.into(), self.shard.part(job, self.jobs));
        explorer.without.clone_from(&self.without);
        let corpus = self.launcher.folder.working_corpus(op);
        if self.use_seeds {
            explorer.sow(
                cases_in(op, &corpus)?.into_iter().chain(cases_in(op, &self.launcher.folder.witnesses(op))?),
            );
        }
        let (mut novelty, mut progress) = (Novelty::default(), Progress::default());
        let mut left = self.runs.unwrap_or(usize::MAX);
        while !is_over() && left > 0 {
            let batch = explorer.explore(oracle, left);
            session::check(oracle)?;
            left -= batch.len().max(1);
            self.note_answers(oracle, op, &batch);
            for explored in batch {
                let subjects = &explored.examination.readings[FIRST_SUBJECT..];
                progress.inputs += 1;
                progress.compared +=
                    usize::from(subjects.iter().filter(|reading| reading.is_accepted()).count() > 1);
                progress.deaths += subjects.iter().filter(|reading| reading.is_death()).count();
                if novelty.is_worth_keeping(oracle, &explored.examination, &explored.features) {
                    progress.kept += 1;
                    self.spool.keep(op, &explored.case.to_fuzz_input())?;
                }
            }
            self.spool.mark_capped(oracle, &mut novelty)?;
            report(Progress { sweep_next: explorer.sweep_next, ..progress });
        }
        for case in explorer.corpus().iter().filter(|_| self.use_seeds) {
            working::keep(&corpus, &case.to_fuzz_input())?;
        }
        Ok(())
    }

    fn note_answers(&self, oracle: &Oracle, op: Op, batch: &[Explored]) {
        for (index, worker) in (FIRST_SUBJECT..).zip(&self.workers) {
            if oracle.parser(index).supports(op.primitive()) {
                let is_answered =
                    |one: &Explored| one.examination.readings[index].outcome != Outcome::Skipped;
                worker.offered.fetch_add(batch.len().max(1), Relaxed);
                worker.has_answered.fetch_or(batch.iter().any(is_answered), Relaxed);
            }
        }
    }

    /// A worker that was never tested must not pass for one without faults.
    pub(super) fn check_answers(&self) -> Result<()> {
        for Prepared { launch, offered, has_answered, .. } in &self.workers {
            if offered.load(Relaxed) >= ENOUGH_OFFERED && !has_answered.load(Relaxed) {
                bail!("worker {} skipped every input, so nothing is known of it", launch.name);
            }
        }
        Ok(())
    }
}

/// The longest first, as the last are tried first.
fn cases_in(op: Op, folder: &Path) -> Result<Vec<Case>> {
    let texts = files::entries(folder)?.into_iter().filter_map(|path| fs::read(path).ok());
    let fitting = texts.filter(|bytes| bytes.len() <= crate::search::mutator::MAX_LENGTH);
    let mut cases: Vec<Case> = fitting.map(|bytes| Request::from_fuzz_input(op, &bytes).to_case()).collect();
    cases.sort_by_key(|case| std::cmp::Reverse(case.len()));
    Ok(cases)
}
