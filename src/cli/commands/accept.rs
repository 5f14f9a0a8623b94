//! `urldiff accept`

use std::collections::BTreeSet;

use anyhow::Result;

use crate::catalog::Catalog;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::{print, remark};
use crate::cli::parser_choice::start;
use crate::cli::search_jobs::schedule;
use crate::cli::session::{self, Session};
use crate::cli::{completeness, recorded_answers, trust};
use crate::model::safe_text;
use crate::parsers::Parser;
use crate::parsers::worker::Worker;
use crate::report::Entry;
use crate::report::terminal::counted;
use crate::triage::{Finding, Verdict};

#[derive(clap::Args)]
pub(in crate::cli) struct Accept {
    /// The findings to accept, or faults with all their findings
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,
    /// Accept every finding that is new, and record the answers of every parser that takes part
    #[arg(long)]
    all: bool,
    /// Why they can stay
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

impl Accept {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let reason = self.reason.trim();
        if reason.is_empty() {
            return Err(bad_input("--reason must say why the findings can stay"));
        }
        let mut catalog = session.writable_catalog()?;
        let (changes, others): (Vec<_>, Vec<_>) = self
            .findings(session, &catalog)?
            .into_iter()
            .partition(|finding| finding.verdict == Verdict::Changed);
        let parsers = self.parsers(session, &changes, &others)?;
        let ids: BTreeSet<String> = changes.iter().map(|finding| finding.id.clone()).collect();
        let (folder, accepted) = (&session.folder, if self.all { None } else { Some(&ids) });
        let record = |parser: Worker| {
            recorded_answers::record(&parser, folder, accepted)
                .map(|(renewed, count)| (parser.name().to_owned(), renewed, count))
        };
        let mut recorded = Vec::new();
        let mut parsers = parsers.into_iter().peekable();
        while parsers.peek().is_some() {
            recorded.extend(schedule::in_parallel(
                parsers.by_ref().take(schedule::jobs(None)?),
                record,
                || (),
            )?);
        }
        let renewed: Vec<&Finding> = recorded.iter().flat_map(|(_, renewed, _)| renewed).collect();
        for finding in &renewed {
            catalog.add(finding)?;
            if !ids.contains(&finding.id) {
                remark(format_args!(
                    "note: this also accepts {}: {}",
                    finding.id,
                    safe_text::prose(&finding.effect.text)
                ));
            }
        }
        // A change is accepted by recording it, so one that the parser no longer makes cannot be.
        for stale in changes.iter().filter(|change| renewed.iter().all(|today| today.id != change.id)) {
            let was_asked =
                recorded.iter().any(|(name, _, count)| *count > 0 && Some(name) == stale.at_fault.as_ref());
            if was_asked && catalog.get(&stale.id).is_some_and(|record| Entry::of(&catalog, record).is_new())
            {
                catalog.mark_fixed(&stale.id)?;
                remark(format_args!(
                    "note: {} no longer occurs; `urldiff replay` shows today's changes.",
                    stale.id
                ));
            }
        }
        others
            .iter()
            .chain(renewed.iter().copied())
            .try_for_each(|finding| catalog.accept(&finding.id, reason))?;
        print(&format!("Accepted {}.\n", counted(others.len() + renewed.len(), "finding")))?;
        for (name, _, count) in recorded.iter().filter(|(.., count)| *count > 0) {
            remark(format_args!("{name} is held to {}.", counted(*count, "recorded answer")));
        }
        Ok(Exit::NothingNew)
    }

    /// One wrong name accepts none.
    fn findings(&self, session: &Session, catalog: &Catalog) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        if self.all {
            let is_chosen = |finding: &&Finding| {
                finding.at_fault.as_ref().is_none_or(|parser| session.choice.concerns(parser))
            };
            let new = Entry::all_of(catalog).into_iter().filter(Entry::is_new);
            findings.extend(new.map(|entry| entry.finding).filter(is_chosen).cloned());
        }
        for name in &self.ids {
            let before = findings.len();
            findings.extend(catalog.of_fault(name).map(|record| record.finding.clone()));
            if findings.len() == before {
                findings.push(session::record(catalog, name)?.finding.clone());
            }
        }
        findings.sort_by(|a, b| a.id.cmp(&b.id));
        findings.dedup();
        Ok(findings)
    }

    /// Those that the findings blame, and with `--all` every one that takes part.
    fn parsers(&self, session: &Session, changes: &[Finding], others: &[Finding]) -> Result<Vec<Worker>> {
        let choice = &session.choice;
        let mut parsers = if self.all {
            start::for_catalog(&session.of_project().choice, &session.catalog()?)?
        } else {
            Vec::new()
        };
        let blamed: BTreeSet<&str> = changes
            .iter()
            .chain(others)
            .filter(|finding| finding.growth.is_none())
            .filter_map(|finding| finding.at_fault.as_deref())
            .collect();
        for name in blamed {
            if parsers.iter().any(|parser| parser.name() == name) {
                continue;
            }
            let is_needed =
                choice.names(name) || changes.iter().any(|change| change.at_fault.as_deref() == Some(name));
            let started = if choice.names(name) || trust::is_safe_to_start(choice, name) {
                start::one(choice, name)
            } else {
                Err(bad_input(format!(
                    "{name} does not take part; name it with --worker or --parsers, as for `fuzz`"
                )))
            };
            match started {
                Ok(parser) => parsers.push(parser),
                Err(error) if is_needed => return Err(error),
                Err(error) if trust::is_safe_to_start(choice, name) => {
                    completeness::gap(format_args!("no answers were recorded, since {error}"))
                }
                // To accept an id needs no parser.
                Err(error) => remark(format_args!("note: its answers are not recorded, since {error}")),
            }
        }
        Ok(parsers)
    }
}
