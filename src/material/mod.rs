//! The user's own material as a stream of inputs: lists, tables, JSON, access logs and corpus folders.
//!
//! It may hold secrets, so no message here quotes more than the names of columns.

mod access_log;
mod column;
mod format;
mod json;
mod lines;
mod source;
mod table;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

pub(crate) use format::Format;
use lines::Lines;

use crate::files;
use crate::model::{Case, Op};

#[derive(Default)]
pub(crate) struct Options {
    pub format: Option<Format>,
    pub column: Option<String>,
}

/// Where an input stands, such as `urls.txt:12`.
#[derive(Clone)]
pub(crate) struct Place {
    file: Rc<str>,
    position: Position,
}

#[derive(Clone, Copy)]
enum Position {
    Whole,
    Line(usize),
    Entry(usize),
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.position {
            Position::Whole => f.write_str(&self.file),
            Position::Line(number) => write!(f, "{}:{number}", self.file),
            Position::Entry(number) => write!(f, "{}, entry {number}", self.file),
        }
    }
}

#[derive(Default)]
pub(crate) struct Input {
    pub text: Vec<u8>,
    pub base: Option<Vec<u8>>,
    /// The operation that the material itself suggests.
    pub op: Option<Op>,
    /// Whether it is a whole file, and so in the fuzzer's format.
    pub is_file: bool,
}

pub(crate) enum Content {
    Input(Input),
    /// A sound record that has no input, such as a row with an empty cell.
    Nothing,
    /// Why it cannot be read.
    Bad(String),
    /// A choice that was made for the user.
    Note(String),
}

impl Content {
    fn text(text: Vec<u8>) -> Self {
        Self::Input(Input { text, ..Input::default() })
    }
}

/// Takes each piece, and says whether to go on.
pub(crate) type Take<'a> = &'a mut dyn FnMut(Place, Content) -> bool;

/// Why a file was not read to its end.
enum Halt {
    Stopped,
    Problem(String),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Problem(format!("cannot read it: {error}"))
    }
}

/// One file's way to the taker.
struct Outlet<'a> {
    file: Rc<str>,
    take: Take<'a>,
}

impl Outlet<'_> {
    fn send(&mut self, position: Position, content: Content) -> Result<(), Halt> {
        let goes_on = (self.take)(Place { file: self.file.clone(), position }, content);
        if goes_on { Ok(()) } else { Err(Halt::Stopped) }
    }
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
        let is_log = || open(path).is_ok_and(|file| format::is_log(&source::peek(file, source::START).0));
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
    let (start, text) = source::decode(open(path)?);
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
