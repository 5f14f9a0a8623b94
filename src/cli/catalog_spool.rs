//! From spools to the catalog, and the table that ends a run.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::output::{print, remark, terminal_width};
use super::progress_bar::ProgressBar;
use super::session;
use crate::catalog::{Catalog, flood_marks};
use crate::model::files;
use crate::oracle::Oracle;
use crate::report::list::{self, Detail};
use crate::report::{self, Entry};
use crate::search::spool::{self, Spool};
use crate::triage::{Triage, add_debug_panic};

pub(super) struct Cataloguer<'a> {
    oracle: &'a Oracle,
    pub catalog: Catalog,
    triage: Triage<'a>,
    /// Removed only once their findings are in the catalog.
    done: Vec<PathBuf>,
    /// The parsers that flooded a search.
    flooded: BTreeSet<String>,
}

impl<'a> Cataloguer<'a> {
    pub(super) fn new(oracle: &'a Oracle, catalog: Catalog) -> Self {
        Self {
            oracle,
            triage: Triage::new(oracle, catalog.earlier_findings()),
            catalog,
            done: Vec::new(),
            flooded: BTreeSet::new(),
        }
    }

    /// Gives the number of inputs that it held.
    pub(super) fn add_spool(&mut self, spool: &Spool) -> Result<usize> {
        let mut entries = Vec::new();
        for path in files::entries(&spool.0)? {
            if let Some(parser) = Spool::read_flood_mark(&path) {
                self.flooded.insert(parser);
                self.done.push(path);
            } else {
                entries.extend(Spool::read(&path)?.map(|entry| (entry, path)));
            }
        }
        // Short inputs minimize fastest, and the longer ones then show nothing new.
        entries.sort_by_key(|(entry, _)| entry.case().len());
        let count = entries.len();
        let mut bar = ProgressBar::new(count as u64);
        for (done, (entry, path)) in entries.into_iter().enumerate() {
            bar.update(
                done as u64,
                format!("{done}/{count} catalogued  {} findings", self.triage.found().len()),
            );
            if self.add(&entry, &path) {
                self.done.push(path);
            }
        }
        Ok(count)
    }

    /// Says whether the entry is accounted for. A crash that does not repeat is left for a person.
    pub(super) fn add(&mut self, entry: &spool::Entry, path: &std::path::Path) -> bool {
        match entry {
            spool::Entry::Input(case) => drop(self.triage.add(case)),
            spool::Entry::DebugPanic(case, panic) => {
                add_debug_panic(&mut self.triage, &panic.parser, &panic.message, case)
            }
            spool::Entry::Artifact(case) => {
                if self.triage.add(case).0.readings.all().iter().all(|reading| reading.crash.is_none()) {
                    remark(format_args!(
                        "warning: libFuzzer stopped on {}, but no parser crashes on it here. It may need a sanitizer, or a busier machine.",
                        path.display()
                    ));
                    return false;
                }
            }
        }
        true
    }

    /// Writes the findings, then prints them.
    pub(super) fn finish(&mut self) -> Result<Exit> {
        let found = self.triage.found();
        for finding in found.values() {
            self.catalog.add(finding)?;
        }
        for parser in &self.flooded {
            flood_marks::set(&self.catalog.folder, parser, true)?;
            remark(format_args!("warning: {}", report::flood_note(parser)));
        }
        session::check(self.oracle)?;
        // A finding whose file is unreadable was not saved, so its input stays.
        if self.catalog.unreadable.is_empty() {
            // Another triage may have been quicker.
            self.done.iter().for_each(|path| drop(fs::remove_file(path)));
        }
        let stored =
            found.values().map(|seen| self.catalog.get(&seen.id).map_or(seen, |record| &record.finding));
        let entries: Vec<Entry<'_>> = stored.map(|finding| Entry::seen(&self.catalog, finding)).collect();
        print(&list::render(&entries, Detail::Grouped, terminal_width()))?;
        let is_new = entries.iter().any(Entry::is_new);
        if !entries.is_empty() {
            let accept =
                if is_new { " `urldiff accept ID --reason TEXT` adds it to the baseline." } else { "" };
            remark(format_args!("`urldiff show ID` explains one.{accept}"));
        }
        Ok(Exit::found_if(is_new))
    }
}
