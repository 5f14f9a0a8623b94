//! CSV and TSV, as people and spreadsheets save them.

mod layout;
mod rows;

use layout::Layout;
pub(super) use layout::has_header;
use rows::{Row, Splitter};

use super::lines::{self, LONGEST, Lines};
use super::{Content, Halt, Outlet, Position, column};

pub(super) fn read(
    mut lines: Lines,
    start: &[u8],
    asked: Option<&str>,
    outlet: &mut Outlet<'_>,
) -> Result<(), Halt> {
    let Some(layout) = Layout::of(&lines::of_start(start), asked) else { return Ok(()) };
    let (column, note) = column::choose(&layout.columns, asked).map_err(Halt::Problem)?;
    note.map_or(Ok(()), |note| outlet.send(Position::Whole, Content::Note(note)))?;
    let (mut splitter, mut first) = (Splitter::new(layout.separator), 0);
    while let Some((number, line)) = lines.next()? {
        if number <= layout.lines_above_data {
            continue;
        }
        first = if splitter.is_in_quotes() { first } else { number };
        let content = match line {
            // With one column there is nothing to separate, so a comma needs no quotes.
            Ok(line) if layout.columns.len() == 1 && !splitter.is_in_quotes() && !line.starts_with(b"\"") => {
                cell(vec![line.trim_ascii().to_vec()], column, &layout)
            }
            Ok(line) if splitter.held() + line.len() <= LONGEST => {
                splitter.feed(line).and_then(|row| cell(row, column, &layout))
            }
            _ => {
                splitter = Splitter::new(layout.separator);
                Some(Content::Bad(format!("a row may have at most {LONGEST} bytes; is a quote not closed?")))
            }
        };
        content.map_or(Ok(()), |content| outlet.send(Position::Line(first), content))?;
    }
    match splitter.is_in_quotes() {
        true => outlet
            .send(Position::Line(first), Content::Bad("a quote is not closed, so the rest is unread".into())),
        false => Ok(()),
    }
}

/// `None` for a blank row, and for the header again, as when files were joined.
fn cell(mut row: Row, column: usize, layout: &Layout) -> Option<Content> {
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
        Some(text) => Content::text(text),
    })
}
