//! Aligned columns and labelled paragraphs for a terminal. All text must be escaped already.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::model::Severity;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const MARKED: Style = AnsiColor::Yellow.on_default().bold();

pub(crate) struct Cell {
    text: String,
    style: Style,
    /// It runs on past its column, and does not widen it.
    overflows: bool,
}

impl Cell {
    pub(crate) fn styled(text: impl ToString, style: Style) -> Self {
        Self { text: text.to_string(), style, overflows: false }
    }

    pub(crate) fn plain(text: impl ToString) -> Self {
        Self::styled(text, Style::new())
    }

    pub(crate) fn overflowing(text: impl ToString, style: Style) -> Self {
        Self { overflows: true, ..Self::styled(text, style) }
    }

    pub(crate) fn at_least(self, width: usize) -> Self {
        Self { text: format!("{:width$}", self.text), ..self }
    }

    pub(crate) fn severity(severity: Severity) -> Self {
        let style = match severity {
            Severity::High => AnsiColor::Red.on_default().bold(),
            Severity::Medium => AnsiColor::Yellow.on_default(),
            Severity::Low => Style::new(),
            Severity::Info => DIM,
        };
        Self::styled(severity, style)
    }
}

pub(crate) fn heading<T: ToString>(titles: impl IntoIterator<Item = T>) -> Vec<Cell> {
    titles.into_iter().map(|title| Cell::styled(title, DIM)).collect()
}

/// A column in which every cell is empty takes no room.
pub(crate) fn table(rows: &[Vec<Cell>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or_default()];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row).filter(|(_, cell)| !cell.overflows) {
            *width = cell.text.chars().count().max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let mut gap = 0;
        for (Cell { text: content, style, .. }, &width) in row.iter().zip(&widths) {
            if !content.is_empty() {
                let _ = write!(text, "{:gap$}{style}{content}{style:#}", "");
                gap = 0;
            }
            gap += width.saturating_sub(content.chars().count()) + if width == 0 { 0 } else { 2 };
        }
        text.push('\n');
    }
    text
}

/// A label, and beside it a wrapped text.
pub(crate) fn labelled(label: &str, text: &str) -> String {
    let options =
        textwrap::Options::new(70).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(text, options);
    format!("{DIM}{label:<10}{DIM:#}{}\n", lines.join("\n          "))
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
