//! The table of findings: unexplained first, then by who is at fault, worst first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Entry;
use super::terminal::{self, BOLD, Cell, DIM, MARKED, counted};
use crate::catalog::Status;
use crate::model::{Component, Outcome, Severity, safe_text};
use crate::triage::{Finding, Side, Verdict, Witness};

/// The columns that a table with ids needs.
const WIDE: usize = 140;
/// The columns that a table with whole witnesses needs.
const ROOMY: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// One row a cause, and without the accepted ones that matter least.
    Grouped,
    All,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Section<'a> {
    Bypasses,
    Unexplained,
    Deviations(&'a str),
    Standards,
}

impl<'a> Section<'a> {
    fn of(finding: &'a Finding) -> Self {
        match (&finding.cause, &finding.at_fault) {
            _ if finding.audit.is_some() => Self::Bypasses,
            (None, _) => Self::Unexplained,
            (_, Some(parser)) => Self::Deviations(parser),
            (_, None) => Self::Standards,
        }
    }

    fn title(&self) -> String {
        match self {
            Self::Bypasses => "Bypasses, from what the check sees to what the use does".to_owned(),
            Self::Unexplained => "Unexplained".to_owned(),
            Self::Deviations(parser) => format!("{} against its reference", safe_text::prose(parser)),
            Self::Standards => "The standards differ".to_owned(),
        }
    }
}

/// Findings that are new come first, then the worse, then those in a component that matters more.
pub(crate) fn order<'a>(entry: &Entry<'a>) -> impl Ord + use<'a> {
    let finding = entry.finding;
    let is_telling = matches!(finding.component, Component::Host | Component::Crash | Component::Acceptance);
    (entry.status, Reverse(finding.severity), !is_telling, finding.op, finding.component, finding.id.as_str())
}

/// The findings of each parser and cause, each group with its worst finding first.
pub(crate) fn groups<'a>(entries: &[Entry<'a>], detail: Detail) -> Vec<Vec<Entry<'a>>> {
    let mut groups: BTreeMap<_, Vec<Entry<'a>>> = BTreeMap::new();
    for entry in entries {
        let cause = entry
            .finding
            .cause
            .as_ref()
            .filter(|_| detail == Detail::Grouped && entry.finding.audit.is_none());
        let key = (&entry.finding.at_fault, cause.unwrap_or(&entry.finding.id), entry.status);
        groups.entry(key).or_default().push(*entry);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.iter_mut().for_each(|group| group.sort_by_key(order));
    groups.sort_by_key(|group| order(&group[0]));
    groups
}

