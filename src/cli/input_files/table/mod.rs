//! CSV and TSV, as people and spreadsheets save them.

mod layout;
mod rows;

use std::collections::VecDeque;

use layout::Layout;
pub(super) use layout::is_table;
use rows::{Row, Splitter};

use super::column::Holds;
use super::gzip_and_encoding::NOT_UTF8;
use super::lines::{self, LONGEST, Lines};
use super::{Content, Halt, Outlet, Position, column};

/// A row that runs over more lines is taken for a quote that is not closed.
const MOST_LINES: usize = 10_000;

pub(super) fn read(
    mut lines: Lines,
    start: &[u8],
    asked: Option<&str>,
    outlet: &mut Outlet<'_>,
) -> Result<(), Halt> {
    let Some(layout) = Layout::of(&lines::of_start(start), asked) else { return Ok(()) };
    let (column, note) = column::choose(&layout.columns, asked).map_err(Halt::Problem)?;
    note.map_or(Ok(()), |note| outlet.send(Position::Whole, Content::Note(note)))?;
    let holds = Holds::of(&layout.columns, column);
    outlet.tell(&format!("a table, the column {}", holds.describe(&layout.columns, column)))?;
    let (mut splitter, mut held, mut again) = (Splitter::new(layout.separator), Vec::new(), VecDeque::new());
    loop {
        let mut read = || Ok::<_, Halt>(lines.next()?.map(|(number, line)| (number, line.map(Vec::from))));
        let next = again.pop_front().map_or_else(&mut read, |line| Ok(Some(line)))?;
        let has_room = |line: &Vec<u8>| splitter.held() + line.len() <= LONGEST && held.len() < MOST_LINES;
        let (first, content) = match next {
            Some((number, _)) if number <= layout.lines_above_data => continue,
            // With one column there is nothing to separate, so a comma needs no quotes.
            Some((number, Ok(line)))
                if layout.columns.len() == 1 && held.is_empty() && !line.starts_with(b"\"") =>
            {
                (number, cell(vec![line.trim_ascii().to_vec()], column, holds, &layout))
            }
            Some((number, Ok(line))) if has_room(&line) => {
                let row = splitter.feed(&line);
                held.push((number, Ok(line)));
                if splitter.is_in_quotes() {
                    continue;
                }
                (std::mem::take(&mut held)[0].0, row.and_then(|row| cell(row, column, holds, &layout)))
            }
            None if held.is_empty() => return Ok(()),
            Some((number, Err(problem))) if held.is_empty() => (number, Some(Content::Bad(problem))),
            // The lines that the quote has swallowed are read again.
            _ => {
                splitter = Splitter::new(layout.separator);
                again = held.drain(1..).chain(next).chain(again).collect();
                (held.remove(0).0, Some(Content::Bad("a quote is not closed".to_owned())))
            }
        };
        content.map_or(Ok(()), |content| outlet.send(Position::Line(first), content))?;
    }
}

/// `None` for a blank row, and for the header again, as when files were joined.
fn cell(mut row: Row, column: usize, holds: Holds, layout: &Layout) -> Option<Content> {
    let (width, expected) = (rows::width(&row), layout.columns.len());
    if width == 0 || layout.header.as_ref() == Some(&row) {
        return None;
    }
    Some(match row.get_mut(column).map(std::mem::take) {
        _ if width > expected => Content::Bad(format!(
            "the row has {width} cells, and the table {expected}; is a separator not quoted?"
        )),
        None => Content::Bad(format!("the row ends before column {}", column + 1)),
        Some(text) if text.contains(&b'\n') => {
            Content::Bad("the cell runs over several lines; is a quote not closed?".to_owned())
        }
        Some(text) if text.is_empty() => Content::Nothing,
        Some(text) if str::from_utf8(&text).is_err() => Content::Bad(NOT_UTF8.to_owned()),
        Some(text) => holds.content(
            text,
            holds.query_beside(&layout.columns).and_then(|place| row.get(place)).map(Vec::as_slice),
        ),
    })
}
