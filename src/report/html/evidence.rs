//! For each finding: the deciding bytes of its witness, and how every parser reads it.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::catalog::Status;
use crate::model::{Case, Component, Op, Outcome, Purpose, Reading, safe_text};
use crate::oracle::{Examination, Observation, Oracle, ParserId, Readings};
use crate::report::contents::WIDTH;
use crate::report::{Entry, agreeing_parsers, growth, list};
use crate::triage::deciding_bytes::{Marks, characters, deciding_bytes, likely_bytes};
use crate::triage::stored_findings::observation_of;
use crate::triage::{Finding, Side, Verdict};

/// The time for all readings, and again for all deciding bytes. A slow worker must not hold up the report.
const BUDGET: Duration = Duration::from_secs(10);
const CELL_WIDTH: usize = 120;

#[derive(Serialize)]
pub(super) struct Evidence {
    input: Vec<Piece>,
    base: Option<Vec<Piece>>,
    /// Whether the marks were found by trying the parser, and not from the minimal witness.
    is_probed: bool,
    tables: Vec<Table>,
    plot: Option<growth::Plot>,
    /// For each parser a letter, the same for those that read the component alike; `-` if it has no say.
    camps: String,
}

/// Some text, and whether it decides.
type Piece = (String, bool);

#[derive(Serialize)]
struct Table {
    caption: String,
    columns: Vec<Component>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    parsers: String,
    outcome: &'static str,
    is_at_fault: bool,
    cells: Vec<String>,
}

pub(super) fn gather<'a>(oracle: &Oracle, entries: impl Iterator<Item = Entry<'a>>) -> Vec<Evidence> {
    let (mut reading, mut probing) = (Duration::ZERO, Duration::ZERO);
    let evidence = |Entry { finding, status }| {
        let case = finding.effect.witness.to_case(finding.op);
        let is_repeatable = !matches!(finding.verdict, Verdict::Bypass | Verdict::Changed | Verdict::Slow)
            && status != Status::Fixed
            && finding.actual.outcome != Outcome::Hung
            && finding.at_fault.as_ref().is_none_or(|parser| oracle.find(parser).is_some());
        let examination =
            within(&mut reading, || is_repeatable.then(|| oracle.examine(&case.request(Purpose::Display))));
        let seen =
            examination.as_ref().and_then(|today| Some((today, observation_of(oracle, finding, today)?)));
        let probed = within(&mut probing, || deciding_bytes(oracle, &case, seen?.1));
        let is_probed = probed.is_some();
        let [input, base]: Marks = probed.unwrap_or_else(|| likely_bytes(finding));
        Evidence {
            input: pieces(&case.input, &input),
            base: case.base().map(|text| pieces(text, &base)),
            is_probed,
            tables: seen
                .map_or_else(|| vec![stored(finding)], |(today, seen)| tables(oracle, &case, today, seen)),
            plot: finding.growth.as_ref().and_then(growth::plot),
            camps: seen.map(|(today, seen)| letters(oracle, case.op, today, seen)).unwrap_or_default(),
        }
    };
    entries.map(evidence).collect()
}

fn within<T>(spent: &mut Duration, work: impl FnOnce() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    let result = (*spent < BUDGET).then(work)?;
    *spent += start.elapsed();
    result
}

fn pieces(bytes: &[u8], marks: &[bool]) -> Vec<Piece> {
    if bytes.is_empty() || bytes.len() > WIDTH {
        return vec![(safe_text::clipped(bytes, WIDTH), false)];
    }
    let characters = characters(bytes);
    let runs = characters.chunk_by(|a, b| marks[a.start] == marks[b.start]);
    runs.map(|run| (safe_text::visible(&bytes[run[0].start..run[run.len() - 1].end]), marks[run[0].start]))
        .collect()
}

fn tables(oracle: &Oracle, case: &Case, examination: &Examination, seen: &Observation) -> Vec<Table> {
    let first = ("How each parser reads it".to_owned(), &examination.readings);
    let again = examination.rereading(seen).map(|again| {
        let (writers, output) =
            (agreeing_parsers::names(oracle, &again.writers), safe_text::clipped(&again.output, WIDTH));
        (format!("How each reads {output}, as written by {writers}"), &again.readings)
    });
    [first]
        .into_iter()
        .chain(again)
        .map(|(caption, readings)| table(oracle, case.op, caption, readings, seen))
        .collect()
}

fn table(oracle: &Oracle, op: Op, caption: String, readings: &Readings, seen: &Observation) -> Table {
    let is_shown = |&component: &Component| {
        (component != Component::Serialized || op.rereads() || op == Op::Relative)
            && readings.all().iter().any(|reading| reading.present.contains(component))
    };
    let columns: Vec<Component> = Component::FIELDS.iter().copied().filter(is_shown).collect();
    let cells = |reading: &Reading| {
        columns.iter().map(|&column| agreeing_parsers::field(reading, column, CELL_WIDTH)).collect()
    };
    let key = |reading: &Reading| {
        (reading.outcome, if reading.is_accepted() { cells(reading) } else { Vec::new() })
    };
    let row = |((outcome, cells), members): ((Outcome, Vec<String>), Vec<ParserId>)| Row {
        parsers: agreeing_parsers::names(oracle, &members),
        outcome: outcome.name(),
        is_at_fault: seen.leg.at_fault().is_some_and(|id| members.contains(&id)),
        cells,
    };
    let mut rows: Vec<Row> =
        agreeing_parsers::grouped_by(oracle, op, readings, key).into_iter().map(row).collect();
    if !readings[ParserId::STRICT].is_accepted() && !readings[ParserId::STRICT].exposed.is_empty() {
        rows.push(Row {
            parsers: "a plain split".to_owned(),
            outcome: "",
            is_at_fault: false,
            cells: cells(&readings[ParserId::STRICT]),
        });
    }
    Table { caption, columns, rows }
}

/// Where the parser is not there to ask, or no longer shows the finding.
fn stored(finding: &Finding) -> Table {
    let is_changed = finding.verdict == Verdict::Changed;
    let row = |side: &Side, when: &str| Row {
        parsers: safe_text::prose(&side.parser) + if is_changed { when } else { "" },
        outcome: side.outcome.name(),
        is_at_fault: finding.at_fault.as_ref() == Some(&side.parser),
        cells: vec![list::reading(finding, side, CELL_WIDTH)],
    };
    Table {
        caption: "The readings of the minimal witness, as catalogued".to_owned(),
        columns: vec![finding.component],
        rows: vec![row(&finding.expected, ", as recorded"), row(&finding.actual, ", now")],
    }
}

fn letters(oracle: &Oracle, op: Op, examination: &Examination, seen: &Observation) -> String {
    let is_field = Component::FIELDS.contains(&seen.component);
    let camps = agreeing_parsers::grouped_by(oracle, op, examination.context(seen), |reading| {
        match reading.is_accepted() && is_field {
            true => reading
                .exposed
                .contains(seen.component)
                .then(|| (reading.outcome, reading.value(seen.component))),
            false => Some((reading.outcome, None)),
        }
    });
    let letter = |(id, _)| {
        let camp = camps.iter().position(|(key, members)| key.is_some() && members.contains(&id));
        camp.and_then(|camp| ('a'..).nth(camp)).unwrap_or('-')
    };
    oracle.parsers().map(letter).collect()
}
