//! Opens a file or a folder, and hands it to the reader for its format.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::format::{self, Format};
use super::lines::Lines;
use super::record::{Content, Halt, Input, Outlet, Position, Take};
use super::{access_log, gzip_and_encoding, json, table};
use crate::model::Case;
use crate::model::files;

#[derive(Default)]
pub(crate) struct Options {
    pub format: Option<Format>,
    pub column: Option<String>,
}

/// Streams a file, a folder, or standard input for `-`. Says whether the taker wants more.
pub(crate) fn read(path: &Path, options: &Options, take: Take<'_>) -> bool {
    read_as(path, options.format, options, take)
}

fn read_as(path: &Path, format: Option<Format>, options: &Options, take: Take<'_>) -> bool {
    let file = if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy().into() };
    let mut outlet = Outlet { file, take };
    let result = match format {
        _ if path.is_dir() => read_folder(path, options, &mut outlet),
        Some(Format::Corpus) => read_whole(path, &mut outlet),
        _ => read_records(path, format, options, &mut outlet),
    };
    match result {
        Ok(()) => true,
        Err(Halt::Stopped) => false,
        Err(Halt::Problem(problem)) => outlet.send(Position::Whole, Content::Bad(problem)).is_ok(),
    }
}

fn read_folder(folder: &Path, options: &Options, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    // A link to a folder could lead round in a circle, and a pipe or a device may never end.
    let is_plain = |path: &&std::path::PathBuf| path.is_file() || path.is_dir() && !path.is_symlink();
    for path in files::entries(folder)?.iter().filter(is_plain) {
        let is_log = || {
            open(path)
                .is_ok_and(|file| format::is_log(&gzip_and_encoding::peek(file, gzip_and_encoding::START).0))
        };
        let format = options
            .format
            .or_else(|| (!format::has_telling_name(path) && !is_log()).then_some(Format::Corpus));
        if !read_as(path, format, options, outlet.take) {
            return Err(Halt::Stopped);
        }
    }
    Ok(())
}

fn read_whole(path: &Path, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    let mut text = Vec::new();
    open(path)?.take(Case::MAX_LENGTH as u64 + 1).read_to_end(&mut text)?;
    // Corpus folders are named for their operation.
    let op = path.parent().and_then(|folder| folder.file_name()?.to_str()?.parse().ok());
    outlet.send(Position::Whole, Content::Input(Input { text, op, is_file: true, base: None }))
}

fn read_records(
    path: &Path,
    format: Option<Format>,
    options: &Options,
    outlet: &mut Outlet<'_>,
) -> Result<(), Halt> {
    let (start, text) = gzip_and_encoding::decode(open(path)?);
    let column = options.column.as_deref();
    let format = format.map_or_else(|| format::detect(path, &start, column), Ok).map_err(Halt::Problem)?;
    let lines = |text| Lines::new(text, &start);
    match format {
        Format::Raw | Format::Corpus => lines(text).each(outlet, |line| Content::text(line.to_vec())),
        Format::List => lines(text).each(outlet, |line| Content::text(line.trim_ascii_end().to_vec())),
        Format::Log => lines(text).each(outlet, access_log::target),
        Format::Csv | Format::Tsv => table::read(lines(text), &start, column, outlet),
        Format::Jsonl => json::read_lines(lines(text), column, outlet),
        Format::Json => json::read_array(text, column, outlet),
        Format::Har => json::read_har(text, outlet),
    }
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}
