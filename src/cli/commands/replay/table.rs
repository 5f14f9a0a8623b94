//! The table that `replay` prints: a row for each finding, and the totals.

use std::collections::BTreeMap;

use crate::cli::recorded_answers::Answers;
use crate::model::{named_enum, safe_text};
use crate::report::list;
use crate::report::terminal::{self, Cell, DIM, MARKED, counted};
use crate::triage::Finding;

named_enum! {
    /// What today's parsers do with a finding's witnesses.
    pub(super) enum Replayed("result") {
        /// As the catalog says.
        Same = "same",
        /// It occurs with another reading or a worse effect, or after it was fixed.
        Changed = "changed",
        /// It no longer occurs.
        Fixed = "fixed",
        /// It could not be tried.
        Skipped = "skipped",
        /// A witness shows this finding, which neither the catalog nor the baseline has.
        New = "new",
    }
}

pub(super) const NOT_ACCEPTED: &str = "not in the baseline";

pub(super) type Row<'a> = (Replayed, &'a str, String);

/// The changed answers come last, where they are seen.
pub(super) fn render<'a>(
    mut results: Vec<Row<'a>>,
    answers: &'a Answers,
    unaccepted: usize,
    is_brief: bool,
) -> String {
    let mut held = String::new();
    for (parser, comparison) in &answers.0 {
        let note = |finding: &Finding| {
            format!("{}: {}", list::witness(&finding.witness, 60), safe_text::prose(&finding.effect.text))
        };
        results.extend(
            comparison.fixed.iter().map(|group| (Replayed::Fixed, parser.as_str(), note(&group.finding))),
        );
        results.extend(
            comparison
                .changed
                .iter()
                .map(|it| (Replayed::Changed, it.finding.id.as_str(), note(&it.finding))),
        );
        let changed: usize = comparison.changed.iter().map(|group| group.members.len()).sum();
        let fixed: usize = comparison.fixed.iter().map(|group| group.members.len()).sum();
        let fixed = if fixed > 0 { format!(" {fixed} as its reference does,") } else { String::new() };
        held += &format!(
            "{parser} gives {} again,{fixed} and {changed} otherwise.\n",
            counted(comparison.same, "recorded answer")
        );
    }
    let mut counts = BTreeMap::from([(Replayed::Same, 0), (Replayed::Changed, 0), (Replayed::Fixed, 0)]);
    let mut rows = Vec::new();
    for (result, id, note) in results {
        *counts.entry(result).or_default() += 1;
        if is_brief && result == Replayed::Same && note != NOT_ACCEPTED {
            continue;
        }
        let style = if result == Replayed::Same { DIM } else { MARKED };
        rows.push(vec![Cell::styled(result, style), Cell::plain(id), Cell::plain(note)]);
    }
    let counts: Vec<String> = counts.iter().map(|(result, count)| format!("{count} {result}")).collect();
    format!("{}{held}{}; {unaccepted} not in the baseline.\n", terminal::table(&rows), counts.join(", "))
}
