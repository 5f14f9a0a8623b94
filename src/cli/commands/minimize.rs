//! `urldiff minimize`

use std::ffi::OsString;

use anyhow::Result;

use crate::cli::argument_values::InputOptions;
use crate::cli::exit::Exit;
use crate::cli::output::print;
use crate::cli::session::{self, Session};
use crate::model::json::json_line;
use crate::report::terminal::{self, Cell};
use crate::report::{Entry, json, list};
use crate::triage::Triage;

#[derive(clap::Args)]
pub(in crate::cli) struct Minimize {
    /// The URL or reference
    input: OsString,
    #[command(flatten)]
    options: InputOptions,
    /// Write one finding a line, as `list --json` does
    #[arg(long)]
    json: bool,
}

impl Minimize {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let case = self.options.case(&self.input)?;
        let (catalog, oracle) = (session.catalog()?, session.oracle()?);
        let mut triage = Triage::new(&oracle, catalog.earlier_findings());
        triage.add(&case);
        session::check(&oracle)?;
        let mut entries: Vec<Entry<'_>> =
            triage.found().values().map(|finding| Entry::seen(&catalog, finding)).collect();
        entries.sort_by_key(list::order);
        let row = |entry: &Entry<'_>| {
            vec![
                Cell::plain(&entry.finding.id),
                Cell::plain(list::witness(&entry.finding.witness, usize::MAX)),
            ]
        };
        print(&match (self.json, entries.is_empty()) {
            (true, _) => entries.iter().map(|&entry| json_line(&json::finding(entry)) + "\n").collect(),
            (false, true) => "No difference, so nothing to minimize.\n".to_owned(),
            (false, false) => terminal::table(&entries.iter().map(row).collect::<Vec<_>>()),
        })?;
        Ok(Exit::found_if(entries.iter().any(Entry::is_new)))
    }
}
