//! How results and remarks leave the process.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use super::exit::bad_input;
use crate::model::files::{self, Durability};
use crate::model::safe_text;

/// Writes a result. A reader that has seen enough must not turn a finding into a pass.
pub(super) fn print(text: &str) -> io::Result<()> {
    stream(text).or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes a result to the file of `--out`, or else prints it.
pub(super) fn deliver(file: Option<&Path>, text: &str) -> anyhow::Result<()> {
    let Some(path) = file.filter(|path| *path != Path::new("-")) else { return Ok(print(text)?) };
    path.parent().map(files::create_folder).transpose().map_err(bad_input)?;
    // A link or a device, such as /dev/stdout, must not be replaced.
    let written = match path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        true => std::fs::write(path, text).map_err(|error| files::naming("write", path, &error)),
        false => files::write_whole(path, text.as_bytes(), Durability::Cached),
    };
    written.map_err(bad_input)
}

/// For a command that ends when nobody reads on. Colours are dropped where they are not wanted.
pub(super) fn stream(text: &str) -> io::Result<()> {
    let mut output = anstream::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}

/// `None` unless results go to a terminal.
pub(super) fn terminal_width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

/// Writes a remark to standard error.
pub(super) fn remark(text: impl Display) {
    let lines: Vec<String> = text.to_string().lines().map(safe_text::prose).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
