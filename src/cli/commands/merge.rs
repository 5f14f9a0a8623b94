//! `urldiff merge`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use crate::catalog::{Status, working};
use crate::cli::exit::{Exit, bad_input, print, remark, terminal_width};
use crate::cli::session::Session;
use crate::files::Folder;
use crate::report::list::{self, Detail};
use crate::report::table::counted;

#[derive(clap::Args)]
pub(in crate::cli) struct Merge {
    /// Folders that other runs had as their --dir. They are only read
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

impl Merge {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let folders: Vec<Folder> = self.folders.into_iter().map(Folder).collect();
        // A shard that is missing must not pass for one that found nothing.
        if let Some(folder) =
            folders.iter().find(|folder| !folder.reports().is_dir() && !folder.work().is_dir())
        {
            let lack = if folder.0.exists() { "it has no reports/" } else { "it does not exist" };
            return Err(bad_input(format!("{} is no folder of results: {lack}", folder.0.display())));
        }
        let mut catalog = session.writable_catalog()?;
        let (mut merged, mut waiting) = (BTreeSet::new(), 0);
        for folder in &folders {
            for record in session.catalog_in(folder)?.records() {
                catalog.join(record)?;
                merged.insert(record.finding.id.clone());
            }
            waiting += working::merge(folder, &session.folder)?;
        }
        let mut entries = super::entries(&catalog);
        entries.retain(|entry| merged.contains(&entry.finding.id));
        print(&list::render(&entries, Detail::Grouped, terminal_width()))?;
        if waiting > 0 {
            remark(format_args!(
                "note: unfinished runs left {}, which `urldiff triage` catalogs.",
                counted(waiting, "input")
            ));
        }
        Ok(Exit::found_if(entries.iter().any(|entry| entry.status == Status::New)))
    }
}
