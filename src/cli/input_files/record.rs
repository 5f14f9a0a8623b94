//! What the reader of a file hands on: each input, or why there is none, with its place in the file.

use std::io;
use std::rc::Rc;

use crate::model::Op;

/// Where an input stands, such as `urls.txt:12`.
#[derive(Clone)]
pub(crate) struct Place {
    file: Rc<str>,
    position: Position,
}

#[derive(Clone, Copy)]
pub(super) enum Position {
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
    /// The operation that the file itself suggests.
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
    /// The format that the file is read in, and the field that is taken.
    ReadAs(String),
}

impl Content {
    pub(super) fn text(text: Vec<u8>) -> Self {
        Self::Input(Input { text, ..Input::default() })
    }
}

/// Takes each piece, and says whether to go on.
pub(crate) type Take<'a> = &'a mut dyn FnMut(Place, Content) -> bool;

/// Why a file was not read to its end.
pub(super) enum Halt {
    Stopped,
    Problem(String),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Problem(format!("cannot read it: {error}"))
    }
}

/// One file's way to the taker.
pub(super) struct Outlet<'a> {
    pub file: Rc<str>,
    pub take: Take<'a>,
}

impl Outlet<'_> {
    pub(super) fn tell(&mut self, format_and_field: &str) -> Result<(), Halt> {
        self.send(Position::Whole, Content::ReadAs(format_and_field.to_owned()))
    }

    pub(super) fn send(&mut self, position: Position, content: Content) -> Result<(), Halt> {
        let goes_on = (self.take)(Place { file: self.file.clone(), position }, content);
        if goes_on { Ok(()) } else { Err(Halt::Stopped) }
    }
}
