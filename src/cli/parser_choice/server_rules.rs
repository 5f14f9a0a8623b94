//! Reads the file of `--rules`: the user's own rules for a server.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;

use crate::cli::exit::bad_input;
use crate::parsers::servers::ServerKind;

/// They are handed on as one argument of a command.
const LONGEST_RULES: u64 = 32 << 10;

pub(super) fn read(kind: ServerKind, path: &Path) -> Result<String> {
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
    kind.vetted(&text).map_err(|problem| refuse(&problem))?;
    Ok(text)
}
