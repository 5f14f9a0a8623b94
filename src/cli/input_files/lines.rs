//! Numbered lines of a bounded length, whatever ends them.

use std::io::{BufRead, BufReader, Read};

use super::gzip_and_encoding::{START, Text};
use super::{Content, Halt, Outlet, Position};

/// Room for an input and a base of the greatest length, with every byte as a JSON escape.
pub(super) const LONGEST: usize = 16 << 20;

pub(super) struct Lines {
    text: BufReader<Text>,
    end: u8,
    line: Vec<u8>,
    number: usize,
}

/// A line, or why it is refused.
pub(super) type Line<'a> = Result<&'a [u8], String>;

impl Lines {
    pub(super) fn new(text: Text, start: &[u8]) -> Self {
        Self { text: BufReader::with_capacity(START, text), end: end(start), line: Vec::new(), number: 0 }
    }

    pub(super) fn next(&mut self) -> Result<Option<(usize, Line<'_>)>, Halt> {
        self.line.clear();
        if self.text.by_ref().take(LONGEST as u64 + 1).read_until(self.end, &mut self.line)? == 0 {
            return Ok(None);
        }
        self.number += 1;
        if self.line.pop_if(|last| *last == self.end).is_none() && self.line.len() > LONGEST {
            self.text.skip_until(self.end)?;
            return Ok(Some((self.number, Err(format!("a line may have at most {LONGEST} bytes")))));
        }
        self.line.pop_if(|last| *last == b'\r');
        Ok(Some((self.number, Ok(&self.line))))
    }

    /// For a format with one record a line. Blank lines are passed over.
    pub(super) fn each(
        mut self,
        outlet: &mut Outlet<'_>,
        read: impl Fn(&[u8]) -> Content,
    ) -> Result<(), Halt> {
        while let Some((number, line)) = self.next()? {
            if !line.as_ref().is_ok_and(|line| is_blank(line)) {
                outlet.send(Position::Line(number), line.map_or_else(Content::Bad, &read))?;
            }
        }
        Ok(())
    }
}

pub(super) fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

/// A carriage return ends a line only in a text that has no line feed.
fn end(start: &[u8]) -> u8 {
    if start.contains(&b'\r') && !start.contains(&b'\n') { b'\r' } else { b'\n' }
}

/// The lines at the start of a text, without one that may be cut off.
pub(super) fn of_start(start: &[u8]) -> Vec<&[u8]> {
    let end = end(start);
    let lines = start.split(|&byte| byte == end).map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let mut lines: Vec<&[u8]> = lines.collect();
    if start.len() == START && lines.len() > 1 {
        lines.pop();
    }
    lines.truncate(200);
    lines
}
