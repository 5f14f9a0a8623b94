//! The seam between search and triage: a folder of raw inputs, each written the moment it is seen.
//!
//! A file's name is its operation, a hyphen and a hash. libFuzzer puts its crash artifacts beside
//! them, under the same prefix.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::novelty::Novelty;
use crate::model::files::{self, Durability};
use crate::model::json::{Bytes, json_line};
use crate::model::{Case, Op, Request};
use crate::oracle::Oracle;

#[derive(Clone)]
pub(crate) struct Spool(pub PathBuf);

/// A panic in a build with debug assertions, which triage may be unable to repeat.
#[derive(Serialize, Deserialize)]
pub(crate) struct DebugPanic {
    pub parser: String,
    pub message: String,
    /// Minimized, in the fuzzer's format.
    pub input: Bytes,
}

pub(crate) enum Entry {
    Input(Case),
    /// libFuzzer stopped on this one.
    Artifact(Case),
    DebugPanic(Case, DebugPanic),
}

impl Entry {
    pub(crate) fn case(&self) -> &Case {
        let (Self::Input(case) | Self::Artifact(case) | Self::DebugPanic(case, _)) = self;
        case
    }
}

const FLOOD_MARK: &str = "capped";
#[cfg(feature = "cli")]
const SUBJECT_MARK: &str = "subject";
const LOCK: &str = ".lock";
const ARTIFACT_KINDS: [&str; 4] = ["crash-", "timeout-", "oom-", "leak-"];

impl Spool {
    /// Keeps an input, and names the parsers of which `novelty` keeps no more differences without a cause.
    pub(crate) fn keep(
        &self,
        op: Op,
        input: &[u8],
        oracle: &Oracle,
        novelty: &mut Novelty,
    ) -> io::Result<()> {
        self.write(op.name(), input, "")?;
        let mut flooded = novelty.newly_flooded.drain(..);
        flooded.try_for_each(|leg| self.write(FLOOD_MARK, oracle.name(leg.judged()).as_bytes(), ""))
    }

    pub(crate) fn keep_debug_panic(&self, op: Op, panic: &DebugPanic) -> io::Result<()> {
        self.write(op.name(), json_line(panic).as_bytes(), ".json")
    }

    /// The parser that flooded the search, if the file is such a mark.
    pub(crate) fn read_flood_mark(path: &Path) -> Option<String> {
        if file_name(path).starts_with(FLOOD_MARK) { fs::read_to_string(path).ok() } else { None }
    }

    /// Notes that the inputs of an operation were kept for this parser's sake, so that no triage uses them up without it.
    #[cfg(feature = "cli")]
    pub(crate) fn mark_subject(&self, op: Op, parser: &str) -> io::Result<()> {
        self.write(SUBJECT_MARK, format!("{op} {parser}").as_bytes(), "")
    }

    #[cfg(feature = "cli")]
    pub(crate) fn read_subject_mark(path: &Path) -> Option<(Op, String)> {
        let text = file_name(path).starts_with(SUBJECT_MARK).then(|| fs::read_to_string(path))?.ok()?;
        let (op, parser) = text.split_once(' ')?;
        Some((op.parse().ok()?, parser.to_owned()))
    }

    fn write(&self, kind: &str, bytes: &[u8], extension: &str) -> io::Result<()> {
        let name = format!("{kind}-{:016x}{extension}", rustc_hash::FxBuildHasher.hash_one(bytes));
        files::create_folder(&self.0)?;
        files::write_whole(&self.0.join(name), bytes, Durability::Cached)
    }

    /// Keeps other triages off the spool while the file is open. `None` if a run has it already.
    pub(crate) fn claim(&self) -> io::Result<Option<fs::File>> {
        let path = self.0.join(LOCK);
        let file = fs::File::create(&path).map_err(|error| files::naming("write", &path, &error))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(error),
        }
    }

    /// Removes the folder, unless an entry is left in it.
    pub(crate) fn remove_if_empty(&self) {
        if files::entries(&self.0).is_ok_and(|entries| entries.is_empty()) {
            let _ = fs::remove_dir_all(&self.0);
        }
    }

    /// For libFuzzer's `-artifact_prefix`.
    pub(crate) fn artifact_prefix(&self, op: Op) -> PathBuf {
        self.0.join(format!("{op}-"))
    }

    /// The inputs on which libFuzzer stopped.
    pub(crate) fn artifacts(&self, op: Op) -> io::Result<Vec<Vec<u8>>> {
        let prefix = format!("{op}-");
        let is_ours = |path: &&PathBuf| file_name(path).strip_prefix(&prefix).is_some_and(is_artifact);
        files::entries(&self.0)?.iter().filter(is_ours).map(fs::read).collect()
    }

    /// The other files are marks.
    pub(crate) fn holds_input(path: &Path) -> bool {
        file_name(path).split_once('-').is_some_and(|(op, _)| op.parse::<Op>().is_ok())
    }

    /// `None` for a file that is no entry.
    pub(crate) fn read(path: &Path) -> io::Result<Option<Entry>> {
        match file_name(path).split_once('-').map(|(op, rest)| (op.parse(), rest)) {
            Some((Ok(op), rest)) => read_entry(op, rest, path).map(Some),
            _ => Ok(None),
        }
    }

    /// Reads a file that `cargo fuzz run` left in `fuzz/artifacts`.
    pub(crate) fn read_artifact(op: Op, path: &Path) -> io::Result<Entry> {
        read_entry(op, file_name(path), path)
    }
}

fn read_entry(op: Op, name: &str, path: &Path) -> io::Result<Entry> {
    let bytes = fs::read(path).map_err(|error| files::naming("read", path, &error))?;
    let case =
        |bytes: &[u8]| Request::from_fuzz_input(op, &bytes[..bytes.len().min(Case::MAX_LENGTH)]).to_case();
    Ok(match name.ends_with(".json").then(|| serde_json::from_slice::<DebugPanic>(&bytes)) {
        Some(Ok(panic)) => Entry::DebugPanic(case(&panic.input.0), panic),
        _ if is_artifact(name) => Entry::Artifact(case(&bytes)),
        _ => Entry::Input(case(&bytes)),
    })
}

fn is_artifact(name: &str) -> bool {
    ARTIFACT_KINDS.iter().any(|kind| name.starts_with(kind))
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
