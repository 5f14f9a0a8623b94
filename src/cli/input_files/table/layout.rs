//! Finds a table's separator and its header, below whatever title it has.

use std::cmp::Reverse;

use super::rows::{self, Row, Splitter};
use crate::cli::input_files::column::{self, Column, is_url_without_slashes, looks_like_url};

const SEPARATORS: [u8; 4] = *b",\t;|";

pub(super) struct Layout {
    pub separator: u8,
    pub header: Option<Row>,
    pub lines_above_data: usize,
    pub columns: Vec<Column>,
}

/// The first rows as one separator splits them, each with the number of its last line.
struct Split {
    separator: u8,
    rows: Vec<(usize, Row)>,
}

/// For lines that might be a list.
pub(in crate::cli::input_files) fn is_table(lines: &[&[u8]]) -> bool {
    let has_later_urls = |&separator: &u8| {
        let rows = Split::new(lines, separator).rows;
        let is_record = |(_, row): &&(usize, Row)| has_url(row) && !row[0].contains(&b'/');
        rows.len() > 1 && 2 * rows.iter().filter(is_record).count() >= rows.len()
    };
    has_header(lines) || SEPARATORS.iter().any(has_later_urls)
}

/// One that speaks of URLs, with none above it.
fn has_header(lines: &[&[u8]]) -> bool {
    let above_urls = lines.iter().take(10).take_while(|line| !looks_like_url(line)).count();
    let is_header = |(_, row): &(usize, Row)| match &row[..] {
        [only] => only.eq_ignore_ascii_case(b"url") || only.eq_ignore_ascii_case(b"urls"),
        _ => names_a_column(row, &column::hints_at_urls),
    };
    SEPARATORS.iter().any(|&separator| Split::new(&lines[..above_urls], separator).rows.iter().any(is_header))
}

fn names_a_column(row: &Row, is_name: &dyn Fn(&str) -> bool) -> bool {
    !has_url(row) && row.iter().any(|cell| is_name(&String::from_utf8_lossy(cell)))
}

fn has_url(row: &Row) -> bool {
    row.iter().any(|cell| looks_like_url(cell))
}

impl Layout {
    /// `None` if there is no row.
    pub(super) fn of(lines: &[&[u8]], asked: Option<&str>) -> Option<Self> {
        let is_name = |name: &str| {
            asked.map_or_else(|| column::is_url_name(name), |asked| column::is_named(name, asked))
        };
        let splits = SEPARATORS.map(|separator| Split::new(lines, separator));
        let named = splits.iter().filter_map(|split| Some((split, split.named_header(&is_name)?)));
        let (split, header) = named.min_by_key(|(split, at)| Reverse(split.rows[*at].1.len())).map_or_else(
            || {
                let split = splits.iter().min_by_key(|split| Reverse(split.evenness()))?;
                Some((split, split.unnamed_header()))
            },
            |(split, at)| Some((split, Some(at))),
        )?;
        let (lines_above_data, names) = match header {
            Some(at) => split.rows[at].clone(),
            None => (0, (1..=split.usual_length()?).map(|number| number.to_string().into()).collect()),
        };
        let mut columns: Vec<Column> =
            names.iter().map(|name| Column::new(&String::from_utf8_lossy(name))).collect();
        for (_, row) in split.rows.iter().filter(|(line, _)| *line > lines_above_data) {
            columns.iter_mut().zip(row).for_each(|(column, cell)| column.see(cell));
        }
        Some(Self { separator: split.separator, header: header.map(|_| names), lines_above_data, columns })
    }
}

impl Split {
    fn new(lines: &[&[u8]], separator: u8) -> Self {
        let mut splitter = Splitter::new(separator);
        let rows = (1..).zip(lines).filter_map(|(number, line)| Some((number, splitter.feed(line)?)));
        Self { separator, rows: rows.filter(|(_, row)| rows::width(row) > 0).collect() }
    }

    /// A title may have the name too, but has fewer cells. A cell below the start of the data is no name.
    fn named_header(&self, is_name: &dyn Fn(&str) -> bool) -> Option<usize> {
        let starts_data = |at: &usize| self.rows[*at..].iter().take(3).all(|(_, row)| has_url(row));
        let above = (0..self.rows.len().min(30)).take_while(|at| !starts_data(at));
        let named = above.filter(|&at| names_a_column(&self.rows[at].1, is_name));
        named.min_by_key(|&at| Reverse(self.rows[at].1.iter().filter(|cell| !cell.is_empty()).count()))
    }

    /// The first row that has as many names as most rows have cells, above the first URL.
    fn unnamed_header(&self) -> Option<usize> {
        let length = self.usual_length()?;
        let is_bare_url =
            |cell: &Vec<u8>| cell.iter().any(|byte| b"/?".contains(byte)) && is_url_without_slashes(cell);
        let is_data = |row: &Row| row.len() == length && (has_url(row) || row.iter().any(is_bare_url));
        let above = self.rows.iter().take_while(|(_, row)| !is_data(row));
        let named = above.enumerate().take(30).map(|(at, (_, row))| (at, row));
        let is_name = |cell: &&Vec<u8>| cell.first().is_some_and(|first| !first.is_ascii_digit());
        named.min_by_key(|(_, row)| Reverse(row.iter().filter(is_name).count())).map(|(at, _)| at)
    }

    fn usual_length(&self) -> Option<usize> {
        self.rows.iter().map(|(_, row)| row.len()).max_by_key(|&length| self.count_of(length))
    }

    fn count_of(&self, length: usize) -> usize {
        self.rows.iter().filter(|(_, row)| row.len() == length).count()
    }

    /// The right separator splits most rows into the same number of cells.
    fn evenness(&self) -> (usize, usize) {
        self.usual_length()
            .filter(|&length| length > 1)
            .map_or((0, 0), |length| (self.count_of(length), length))
    }
}
