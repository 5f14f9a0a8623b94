//! `urldiff accept`

use anyhow::Result;

use crate::catalog::Status;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;
use crate::cli::session::{self, Session};
use crate::report::Entry;
use crate::report::terminal::counted;

#[derive(clap::Args)]
pub(in crate::cli) struct Accept {
    /// The findings to accept
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,
    /// Accept every finding that is new
    #[arg(long)]
    all: bool,
    /// Why they can stay
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

impl Accept {
    pub(super) fn run(mut self, session: &Session) -> Result<Exit> {
        if self.reason.trim().is_empty() {
            return Err(bad_input("--reason must say why the findings can stay"));
        }
        let mut catalog = session.writable_catalog()?;
        if self.all {
            let is_chosen = |at_fault: &Option<String>| {
                at_fault.as_ref().is_none_or(|parser| session.choice.includes(parser))
            };
            let new = Entry::all_of(&catalog)
                .into_iter()
                .filter(|entry| entry.status == Status::New && is_chosen(&entry.finding.at_fault));
            self.ids = new.map(|entry| entry.finding.id.clone()).collect();
        }
        // One wrong id accepts none.
        self.ids.iter().try_for_each(|id| session::record(&catalog, id).map(drop))?;
        self.ids.iter().try_for_each(|id| catalog.accept(id, self.reason.trim()))?;
        print(&format!("Accepted {}.\n", counted(self.ids.len(), "finding")))?;
        Ok(Exit::NothingNew)
    }
}
