//! One file of the catalog: a finding, and what people decided about it.

use serde::{Deserialize, Serialize};

use crate::model::{Severity, named_enum};
use crate::triage::Finding;

/// Format 2 adds bypasses. Every other finding is still written in format 1, which older releases read.
const FORMAT: u64 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    format: u64,
    #[serde(flatten)]
    pub finding: Finding,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Acceptance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<History>,
}

/// It covers the finding up to the severity that was reviewed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Acceptance {
    pub severity: Severity,
    pub reason: String,
}

named_enum! {
    /// What became of a finding after it was catalogued.
    pub(crate) enum History("history") {
        /// `replay` could not repeat it.
        Fixed = "fixed",
        /// It was fixed, and then seen again.
        Returned = "returned",
    }
}

impl Record {
    pub(super) fn new(finding: Finding) -> Self {
        Self {
            format: if finding.audit.is_some() { FORMAT } else { 1 },
            finding,
            accepted: None,
            history: None,
        }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            format: u64,
        }
        let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let is_conflict_mark = |line: &[u8]| line.starts_with(b"<<<<<<<");
        if let Some(index) = bytes.split(|&byte| byte == b'\n').position(is_conflict_mark) {
            return Err(format!("a merge conflict starts at line {}", index + 1));
        }
        let Header { format } = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        if format > FORMAT {
            return Err(format!(
                "it has format {format}, and this urldiff reads up to {FORMAT}; upgrade urldiff"
            ));
        }
        let record: Self = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        // The id becomes a file name.
        let id = &record.finding.id;
        let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_@+".contains(&byte));
        if !is_plain
            || !id.starts_with(if record.finding.audit.is_some() {
                "audit."
            } else {
                record.finding.op.name()
            })
        {
            return Err(format!("{id:?} is not the id of a finding"));
        }
        Ok(record)
    }

    /// Takes in a new sighting. The worst effect so far stays.
    pub(super) fn absorb(&mut self, mut seen: Finding) {
        // The sentences of a bypass are about its effect, so they stay together.
        if seen.severity <= self.finding.severity && seen.audit.is_none() {
            (seen.severity, seen.effect) = (self.finding.severity, self.finding.effect.clone());
        }
        seen.with_debug_assertions = self.finding.with_debug_assertions.take().or(seen.with_debug_assertions);
        self.finding = seen;
        self.history = self.history.map(|_| History::Returned);
    }
}
