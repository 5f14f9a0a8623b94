//! `urldiff list`

use anyhow::Result;

use crate::cli::exit::Exit;
use crate::cli::output::{print, remark, terminal_width};
use crate::cli::session::Session;
use crate::model::json::json_line;
use crate::report::Entry;
use crate::report::json;
use crate::report::{faults, list};

#[derive(clap::Args)]
pub(in crate::cli) struct List {
    /// Fold no fault away, and give each finding a line of its own
    #[arg(long)]
    all: bool,
    /// Write every finding as a line of JSON
    #[arg(long)]
    json: bool,
}

impl List {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let catalog = session.catalog()?;
        let mut entries = Entry::all_of(&catalog);
        if entries.is_empty() {
            remark(format_args!(
                "The catalog in {} is empty. `urldiff fuzz` fills it.",
                session.folder.0.display()
            ));
            return Ok(Exit::NothingNew);
        }
        entries.retain(|entry| {
            entry.finding.at_fault.as_ref().is_none_or(|parser| session.choice.concerns(parser))
        });
        entries.sort_by_key(faults::order);
        print(&match self.json {
            true => entries.iter().map(|&entry| json_line(&json::finding(entry)) + "\n").collect(),
            false => list::catalog(&entries, self.all, terminal_width()),
        })?;
        Ok(Exit::NothingNew)
    }
}
