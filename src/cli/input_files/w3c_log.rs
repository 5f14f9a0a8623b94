//! The W3C extended log format of CloudFront and IIS. A line `#Fields:` names the columns of those below it.

use super::lines::{self, Lines};
use super::{Content, Halt, Outlet, Position, request_line};

const FIELDS: &[u8] = b"#Fields:";

pub(super) fn is_one(first_lines: &[&[u8]]) -> bool {
    first_lines.iter().take(20).any(|line| line.starts_with(FIELDS))
}

struct Columns {
    count: usize,
    path: usize,
    query: Option<usize>,
}

pub(super) fn read(mut lines: Lines, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    let mut columns = None;
    while let Some((number, line)) = lines.next()? {
        let content = match (line, &columns) {
            (Err(problem), _) => Content::Bad(problem),
            (Ok(line), _) if line.starts_with(FIELDS) => {
                let (named, read) = Columns::named(&line[FIELDS.len()..])?;
                columns = Some(named);
                outlet.tell(&format!("a W3C extended log, {read}"))?;
                continue;
            }
            (Ok(line), _) if line.starts_with(b"#") || lines::is_blank(line) => continue,
            (Ok(line), Some(columns)) => columns.target(line),
            (Ok(_), None) => Content::Bad("no line with #Fields: comes before it".to_owned()),
        };
        outlet.send(Position::Line(number), content)?;
    }
    Ok(())
}

impl Columns {
    /// And which of them are read.
    fn named(names: &[u8]) -> Result<(Self, &'static str), Halt> {
        let names = String::from_utf8_lossy(names).to_lowercase();
        let place = |name| names.split_whitespace().position(|other| other == name);
        let (path, query, read) = match (place("cs-uri"), place("cs-uri-stem"), place("cs-uri-query")) {
            (Some(whole), ..) => (whole, None, "the field cs-uri"),
            (_, Some(path), query @ Some(_)) => (path, query, "the fields cs-uri-stem and cs-uri-query"),
            (_, Some(path), None) => (path, None, "the field cs-uri-stem"),
            _ => return Err(Halt::Problem("its #Fields: have neither cs-uri-stem nor cs-uri".to_owned())),
        };
        Ok((Self { count: names.split_whitespace().count(), path, query }, read))
    }

    fn target(&self, line: &[u8]) -> Content {
        let separator = if line.contains(&b'\t') { b'\t' } else { b' ' };
        let cells: Vec<&[u8]> = line.trim_ascii_end().split(|&byte| byte == separator).collect();
        if cells.len() != self.count {
            return Content::Bad(format!("it has {} fields, and #Fields: names {}", cells.len(), self.count));
        }
        match (cells[self.path], self.query.map(|place| cells[place])) {
            (b"-", _) => Content::Nothing,
            (path, None | Some(b"-")) => request_line::input(path),
            (path, Some(query)) => request_line::input(&[path, b"?", query].concat()),
        }
    }
}
