//! A job's turn with the parsers that are not linked. It runs in the job's own thread, in batches.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::plan::Plan;
use super::workers::Running;
use crate::catalog::working_corpus;
use crate::cli::session;
use crate::fuzz_target::progress::Progress;
use crate::model::{Case, Op, Purpose, Request, files};
use crate::oracle::{Observation, Oracle};
use crate::search::differential::{self, Examined};
use crate::search::driver::{Budget, Search};
use crate::search::mutator::MAX_LENGTH;
use crate::search::novelty::Novelty;
use crate::search::source;
use crate::search::sweep::Share;

pub(super) fn search(
    plan: &Plan,
    workers: &mut Running,
    op: Op,
    share: Share,
    budget: Budget<'_>,
    report: impl Fn(Progress),
) -> Result<()> {
    let (folder, mut source) = (&plan.launcher.folder, workers.source(op, share, &plan.words, &plan.without));
    if plan.use_seeds {
        source.later.extend(cases_in(op, &folder.working_corpus(op))?);
        source.later.extend(cases_in(op, &folder.witnesses(op))?);
        source.later.extend(source::seeds(op));
    }
    let mut search = Search::new(source, plan.seed.into());
    let (mut novelty, mut progress) = (Novelty::default(), Progress::default());
    let mut ask = |oracle: &Oracle, batch, search: &mut Search| {
        let examined = differential::examine(oracle, batch, search);
        session::ensure_answering(oracle)?;
        for Examined { case, examination, features } in &examined {
            let subjects = examination.readings.of_subjects();
            progress.inputs += 1;
            progress.compared +=
                usize::from(subjects.iter().filter(|reading| reading.is_accepted()).count() > 1);
            progress.deaths += subjects.iter().filter(|reading| reading.is_death()).count();
            if novelty.is_worth_keeping(oracle, examination, features) {
                progress.kept += 1;
                plan.spool.keep(op, &case.to_fuzz_input(), oracle, &mut novelty)?;
            }
        }
        // What goes wrong on a new line may look like a known fault, and be another.
        for case in search.guides.iter().flat_map(|guide| &guide.pioneers) {
            let examination = oracle.examine(&case.request(Purpose::Search));
            let is_blamed = |seen: &Observation| seen.cause().is_none() && seen.leg.at_fault().is_some();
            if examination.observations.iter().any(is_blamed) {
                progress.kept += 1;
                plan.spool.keep(op, &case.to_fuzz_input(), oracle, &mut novelty)?;
            }
        }
        report(Progress { sweep_next: search.source.share.first, ..progress });
        anyhow::Ok(examined.len())
    };
    workers.guiding(&mut search, |oracle, search| {
        search.run(budget, |batch, search| ask(oracle, batch, search))
    })?;
    if plan.use_seeds {
        for case in search.corpus.cases() {
            working_corpus::keep(&folder.working_corpus(op), &case.to_fuzz_input())?;
        }
    }
    Ok(())
}

/// The longest first, as the last are tried first.
fn cases_in(op: Op, folder: &Path) -> Result<Vec<Case>> {
    let texts = files::entries(folder)?.into_iter().filter_map(|path| fs::read(path).ok());
    let fitting = texts.filter(|bytes| bytes.len() <= MAX_LENGTH);
    let mut cases: Vec<Case> = fitting.map(|bytes| Request::from_fuzz_input(op, &bytes).to_case()).collect();
    cases.sort_by_key(|case| std::cmp::Reverse(case.len()));
    Ok(cases)
}
