//! Reads and writes the findings of one folder, one file each, and says which of them are new.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::baseline::{ACCEPTED_FAULTS, BUILT_IN};
use super::earlier_ids::earlier_id;
use super::record::{Acceptance, History, Record};
use crate::model::Folder;
use crate::model::files::{self, Durability};
use crate::model::{Op, named_enum};
use crate::triage::{Finding, Verdict};

named_enum! {
    /// Whether a finding needs a look.
    pub(crate) enum Status("status") {
        /// Not in the baseline, worse than what was accepted, or back after a fix.
        New = "new",
        /// In the baseline.
        Accepted = "accepted",
        /// It no longer occurs.
        Fixed = "fixed",
    }
}

/// Room for every text of a finding at the greatest length, with each byte as a JSON escape.
const LARGEST_FILE: usize = 64 << 20;

pub(crate) struct Catalog {
    pub folder: Folder,
    records: BTreeMap<String, Record>,
    /// The ids of each fault.
    faults: BTreeMap<String, BTreeSet<String>>,
    /// Files that could not be read, and why. They are never written.
    pub unreadable: BTreeMap<PathBuf, String>,
}

impl Catalog {
    pub(crate) fn open(folder: &Folder) -> io::Result<Self> {
        let mut catalog = Self {
            folder: folder.clone(),
            records: BTreeMap::new(),
            faults: BTreeMap::new(),
            unreadable: BTreeMap::new(),
        };
        // Every id has dots in it, which tells a finding from a rendered report.
        let is_record = |path: &&PathBuf| {
            path.extension().is_some_and(|end| end == "json") && path.with_extension("").extension().is_some()
        };
        for path in files::entries(&folder.reports())?.iter().filter(is_record) {
            catalog.load(path);
        }
        Ok(catalog)
    }

    fn load(&mut self, path: &Path) {
        let record = match files::read_regular(path, LARGEST_FILE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            bytes => bytes.map_err(|error| error.to_string()).and_then(|bytes| Record::parse(&bytes)),
        };
        match record {
            Ok(record) if self.path(&record.finding.id) == path => self.insert(record),
            Ok(record) => drop(
                self.unreadable
                    .insert(path.into(), format!("it holds another finding, {}", record.finding.id)),
            ),
            Err(problem) => drop(self.unreadable.insert(path.into(), problem)),
        }
    }

    fn insert(&mut self, record: Record) {
        // A finding can cease to be a variant, or become one.
        if record.finding.is_unexplained() {
            self.faults.values_mut().for_each(|ids| _ = ids.remove(&record.finding.id));
        }
        self.faults.entry(record.finding.fault()).or_default().insert(record.finding.id.clone());
        self.records.insert(record.finding.id.clone(), record);
    }

    pub(crate) fn of_fault(&self, fault: &str) -> impl Iterator<Item = &Record> + use<'_> {
        self.faults.get(fault).into_iter().flatten().filter_map(|id| self.records.get(id))
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.reports().join(format!("{id}.json"))
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values()
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Record> {
        self.records.get(id)
    }

    pub(crate) fn is_unreadable(&self, id: &str) -> bool {
        self.unreadable.contains_key(&self.path(id))
    }

    /// The findings of this folder, and those of the built-in baseline that it lacks.
    pub(crate) fn earlier_findings(&self) -> BTreeMap<String, Finding> {
        BUILT_IN
            .iter()
            .rev()
            .flatten()
            .chain(&self.records)
            .map(|(id, record)| (id.clone(), record.finding.clone()))
            .collect()
    }

    /// The acceptances that bear on a finding: those of its id and of an id that it once had, and then those of the other
    /// findings of its fault. One that has been fixed vouches for no other.
    fn acceptances(&self, finding: &Finding) -> Vec<&Acceptance> {
        let (mut all, fault) = (Vec::new(), finding.fault());
        for catalog in [&self.records].into_iter().chain(BUILT_IN.iter()) {
            all.extend(catalog.get(&finding.id).and_then(|record| record.accepted.as_ref()));
        }
        let earlier = earlier_id(finding).and_then(|id| self.records.get(&id));
        let others =
            earlier.into_iter().chain(self.of_fault(&fault)).filter(|record| record.history.is_none());
        all.extend(others.filter_map(|record| record.accepted.as_ref()));
        all.extend(ACCEPTED_FAULTS.get(&fault).copied());
        all
    }

