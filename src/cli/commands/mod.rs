//! One file a command.

mod accept;
mod audit;
mod compare;
mod conform;
mod diff;
mod explain;
mod export;
mod fuzz;
mod internal;
mod list;
mod manual;
mod merge;
mod minimize;
mod parsers;
mod replay;
mod report;
mod scan;
mod show;
mod shrink;
mod triage;
mod worker;

use anyhow::Result;

use super::exit::{Exit, bad_input};
use super::session::Session;
use crate::catalog::{Catalog, Record};
use crate::report::Entry;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Search for differences, then minimize and catalog them
    Fuzz(fuzz::Fuzz),
    /// Minimize and catalog what `cargo fuzz run` or a killed run left
    Triage,
    /// Show how every parser reads one input
    Compare(compare::Compare),
    /// Give the minimal witness of each finding in one input
    Minimize(minimize::Minimize),
    /// Find the differences in your own URL lists, tables, HAR files, access logs and corpus folders
    Scan(scan::Scan),
    /// Show every change between two parsers or releases, by search or on your own inputs
    Diff(diff::Diff),
    /// Search for inputs that pass a check, and break its policy when they are used
    Audit(audit::Audit),
    /// List the catalog
    List(list::List),
    /// Show one finding in full
    Show(show::Show),
    /// Explain a cause, or list all causes
    Explain(explain::Explain),
    /// Add findings to the baseline, or replace their reason
    Accept(accept::Accept),
    /// Run the catalog against today's parsers: same, changed or fixed
    Replay,
    /// Render the catalog as HTML, Markdown, JSON, SARIF or JUnit
    Report(report::Report),
    /// Write the witnesses as a corpus, as data, or as tests for Rust or pytest
    Export(export::Export),
    /// Add other folders of results to this one
    Merge(merge::Merge),
    /// Drop the inputs of the working corpus that show nothing of their own
    Shrink(shrink::Shrink),
    /// Score the parsers on a web-platform-tests or JSON Schema suite file
    Conform(conform::Conform),
    /// List the parsers with their versions and standards, and what is missing for those that cannot start
    Parsers(parsers::Parsers),
    /// Tools for a parser of your own
    #[command(subcommand)]
    Worker(worker::Worker),
    #[command(flatten)]
    Manual(manual::Manual),
    #[command(flatten)]
    Internal(internal::Internal),
}

impl Command {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Fuzz(command) => command.run(session),
            Self::Triage => triage::run(session),
            Self::Compare(command) => command.run(session),
            Self::Minimize(command) => command.run(session),
            Self::Scan(command) => command.run(session),
            Self::Diff(command) => command.run(session),
            Self::Audit(command) => command.run(session),
            Self::List(command) => command.run(session),
            Self::Show(command) => command.run(session),
            Self::Explain(command) => command.run(session),
            Self::Accept(command) => command.run(session),
            Self::Replay => replay::run(session),
            Self::Report(command) => command.run(session),
            Self::Export(command) => command.run(session),
            Self::Merge(command) => command.run(session),
            Self::Shrink(command) => command.run(session),
            Self::Manual(command) => command.run(),
            Self::Conform(command) => command.run(session),
            Self::Parsers(command) => command.run(session),
            Self::Worker(command) => command.run(),
            Self::Internal(command) => command.run(session),
        }
    }
}

fn entries(catalog: &Catalog) -> Vec<Entry<'_>> {
    catalog
        .records()
        .map(|record| Entry { finding: &record.finding, status: catalog.status(record) })
        .collect()
}

/// The record with this id. The error names those that come close.
fn record<'a>(catalog: &'a Catalog, id: &str) -> Result<&'a Record> {
    catalog.get(id).ok_or_else(|| {
        let ids = catalog.records().map(|record| record.finding.id.as_str());
        let close: Vec<&str> = ids.filter(|known| known.contains(id)).take(20).collect();
        bad_input(match close.is_empty() {
            _ if catalog.is_unreadable(id) => format!("the file of {id} must be mended or deleted first"),
            true => {
                format!("the catalog has no finding {id:?}; `urldiff list --all` shows those that it has")
            }
            false => {
                format!("the catalog has no finding {id:?}; these come close:\n  {}", close.join("\n  "))
            }
        })
    })
}
