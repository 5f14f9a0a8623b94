//! Faults for a terminal: each with a readable witness, what that does, and its findings beneath.

use std::collections::BTreeSet;

use super::Entry;
use super::explanations::kind;
use super::faults::{self, Fault};
use super::terminal::{self, BOLD, Cell, DIM, MARKED, counted};
use crate::catalog::Status;
use crate::model::{Outcome, Severity, safe_text};
use crate::triage::{Finding, Side, Verdict, Witness};

/// So many faults end a run.
const SCREENFUL: usize = 10;
const INDENT: &str = "        ";
/// Where the output is no terminal, the ids beneath a fault fill a line of about this width.
const USUAL_WIDTH: usize = 120;

/// What `list` prints. Unless `all` are wanted, the accepted faults that matter least are only counted.
pub(crate) fn catalog(entries: &[Entry<'_>], all: bool, width: Option<usize>) -> String {
    let is_minor = |fault: &Fault<'_>| {
        let Entry { finding, status } = fault.lead();
        let is_bug = finding.stance() == Some("bug");
        let is_slight = finding.severity == Severity::Info || finding.severity == Severity::Low && !is_bug;
        !all && is_slight && status != Status::New && !finding.is_unexplained()
    };
    let (folded, shown): (Vec<_>, Vec<_>) = faults::group(entries).into_iter().partition(is_minor);
    let beneath = |fault: &Fault<'_>| if all { one_line_each(fault) } else { ids(fault, width) };
    let mut text: String = shown.iter().map(|fault| heading(fault, width) + &beneath(fault)).collect();
    if !folded.is_empty() {
        let folded = counted(folded.len(), "accepted fault");
        text += &format!(
            "{DIM}Folded: {folded} rated info, or low and no bug. `urldiff list --all` shows everything.{DIM:#}\n"
        );
    }
    text + &totals(entries)
}

/// The new faults, and the verdict. A first run fills the screen with accepted ones, to show what there is to find.
pub(crate) fn end_of_run(entries: &[Entry<'_>], is_first_run: bool, width: Option<usize>) -> String {
    let all = faults::group(entries);
    let new = all.iter().filter(|fault| fault.lead().is_new()).count();
    let shown = &all[..SCREENFUL.min(if is_first_run { all.len() } else { new })];
    let mut text: String = shown.iter().map(|fault| heading(fault, width) + &ids(fault, width)).collect();
    if !all.is_empty() {
        let more =
            if new > SCREENFUL { format!("{} more are new. ", new - SCREENFUL) } else { String::new() };
        let accept = if new > 0 { ", `urldiff accept FAULT --reason TEXT` accepts it" } else { "" };
        text += &format!(
            "{DIM}{more}`urldiff list` has all, `urldiff show FAULT` explains one{accept}.{DIM:#}\n"
        );
    }
    let verdict = if new == 0 { "Nothing new".to_owned() } else { counted(new, "new fault") };
    format!("{text}{BOLD}{verdict}.{BOLD:#} {}", totals(entries))
}

/// The fault's name, and on a second line its witness with the effect.
fn heading(fault: &Fault<'_>, width: Option<usize>) -> String {
    let Entry { finding, status } = fault.lead();
    let name = Cell::styled(safe_text::prose(&fault.name), BOLD);
    let severity = Cell::severity(finding.severity).at_least(INDENT.len() - 2);
    let title =
        terminal::table(&[vec![severity, name, status_cell(status), Cell::styled(kind(finding), DIM)]]);
    let story =
        format!("{}  {}", witness(&finding.effect.witness, 60), safe_text::prose(&finding.effect.text));
    let room = width.map_or(usize::MAX, |width| width.saturating_sub(INDENT.len()).max(20));
    format!("{title}{INDENT}{}\n", console::truncate_str(&story, room, "…"))
}

fn ids(fault: &Fault<'_>, width: Option<usize>) -> String {
    let room = width.unwrap_or(USUAL_WIDTH).saturating_sub(INDENT.len() + " and 99 more".len());
    let mut line = fault.lead().finding.id.clone();
    for (shown, entry) in fault.entries.iter().enumerate().skip(1) {
        if line.len() + entry.finding.id.len() + 2 > room {
            line += &format!(" and {} more", fault.entries.len() - shown);
            break;
        }
        line += &format!(", {}", entry.finding.id);
    }
    format!("{INDENT}{DIM}{line}{DIM:#}\n")
}

/// Each finding with its minimal witness and the two readings of that.
fn one_line_each(fault: &Fault<'_>) -> String {
    let row = |&Entry { finding, status }: &Entry<'_>| {
        let [expected, actual] = [&finding.expected, &finding.actual].map(|side| reading(finding, side, 18));
        let readings = if expected == actual {
            format!("other {}", finding.component)
        } else {
            format!("{expected} → {actual}")
        };
        let [id, witness] = [finding.id.clone(), witness(&finding.witness, 27)].map(Cell::plain);
        vec![Cell::severity(finding.severity), id, status_cell(status), witness, Cell::plain(readings)]
    };
    let table = terminal::table(&fault.entries.iter().map(row).collect::<Vec<_>>());
    table.lines().map(|line| format!("{INDENT}{line}\n")).collect()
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
    let unexplained = entries.iter().filter(|entry| entry.finding.is_unexplained()).count();
    let fixed = match count(Status::Fixed) {
        0 => String::new(),
        fixed => format!(", {fixed} fixed"),
    };
    let (all, new, accepted) =
        (counted(entries.len(), "finding"), count(Status::New), count(Status::Accepted));
    let faults: BTreeSet<String> = entries.iter().map(|entry| entry.finding.fault()).collect();
    let faults = counted(faults.len(), "fault");
    format!("{faults} in {all}: {new} new, {accepted} accepted{fixed}; {unexplained} unexplained.\n")
}