/// Rows are cut at `width`.
pub(crate) fn render(entries: &[Entry<'_>], detail: Detail, width: Option<usize>) -> String {
    let is_folded = |group: &Vec<Entry<'_>>| {
        let Entry { finding, status } = group[0];
        let is_bug = finding.stance() == Some("bug");
        let is_minor = finding.severity == Severity::Info || finding.severity == Severity::Low && !is_bug;
        detail == Detail::Grouped && is_minor && status != Status::New && finding.cause.is_some()
    };
    let (folded, shown): (Vec<_>, Vec<_>) = groups(entries, detail).into_iter().partition(is_folded);
    let room = width.filter(|_| detail == Detail::Grouped).unwrap_or(usize::MAX);
    let mut sections: Vec<(Section<'_>, Vec<Vec<Cell>>)> = Vec::new();
    for group in &shown {
        let section = Section::of(group[0].finding);
        match sections.iter_mut().find(|(known, _)| *known == section) {
            Some((_, rows)) => rows.push(row(group, room)),
            None => sections.push((section, vec![row(group, room)])),
        }
    }
    // Parsers keep the order of their worst findings.
    sections.sort_by_key(|(section, _)| (*section > Section::Unexplained, *section == Section::Standards));
    let mut rows = Vec::new();
    if !sections.is_empty() {
        rows.push(terminal::heading(["", "EFFECT", "FINDING", "WITNESS", "EXPECTED → READ"]));
    }
    for (section, members) in sections {
        rows.push(vec![Cell::overflowing(section.title(), BOLD)]);
        rows.extend(members);
    }
    let fit = |line| console::truncate_str(line, width.unwrap_or(usize::MAX), "…") + "\n";
    let table = terminal::table(&rows);
    let mut text: String = table.lines().map(fit).collect();
    if detail == Detail::Grouped && shown.len() < entries.len() {
        let folded = counted(folded.iter().map(Vec::len).sum(), "finding");
        text += &format!(
            "{DIM}+N: more findings with that cause. Folded: {folded} rated info, or low and no bug.\n`urldiff list --all` shows every finding with its id.{DIM:#}\n"
        );
    }
    text + &totals(entries)
}

/// A narrow table names the cause instead of the id; `show` takes either.
fn row(group: &[Entry<'_>], width: usize) -> Vec<Cell> {
    let Entry { finding, status } = group[0];
    let more = if group.len() > 1 { format!(" +{}", group.len() - 1) } else { String::new() };
    let name =
        finding.cause.as_ref().filter(|_| width < WIDE && finding.audit.is_none()).unwrap_or(&finding.id);
    let (witness_width, value_width) = if width < ROOMY { (15, 10) } else { (27, 18) };
    let witness_width = if finding.op.has_base() { witness_width / 2 } else { witness_width };
    let clipped = [&finding.expected, &finding.actual].map(|side| reading(finding, side, value_width));
    let readings =
        if clipped[0] == clipped[1] { format!("other {}", finding.component) } else { clipped.join(" → ") };
    let stance = finding.stance().filter(|&stance| stance != "bug").map(|stance| format!(" ({stance})"));
    vec![
        status_cell(status),
        Cell::severity(finding.severity),
        Cell::plain(format!("{}{more}{}", safe_text::prose(name), stance.unwrap_or_default())),
        Cell::plain(witness(&finding.witness, witness_width)),
        Cell::plain(readings),
    ]
}

pub(super) fn status_cell(status: Status) -> Cell {
    match status {
        Status::New => Cell::styled(status, MARKED),
        Status::Accepted => Cell::plain(""),
        Status::Fixed => Cell::styled(status, DIM),
    }
}

/// The reference, then `on` and the base.
pub(crate) fn witness(witness: &Witness, width: usize) -> String {
    let base = witness.base.as_ref().map(|base| format!(" on {}", safe_text::clipped(&base.0, width)));
    safe_text::clipped(&witness.input.0, width) + &base.unwrap_or_default()
}

/// A side's value, or its outcome where that is what differs.
pub(crate) fn reading(finding: &Finding, side: &Side, width: usize) -> String {
    let is_plain_split = side.outcome == Outcome::Rejected && finding.verdict == Verdict::StandardsDiffer;
    let accepts_invalid =
        finding.verdict == Verdict::Deviates && finding.expected.outcome == Outcome::Rejected;
    let values_differ =
        finding.expected.value != finding.actual.value && !(accepts_invalid && side.value.is_none());
    match &side.value {
        _ if !values_differ || side.outcome != Outcome::Accepted && !is_plain_split => {
            side.outcome.to_string()
        }
        Some(value) => safe_text::clipped(&value.0, width),
        None => "‹none›".to_owned(),
    }
}

pub(super) fn totals(entries: &[Entry<'_>]) -> String {
    let count = |status| entries.iter().filter(|entry| entry.status == status).count();
    let unexplained = entries.iter().filter(|entry| entry.finding.cause.is_none()).count();
    let fixed = match count(Status::Fixed) {
        0 => String::new(),
        fixed => format!(", {fixed} fixed"),
    };
    let (all, new, accepted) =
        (counted(entries.len(), "finding"), count(Status::New), count(Status::Accepted));
    format!("{all}: {new} new, {accepted} accepted{fixed}; {unexplained} unexplained.\n")
}
