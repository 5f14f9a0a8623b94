//! From lines to rows of cells.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use crate::cli::input_files::lines;

/// Cells without the spaces around them.
pub(super) type Row = Vec<Vec<u8>>;

/// The number of cells up to the last that is not empty.
pub(super) fn width(row: &Row) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Spreadsheets have no more. Further cells are run together, so that a row of bare separators stays small.
const MOST_CELLS: usize = 1 << 14;

pub(super) struct Splitter {
    reader: Reader,
    row: Row,
    cell: Vec<u8>,
    /// The bytes of the row so far, if its last line ended inside quotes.
    held: usize,
}

impl Splitter {
    pub(super) fn new(separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build();
        Self { reader, row: Vec::new(), cell: Vec::new(), held: 0 }
    }

    pub(super) fn held(&self) -> usize {
        self.held
    }

    pub(super) fn is_in_quotes(&self) -> bool {
        self.held > 0
    }

    /// Gives the row if this line ends one.
    pub(super) fn feed(&mut self, line: &[u8]) -> Option<Row> {
        let mut is_at_start = !self.is_in_quotes();
        if is_at_start && lines::is_blank(line) {
            return None;
        }
        let (line, mut buffer) = ([line, b"\n"].concat(), [0; 512]);
        let mut rest = &line[..];
        while !rest.is_empty() {
            // A quote after a space still opens a cell.
            rest = &rest[rest.iter().take_while(|&&byte| is_at_start && byte == b' ').count()..];
            let (result, read, written) = self.reader.read_field(rest, &mut buffer);
            self.cell.extend_from_slice(&buffer[..written]);
            (rest, is_at_start) = (&rest[read..], matches!(result, ReadFieldResult::Field { .. }));
            if let ReadFieldResult::Field { record_end } = result {
                if record_end || self.row.len() < MOST_CELLS {
                    self.row.push(std::mem::take(&mut self.cell).trim_ascii().to_vec());
                }
                if record_end {
                    self.held = 0;
                    return Some(std::mem::take(&mut self.row));
                }
            }
        }
        self.held += line.len();
        None
    }
}
