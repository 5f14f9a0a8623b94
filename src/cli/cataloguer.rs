//! From spools to the catalog, and the table that ends a run.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::fail_on::FailOn;
use super::output::{print, remark, terminal_width};
use super::progress_bar::ProgressBar;
use super::recorded_answers::Answers;
use super::{completeness, renamed_findings, session};
use crate::catalog::{Catalog, flood_marks};
use crate::model::{Case, files, safe_text};
use crate::oracle::Oracle;
use crate::report::list;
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

    /// Gives the number of inputs that it held. Each of the `helpers` takes a share of them, in a thread of its own.
    pub(super) fn add_spool(&mut self, spool: &Spool, helpers: Vec<Oracle>) -> Result<usize> {
        let (mut entries, mut absent, done_before) = (Vec::new(), Vec::new(), self.done.len());
        for path in files::entries(&spool.0)? {
            if let Some(parser) = Spool::read_flood_mark(&path) {
                self.flooded.insert(parser);
                self.done.push(path);
            } else if let Some((op, name)) = Spool::read_subject_mark(&path) {
                if self.oracle.parsers_of(op).all(|(_, parser)| parser.name() != name) {
                    absent.push((op, name));
                }
                self.done.push(path);
            } else {
                entries.extend(Spool::read(&path)?.map(|entry| (entry, path)));
            }
        }
        // Short inputs minimize fastest, and the longer ones then show nothing new.
        entries.sort_by_key(|(entry, _)| entry.case().len());
        absent.retain(|(op, _)| entries.iter().any(|(entry, _)| entry.case().op == *op));
        let count = entries.len();
        self.add_all(entries, helpers)?;
        for (_, name) in absent {
            self.done.truncate(done_before);
            completeness::gap(format_args!(
                "the inputs in {} were kept for {}, which does not take part as it did. They stay; name it with --worker or --parsers",
                spool.0.display(),
                safe_text::prose(&name)
            ));
        }
        Ok(count)
    }

    fn add_all(&mut self, entries: Vec<(spool::Entry, PathBuf)>, helpers: Vec<Oracle>) -> Result<()> {
        let (mut own, mut shares) = (Vec::new(), vec![Vec::new(); helpers.len()]);
        for (place, (entry, path)) in entries.into_iter().enumerate() {
            match (entry, shares.get_mut(place % (helpers.len() + 1))) {
                (spool::Entry::Input(case), Some(share)) => {
                    share.push(case);
                    self.done.push(path);
                }
                (entry, _) => own.push((entry, path)),
            }
        }
        std::thread::scope(|scope| {
            let start = |(oracle, share): (Oracle, Vec<Case>)| {
                let earlier = self.catalog.earlier_findings();
                scope.spawn(move || {
                    let mut triage = Triage::new(&oracle, earlier);
                    share.iter().for_each(|case| drop(triage.add(case)));
                    session::ensure_answering(&oracle).map(|()| triage.found().clone())
                })
            };
            let threads: Vec<_> = helpers.into_iter().zip(shares).map(start).collect();
            let mut bar = ProgressBar::new(own.len() as u64);
            for (done, (entry, path)) in own.iter().enumerate() {
                bar.update(
                    done as u64,
                    format!("{}% catalogued  {} findings", 100 * done / own.len(), self.triage.found().len()),
                );
                if self.add(entry, path) {
                    self.done.push(path.clone());
                }
            }
            for thread in threads {
                self.triage.absorb(thread.join().expect("a triage does not panic")?);
            }
            Ok(())
        })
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
                    let text =
                        format!("libFuzzer stopped on {}, but no parser crashes on it here", path.display());
                    if path.file_name().is_some_and(|name| name.to_string_lossy().contains("timeout-")) {
                        remark(format_args!("warning: {text}. The machine may have been busy."));
                    } else {
                        completeness::gap(format_args!("{text}. It may need a sanitizer"));
                    }
                    return false;
                }
            }
        }
        true
    }

    /// Writes the findings, then prints them.
    pub(super) fn finish(&mut self, answers: &Answers, fail_on: FailOn) -> Result<Exit> {
        let is_first_run = self.catalog.records().next().is_none();
        self.triage.settle();
        let found = self.triage.found();
        for finding in found.values() {
            self.catalog.add(finding)?;
        }
        answers.save(&mut self.catalog)?;
        answers.note_fixes();
        renamed_findings::keep_accepted(self.oracle, &mut self.catalog, found.values())?;
        for parser in &self.flooded {
            flood_marks::set(&self.catalog.folder, parser, true)?;
            completeness::gap(report::flood_note(parser));
        }
        session::ensure_answering(self.oracle)?;
        // A finding whose file is unreadable was not saved, so its input stays. So do inputs that a parser did not read.
        if self.catalog.unreadable.is_empty() && !completeness::has_mute_parser() {
            // Another triage may have been quicker.
            self.done.iter().for_each(|path| drop(fs::remove_file(path)));
        }
        let seen = found.values().chain(answers.changed());
        let stored = seen.map(|seen| self.catalog.get(&seen.id).map_or(seen, |record| &record.finding));
        let entries: Vec<Entry<'_>> = stored.map(|finding| Entry::seen(&self.catalog, finding)).collect();
        print(&list::end_of_run(&entries, is_first_run, terminal_width()))?;
        Ok(fail_on.exit(&entries))
    }
}
