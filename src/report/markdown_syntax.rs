//! Keeps inputs from being read as Markdown.

use crate::model::safe_text;
use crate::oracle::causes::Clause;
use crate::triage::Witness;

/// A code span around text that has no line break.
pub(super) fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

pub(super) fn witness(witness: &Witness, width: usize) -> String {
    let base =
        witness.base.as_ref().map(|base| format!(" against {}", code(&safe_text::clipped(&base.0, width))));
    code(&safe_text::clipped(&witness.input.0, width)) + &base.unwrap_or_default()
}

pub(super) fn links(clauses: &[Clause]) -> String {
    clauses.iter().map(|clause| format!("[{clause}]({})", clause.link())).collect::<Vec<_>>().join("; ")
}

pub(super) fn row(cells: &[&str]) -> String {
    format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
}

pub(super) fn header(titles: &[&str]) -> String {
    row(titles) + &row(&vec!["---"; titles.len()])
}
