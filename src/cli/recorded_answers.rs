//! Holds the parsers of a run to their recorded answers, and records them when the user accepts.

use std::collections::BTreeSet;
use std::io;

use anyhow::Result;

use super::completeness;
use super::exit::bad_input;
use super::output::remark;
use crate::catalog::answer_file::{self, AnswerFile};
use crate::catalog::{Catalog, Status, working_corpus};
use crate::model::{Case, Folder, Op, Request};
use crate::oracle::Oracle;
use crate::parsers::Parser;
use crate::parsers::worker::reliability::is_too_often;
use crate::report::terminal::counted;
use crate::search::mutator::MAX_LENGTH;
use crate::triage::answers::{self, Comparison};
use crate::triage::{Finding, Verdict};

/// What the parsers that have recorded answers say today.
#[derive(Default)]
pub(super) struct Answers(pub Vec<(String, Comparison)>);

impl Answers {
    pub(super) fn ask(oracle: &Oracle, catalog: &Catalog) -> Result<Self> {
        let (mut all, mut unrecorded) = (Self::default(), Vec::new());
        for parser in oracle.subjects().map(|id| oracle.parser(id)) {
            match read(&catalog.folder, parser.name())? {
                Some(file) => all.0.push((file.parser, compare(parser, &file.answers))),
                None => unrecorded.push(parser.name()),
            }
        }
        if !unrecorded.is_empty() && catalog.records().next().is_some() {
            let names = if unrecorded.len() > 3 {
                counted(unrecorded.len(), "parser")
            } else {
                unrecorded.join(", ")
            };
            remark(format_args!(
                "note: no answers are recorded for {names}, so a change can hide under an accepted id. `urldiff accept --all --reason TEXT`, with the same parsers, records them."
            ));
        }
        Ok(all)
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = &Finding> {
        self.0.iter().flat_map(|(_, comparison)| &comparison.changed).map(|group| &group.finding)
    }

    pub(super) fn has_changed(&self, parser: &str) -> bool {
        self.changed().any(|finding| finding.at_fault.as_deref() == Some(parser))
    }

    pub(super) fn has_skipped(&self, parser: &str) -> bool {
        self.0.iter().any(|(name, comparison)| name == parser && comparison.skipped > 0)
    }

    /// Whether a change in the catalog that was never accepted has been undone, or overtaken by another.
    pub(super) fn is_undone(&self, stored: &Finding) -> bool {
        let was_asked = |(parser, comparison): &(String, Comparison)| {
            Some(parser) == stored.at_fault.as_ref() && comparison.skipped + comparison.unrepeated == 0
        };
        stored.verdict == Verdict::Changed
            && self.0.iter().any(was_asked)
            && self.changed().all(|today| today.id != stored.id)
    }

    pub(super) fn save(&self, catalog: &mut Catalog) -> io::Result<()> {
        let undone = catalog
            .records()
            .filter(|record| catalog.status(record) == Status::New && self.is_undone(&record.finding));
        for id in undone.map(|record| record.finding.id.clone()).collect::<Vec<_>>() {
            catalog.mark_fixed(&id)?;
        }
        self.changed().try_for_each(|finding| catalog.add(finding))
    }

    /// A fix is not recorded until it is accepted, since an edit that is undone must leave nothing behind.
    pub(super) fn note_fixes(&self) {
        for (parser, comparison) in &self.0 {
            let count: usize = comparison.fixed.iter().map(|group| group.members.len()).sum();
            if count > 0 {
                let count = counted(count, "recorded input");
                remark(format_args!(
                    "note: {parser} now reads {count} as its reference does. `urldiff accept --all` records that."
                ));
            }
        }
    }
}

pub(super) fn read(folder: &Folder, parser: &str) -> Result<Option<AnswerFile>> {
    let file = AnswerFile::read(&answer_file::path(folder, parser)).map_err(bad_input)?;
    Ok(file.map(|file| AnswerFile { parser: parser.to_owned(), ..file }))
}

fn compare(parser: &dyn Parser, recorded: &[answers::Answer]) -> Comparison {
    let (name, comparison) = (parser.name(), answers::compare(parser, recorded));
    if comparison.skipped > 0 {
        let skipped = counted(comparison.skipped, "recorded input");
        completeness::gap(format_args!(
            "{name} now skips {skipped}. If that is meant, `urldiff accept --all` forgets them"
        ));
    }
    if comparison.unrepeated > 0 {
        let text = format!(
            "{name} gave another answer to {} once, and not again",
            counted(comparison.unrepeated, "recorded input")
        );
        if is_too_often(comparison.unrepeated, recorded.len()) {
            completeness::gap(text)
        } else {
            remark(format_args!("warning: {text}."))
        }
    }
    comparison
}

/// Records a parser's answers. A changed one is renewed only if its id is among the `accepted`, or that is `None`.
/// Gives the changes that were renewed, and the number of answers.
pub(super) fn record(
    parser: &dyn Parser,
    folder: &Folder,
    accepted: Option<&BTreeSet<String>>,
) -> Result<(Vec<Finding>, usize)> {
    let mut all = read(folder, parser.name())?.map(|file| file.answers).unwrap_or_default();
    let Comparison { mut changed, fixed, skipped, .. } = answers::compare(parser, &all);
    let pending =
        changed.extract_if(.., |group| accepted.is_some_and(|ids| !ids.contains(&group.finding.id))).count();
    // While a change waits for review, nothing else that this version of the parser says is taken on trust.
    let renewed = changed.iter().chain(if pending == 0 { &fixed[..] } else { &[] });
    let members: Vec<_> = renewed.flat_map(|group| &group.members).collect();
    let outdated: BTreeSet<_> = members.iter().map(|[old, _]| old).collect();
    all.retain(|answer| !outdated.contains(answer));
    all.extend(members.iter().map(|[_, new]| new.clone()));
    all.sort();
    all.dedup();
    if skipped > 0 && accepted.is_none() {
        answers::forget_skipped(parser, &mut all);
        remark(format_args!(
            "note: this forgets {} that {} now skips.",
            counted(skipped, "recorded input"),
            parser.name()
        ));
    }
    if pending == 0 {
        let searches = all.is_empty() || !members.is_empty() || skipped > 0;
        if !answers::extend(parser, &mut all, &corpus(folder)?, searches) {
            remark(format_args!(
                "note: {} is slow, so its answers were chosen from fewer inputs.",
                parser.name()
            ));
        }
    }
    if let Some(problem) = parser.failure() {
        anyhow::bail!(problem);
    }
    let (name, count) = (parser.name(), all.len());
    if count == 0 || completeness::is_unstable(name) {
        completeness::gap(format_args!(
            "no answers of {name} were recorded, as it gives none that can be relied on"
        ));
        return Ok((Vec::new(), 0));
    }
    let _lock = folder.lock()?;
    AnswerFile { parser: name.to_owned(), answers: all }.write(folder)?;
    Ok((changed.into_iter().map(|group| group.finding).collect(), count))
}

/// What searches have made in this folder. `scan` adds nothing to it.
fn corpus(folder: &Folder) -> io::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for &op in Op::ALL {
        for path in working_corpus::inputs(&folder.working_corpus(op))? {
            let input = working_corpus::read(&path)?;
            if input.len() <= MAX_LENGTH {
                cases.push(Request::from_fuzz_input(op.primitive(), &input).to_case());
            }
        }
    }
    Ok(cases)
}
