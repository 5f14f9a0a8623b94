//! `urldiff merge`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use crate::catalog::answer_file::{self, AnswerFile};
use crate::catalog::working_corpus;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::fail_on::FailOn;
use crate::cli::output::{print, remark, terminal_width};
use crate::cli::session::Session;
use crate::model::Folder;
use crate::report::Entry;
use crate::report::list;
use crate::report::terminal::counted;

#[derive(clap::Args)]
pub(in crate::cli) struct Merge {
    /// Folders that other runs had as their --dir. They are only read
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    fail_on: FailOn,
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
            for path in answer_file::paths(folder)? {
                let Some(file) = AnswerFile::read(&path).map_err(bad_input)? else { continue };
                let overruled = file.merge_into(&session.folder).map_err(bad_input)?;
                if overruled > 0 {
                    let count = counted(overruled, "input");
                    remark(format_args!(
                        "note: {} has other answers to {count}. Those of this folder stay.",
                        path.display()
                    ));
                }
            }
            waiting += working_corpus::merge(folder, &session.folder)?;
        }
        let mut entries = Entry::all_of(&catalog);
        entries.retain(|entry| merged.contains(&entry.finding.id));
        print(&list::end_of_run(&entries, false, terminal_width()))?;
        if waiting > 0 {
            remark(format_args!(
                "note: unfinished runs left {}, which `urldiff triage` catalogs.",
                counted(waiting, "input")
            ));
        }
        Ok(self.fail_on.exit(&entries))
    }
}
