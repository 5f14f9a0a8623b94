//! What a scan saw: each finding with its count, and each affected line.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::{Value, json};

use super::terminal::{self, BOLD, Cell, DIM};
use super::{Entry, agreeing_parsers, list};
use crate::model::json::json_line;
use crate::model::{Case, Severity, safe_text};
use crate::oracle::{Examination, Observation, Oracle};
use crate::triage::Witness;

pub(crate) struct Count {
    lines: usize,
    first: String,
    last_serial: usize,
    /// The worst effect on these lines.
    severity: Severity,
}

impl Count {
    /// One input counts once, however often it shows the finding.
    pub(crate) fn add(
        counts: &mut BTreeMap<String, Self>,
        id: &str,
        serial: usize,
        place: &dyn Display,
        severity: Severity,
    ) {
        let Some(count) = counts.get_mut(id) else {
            counts.insert(
                id.to_owned(),
                Self { lines: 1, first: place.to_string(), last_serial: serial, severity },
            );
            return;
        };
        count.lines += usize::from(count.last_serial != serial);
        (count.last_serial, count.severity) = (serial, count.severity.max(severity));
    }

    pub(crate) fn added_to(&self, mut finding: Value) -> Value {
        finding["severity_here"] = json!(self.severity);
        finding["lines"] = json!(self.lines);
        finding["first"] = json!(self.first);
        finding
    }
}

pub(crate) fn worst_first<'a>(
    entries: &[Entry<'a>],
    counts: &'a BTreeMap<String, Count>,
) -> Vec<(Entry<'a>, &'a Count)> {
    let mut rows: Vec<_> =
        entries.iter().filter_map(|&entry| Some((entry, counts.get(&entry.finding.id)?))).collect();
    rows.sort_by_key(|(entry, count)| (entry.status, Reverse((count.severity, count.lines))));
    rows
}

pub(crate) fn summary(rows: &[(Entry<'_>, &Count)]) -> String {
    let row = |(Entry { finding, status }, count): &(Entry<'_>, &Count)| {
        vec![
            list::status_cell(*status),
            Cell::severity(count.severity),
            Cell::plain(indicatif::HumanCount(count.lines as u64)),
            Cell::plain(&finding.id),
            Cell::plain(safe_text::prose(&count.first)),
        ]
    };
    let heading = (!rows.is_empty()).then(|| terminal::heading(["", "EFFECT", "LINES", "FINDING", "FIRST"]));
    terminal::table(&heading.into_iter().chain(rows.iter().map(row)).collect::<Vec<_>>())
}

/// The findings of one input, each with the difference behind it.
type Shown<'a> = [(String, &'a Observation)];

pub(crate) fn line(
    oracle: &Oracle,
    place: &dyn Display,
    case: &Case,
    examination: &Examination,
    shown: &Shown<'_>,
) -> String {
    let mut rows = Vec::new();
    for (id, observation) in shown {
        rows.push(vec![Cell::plain(" "), Cell::overflowing(format!("{}  {id}", observation.severity), BOLD)]);
        let value = |reading| agreeing_parsers::value(reading, observation.component, 200);
        for (value, members) in
            agreeing_parsers::grouped_by(oracle, case.op, examination.context(observation), value)
        {
            rows.push(vec![
                Cell::plain(" "),
                Cell::styled(agreeing_parsers::names(oracle, &members), DIM),
                Cell::plain(value),
            ]);
        }
    }
    let input = list::witness(&Witness::of(case), usize::MAX);
    format!("{}  {input}\n{}\n", safe_text::prose(&place.to_string()), terminal::table(&rows))
}

pub(crate) fn line_as_json(
    oracle: &Oracle,
    place: &dyn Display,
    case: &Case,
    examination: &Examination,
    shown: &Shown<'_>,
) -> String {
    let findings =
        shown.iter().map(|(id, observation)| json!({"id": id, "severity_here": observation.severity}));
    let mut comparison = super::json::comparison(oracle, case, examination, findings.collect());
    comparison["source"] = json!(place.to_string());
    json_line(&comparison) + "\n"
}
