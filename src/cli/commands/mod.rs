//! One file a command.

mod accept;
mod audit;
mod check;
mod compare;
mod conform;
mod diff;
mod explain;
mod export;
mod fuzz;
mod growth;
mod init;
mod internal;
mod list;
mod man_and_completions;
mod merge;
mod minimize;
mod nightly;
mod parsers;
mod replay;
mod report;
mod scan;
mod show;
mod shrink;
mod triage;
mod worker;

use anyhow::Result;
use clap::CommandFactory;

use super::common_options::Common;
use super::exit::Exit;
use super::fail_on::FailOn;
use super::session::Session;

/// Finds where URL parsers disagree, who is wrong, why, and what it lets through.
///
/// URLs are only parsed: nothing is resolved or fetched.
#[derive(clap::Parser)]
#[command(name = "urldiff", version)]
#[command(
    after_help = "Exit status: 0 nothing new; 1 a new or worsened finding, a bypass, or for `compare` and `diff` a difference;\n\
                        2 bad usage or input; 3 urldiff or a worker failed, or the job is incomplete."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a urldiff.toml and a workflow for the project in this folder
    Init,
    /// Run all that urldiff.toml holds within one time: recorded answers, audits, the search and growth
    Check(check::Check),
    /// Search for differences, then minimize and catalog them
    Fuzz(fuzz::Fuzz),
    /// Minimize and catalog what `cargo fuzz run` or a killed run left
    Triage(FailOn),
    /// Show how every parser reads one input
    Compare(compare::Compare),
    /// Give the minimal witness of each finding in one input
    Minimize(minimize::Minimize),
    /// Find the differences in your own URL lists, tables, HAR files, access logs and corpus folders
    Scan(scan::Scan),
    /// Show every change between two parsers or releases, by search or on your own inputs
    Diff(diff::Diff),
    /// Search for inputs whose cost grows faster than their length
    Growth(growth::Growth),
    /// Search for inputs that pass a check, and break its policy when they are used
    Audit(audit::Audit),
    /// List the faults in the catalog
    List(list::List),
    /// Show one finding or fault in full
    Show(show::Show),
    /// Explain a cause, or list all causes
    Explain(explain::Explain),
    /// Add findings or faults to the baseline, and record their parsers' answers
    Accept(accept::Accept),
    /// Run the catalog and the recorded answers against today's parsers: same, changed or fixed
    Replay(replay::Replay),
    /// Render the catalog as HTML, Markdown, JSON, SARIF or JUnit
    Report(report::Report),
    /// Write the witnesses as a corpus, as data, or as tests for Rust or pytest
    Export(export::Export),
    /// Add other folders of results to this one
    Merge(merge::Merge),
    /// Drop the inputs of the working corpus that show nothing of their own
    Shrink(shrink::Shrink),
    /// One step of the nightly job
    Nightly(nightly::Nightly),
    /// Score the parsers on a web-platform-tests or JSON Schema suite file
    Conform(conform::Conform),
    /// List the parsers with their versions and standards, and what is missing for those that cannot start
    Parsers(parsers::Parsers),
    /// Tools for a parser of your own
    #[command(subcommand)]
    Worker(worker::Worker),
    #[command(flatten)]
    Manual(man_and_completions::Manual),
    #[command(flatten)]
    Internal(internal::Internal),
}

impl Command {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Init => init::run(),
            Self::Check(command) => command.run(session),
            Self::Nightly(command) => command.run(session),
            Self::Fuzz(command) => command.run(session),
            Self::Triage(fail_on) => triage::run(session, fail_on),
            Self::Compare(command) => command.run(session),
            Self::Minimize(command) => command.run(session),
            Self::Scan(command) => command.run(session),
            Self::Diff(command) => command.run(session),
            Self::Growth(command) => command.run(session),
            Self::Audit(command) => command.run(session),
            Self::List(command) => command.run(session),
            Self::Show(command) => command.run(session),
            Self::Explain(command) => command.run(session),
            Self::Accept(command) => command.run(session),
            Self::Replay(command) => replay::run(session, command),
            Self::Report(command) => command.run(session),
            Self::Export(command) => command.run(session),
            Self::Merge(command) => command.run(session),
            Self::Shrink(command) => command.run(session),
            Self::Manual(command) => command.run(&Arguments::command()),
            Self::Conform(command) => command.run(session),
            Self::Parsers(command) => command.run(session),
            Self::Worker(command) => command.run(),
            Self::Internal(command) => command.run(session),
        }
    }
}
