//! What a search reached inside a subject, and the lines that are suspect.

use super::terminal::{DIM, counted};
use crate::model::coverage::{Line, Reach};
use crate::model::safe_text;

/// Such as `92% of the 130 lines of mine`. It is 100% only if none was missed.
pub(crate) fn share(subject: &str, reach: &Reach) -> String {
    let percent = 100 * reach.reached / reach.total.max(1);
    format!("{percent}% of the {} of {}", counted(reach.total, "line"), safe_text::prose(subject))
}

/// A library's file goes by its last folder and its name.
pub(crate) fn place(line: &Line) -> String {
    let start = line
        .file
        .rmatch_indices('/')
        .nth(1)
        .filter(|_| line.file.starts_with('/'))
        .map_or(0, |(at, _)| at + 1);
    safe_text::prose(&format!("{}:{}", &line.file[start..], line.line))
}

/// For a terminal, beneath a label.
pub(crate) fn quoted(lines: &[Line], most: usize) -> String {
    let row =
        |line: &Line| format!("          {DIM}{}{DIM:#}  {}\n", place(line), safe_text::prose(&line.text));
    let more = (lines.len() > most).then(|| format!("          and {} more\n", lines.len() - most));
    lines.iter().take(most).map(row).chain(more).collect()
}