    /// The acceptance that covers the finding, or else one that it has outgrown.
    pub(crate) fn acceptance(&self, finding: &Finding) -> Option<&Acceptance> {
        let all = self.acceptances(finding);
        all.iter().find(|acceptance| acceptance.severity >= finding.severity).or(all.first()).copied()
    }

    /// The status of a finding that was just seen. Had a changed answer been accepted, it would not have been seen.
    pub(crate) fn status_of_seen(&self, finding: &Finding) -> Status {
        if finding.verdict == Verdict::Changed { Status::New } else { self.status_unless_fixed(finding) }
    }

    pub(crate) fn status(&self, record: &Record) -> Status {
        if record.history == Some(History::Fixed) {
            Status::Fixed
        } else {
            self.status_unless_fixed(&record.finding)
        }
    }

    fn status_unless_fixed(&self, finding: &Finding) -> Status {
        let was_fixed = self.get(&finding.id).is_some_and(|record| record.history.is_some());
        let is_covered =
            self.acceptance(finding).is_some_and(|acceptance| acceptance.severity >= finding.severity);
        if is_covered && !was_fixed { Status::Accepted } else { Status::New }
    }

    pub(crate) fn add(&mut self, finding: &Finding) -> io::Result<()> {
        self.update(&finding.id, |record| {
            let mut record = record.unwrap_or_else(|| Record::new(finding.clone()));
            record.absorb(finding.clone());
            Some(record)
        })
    }

    /// Takes in a record of another catalog.
    pub(crate) fn join(&mut self, other: &Record) -> io::Result<()> {
        let mut other = other.clone();
        other.finding = self.placed(&other.finding);
        self.update(&other.finding.id, |record| {
            Some(record.map_or_else(|| other.clone(), |ours| ours.join(other.clone())))
        })
    }

    pub(crate) fn accept(&mut self, id: &str, reason: &str) -> io::Result<()> {
        self.update(id, |record| {
            let mut record = record?;
            record.accepted =
                Some(Acceptance { severity: record.finding.severity, reason: reason.to_owned() });
            record.history = record.history.filter(|&history| history == History::Fixed);
            Some(record)
        })
    }

    pub(crate) fn mark_fixed(&mut self, id: &str) -> io::Result<()> {
        self.update(id, |record| {
            let mut record = record?;
            record.history = Some(History::Fixed);
            Some(record)
        })
    }

    /// Reads, changes and writes one record under a lock, so that two runs lose nothing of each other's.
    fn update(&mut self, id: &str, change: impl FnOnce(Option<Record>) -> Option<Record>) -> io::Result<()> {
        let _lock = self.folder.lock()?;
        let path = self.path(id);
        self.records.remove(id);
        self.load(&path);
        let before = self.records.get(id).cloned();
        if self.unreadable.contains_key(&path) {
            return Ok(());
        }
        let Some(record) = change(before.clone()) else { return Ok(()) };
        if before.as_ref() != Some(&record) {
            files::create_folder(&self.folder.reports())?;
            files::write_whole(&path, record.to_document().as_bytes(), Durability::Synced)?;
        }
        self.write_witness(&record.finding)?;
        self.insert(record);
        Ok(())
    }

    /// Removes what a run that was killed had begun to write. Whoever writes holds the lock, so it is nobody's now.
    pub(crate) fn remove_leftovers(&self) -> io::Result<()> {
        let _lock = self.folder.lock()?;
        let witnesses = Op::ALL.iter().map(|&op| self.folder.witnesses(op));
        witnesses
            .chain([self.folder.reports(), self.folder.answers()])
            .for_each(|folder| files::remove_half_written(&folder));
        Ok(())
    }

    /// The raw witness is a copy for other tools, and is written again if it is lost.
    fn write_witness(&self, finding: &Finding) -> io::Result<()> {
        let folder = self.folder.witnesses(finding.op);
        let (path, bytes) = (folder.join(&finding.id), finding.witness.to_case(finding.op).to_fuzz_input());
        if fs::read(&path).is_ok_and(|stored| stored == bytes) {
            return Ok(());
        }
        files::create_folder(&folder)?;
        files::write_whole(&path, &bytes, Durability::Cached)
    }
}
