//! Reads the file of `--rules`: the user's own rules for a server.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;

use crate::cli::exit::bad_input;
use crate::cli::output::remark;
use crate::model::safe_text;
use crate::parsers::servers::ServerKind;

/// They are handed on as one argument of a command.
const LONGEST_RULES: u64 = 96 << 10;

const MOST_PATHS: usize = 32;

pub(super) struct Rules {
    file: String,
    pub text: String,
}

pub(super) fn read(path: &Path) -> Result<Rules> {
    let refuse = |problem: &dyn std::fmt::Display| bad_input(format!("{}: {problem}", path.display()));
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LONGEST_RULES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(&error))?;
    if bytes.len() as u64 > LONGEST_RULES {
        return Err(refuse(&format!("rules may have at most {LONGEST_RULES} bytes")));
    }
    // This goes by the byte order mark, if there is one.
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    Ok(Rules { file: path.display().to_string(), text })
}

impl Rules {
    /// Says what is left out or changed, or else all that is refused.
    pub(super) fn vet(&self, kind: ServerKind, site: &str) -> Result<()> {
        let file = &self.file;
        let vetted = kind.vetted(&self.text, site, 0).map_err(|problems| {
            bad_input(
                problems
                    .iter()
                    .map(|problem| safe_text::prose(&format!("{file}: {problem}")))
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        })?;
        let mut dropped: Vec<(String, Vec<String>)> = Vec::new();
        for (line, name) in vetted.dropped {
            match dropped.iter_mut().find(|(known, _)| *known == name) {
                Some((_, lines)) => lines.push(line.to_string()),
                None => dropped.push((name, vec![line.to_string()])),
            }
        }
        let names: Vec<String> =
            dropped.iter().map(|(name, lines)| format!("{name} ({})", lines.join(", "))).collect();
        let left_out = (!names.is_empty()).then(|| {
            format!("These cannot affect routing, and their lines are dropped: {}.", names.join(", "))
        });
        for note in left_out.iter().chain(&vetted.notes) {
            remark(safe_text::prose(&format!("note: {file}: {note}")));
        }
        Ok(())
    }

    pub(super) fn paths(&self, kind: ServerKind, site: &str) -> Vec<String> {
        let mut paths = kind.vetted(&self.text, site, 0).map(|vetted| vetted.paths()).unwrap_or_default();
        paths.truncate(MOST_PATHS);
        paths
    }
}
