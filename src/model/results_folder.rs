//! The places inside a results folder.

use std::path::PathBuf;
use std::{fs, io};

use super::Op;
use super::files::{Durability, create_folder, naming, write_whole};

/// The folder that `--dir` names.
#[derive(Clone, Debug)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    pub(crate) fn reports(&self) -> PathBuf {
        self.0.join("reports")
    }

    /// Holds the recorded answers, in one file for each parser.
    pub(crate) fn answers(&self) -> PathBuf {
        self.reports().join("answers")
    }

    pub(crate) fn witnesses(&self, op: Op) -> PathBuf {
        self.0.join("corpus/findings").join(op.name())
    }

    /// All that git should not see.
    pub(crate) fn work(&self) -> PathBuf {
        self.0.join("corpus/work")
    }

    pub(crate) fn working_corpus(&self, op: Op) -> PathBuf {
        self.work().join(op.name())
    }

    /// Holds one spool for each run.
    pub(crate) fn spools(&self) -> PathBuf {
        self.work().join("spool")
    }

    /// Holds a file for each parser that flooded its last search.
    pub(crate) fn flood_marks(&self) -> PathBuf {
        self.work().join("capped")
    }

    /// What the last search reached inside its subjects.
    pub(crate) fn coverage(&self) -> PathBuf {
        self.work().join("coverage.json")
    }

    /// Holds a file for each cargo-fuzz target that has run, with the name of its operation.
    pub(crate) fn fuzz_targets(&self) -> PathBuf {
        self.work().join("targets")
    }

    /// Keeps other runs from writing to the catalog while the file is open.
    pub(crate) fn lock(&self) -> io::Result<fs::File> {
        self.create_work()?;
        let path = self.work().join("lock");
        let file = fs::File::create(&path).map_err(|error| naming("write", &path, &error))?;
        file.lock().map(|()| file)
    }

    pub(crate) fn create_work(&self) -> io::Result<()> {
        create_folder(&self.spools())?;
        let ignore = self.work().join(".gitignore");
        if ignore.exists() { Ok(()) } else { write_whole(&ignore, b"*\n", Durability::Cached) }
    }
}
