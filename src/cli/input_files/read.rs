//! Opens a file or a folder, and hands it to the reader for its format.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::format::{self, Format};
use super::lines::{self, Lines};
use super::record::{Content, Halt, Input, Outlet, Position, Take};
use super::{access_log, gzip_and_encoding, json, quoted_request, sitemap, table, w3c_log};
use crate::model::{Case, Op, files};

#[derive(Default)]
pub(crate) struct Options {
    pub format: Option<Format>,
    pub column: Option<String>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    /// The inputs are references or queries, and so need not look like URLs.
    pub takes_any_word: bool,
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
    for path in &files::entries(folder)? {
        // A link to a folder could lead round in a circle, and a pipe or a device may never end.
        if !(path.is_file() || path.is_dir() && !path.is_symlink()) {
            let problem = "it is no plain file or folder; to read it, name it by itself";
            Outlet { file: path.to_string_lossy().into(), take: outlet.take }
                .send(Position::Whole, Content::Bad(problem.to_owned()))?;
            continue;
        }
        let is_one_input = || {
            let start = open(path).map(|file| gzip_and_encoding::peek(file, gzip_and_encoding::START).0);
            op_of_folder(path).is_some() && path.extension().is_none()
                || format::is_one_input(path, &start.unwrap_or_default())
        };
        let format = options.format.or_else(|| is_one_input().then_some(Format::Corpus));
        if !read_as(path, format, options, outlet.take) {
            return Err(Halt::Stopped);
        }
    }
    Ok(())
}

fn read_whole(path: &Path, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    let mut text = Vec::new();
    open(path)?.take(Case::MAX_LENGTH as u64 + 1).read_to_end(&mut text)?;
    outlet.tell("a corpus, each file as one input")?;
    outlet.send(
        Position::Whole,
        Content::Input(Input { text, op: op_of_folder(path), is_file: true, base: None }),
    )
}

/// Corpus folders are named for their operation.
fn op_of_folder(file: &Path) -> Option<Op> {
    file.parent()?.file_name()?.to_str()?.parse().ok()
}

fn read_records(
    path: &Path,
    format: Option<Format>,
    options: &Options,
    outlet: &mut Outlet<'_>,
) -> Result<(), Halt> {
    let (start, text) = gzip_and_encoding::decode(open(path)?, options.encoding);
    let column = options.column.as_deref();
    let detect = || format::detect(path, &start, column, options.takes_any_word);
    let format = format.map_or_else(detect, Ok).map_err(Halt::Problem)?;
    let is_path = |line: &&[u8]| line.is_empty() || line.starts_with(b"/") && !line.starts_with(b"//");
    if format == Format::List
        && !options.takes_any_word
        && start.starts_with(b"/")
        && lines::of_start(&start).iter().all(is_path)
    {
        outlet.send(
            Position::Whole,
            Content::Note("these are paths; if they are request targets, give --op target".to_owned()),
        )?;
    }
    let lines = |text| Lines::new(text, &start);
    let mut each_line = |text, read_as, read: fn(&[u8]) -> Content| {
        outlet.tell(read_as)?;
        lines(text).each(outlet, read)
    };
    match format {
        Format::Raw | Format::Corpus => {
            each_line(text, "raw, each line as one input", |line| Content::text(line.to_vec()))
        }
        Format::List => {
            each_line(text, "a list, each line as one input", |line| match str::from_utf8(line) {
                Ok(_) => Content::text(line.trim_ascii_end().to_vec()),
                Err(_) => Content::Bad(format!("{}, or give --format raw", gzip_and_encoding::NOT_UTF8)),
            })
        }
        Format::Log => each_line(text, "an access log, the target of each request", access_log::target),
        Format::Requests => {
            each_line(text, "a log with quoted requests, the target of each", quoted_request::target)
        }
        Format::W3c => w3c_log::read(lines(text), outlet),
        Format::Sitemap => outlet.tell("a sitemap, each loc").and_then(|()| sitemap::read(text, outlet)),
        Format::Csv | Format::Tsv => table::read(lines(text), &start, column, outlet),
        Format::Jsonl => json::read_lines(lines(text), column, outlet),
        Format::Json => json::read_array(text, column, outlet),
        Format::Har => {
            outlet.tell("a HAR file, each request.url").and_then(|()| json::read_har(text, outlet))
        }
    }
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}
