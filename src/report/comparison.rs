//! One input through every parser, side by side.

use std::collections::BTreeSet;

use super::terminal::{self, Cell, DIM, MARKED, labelled};
use crate::model::{Case, Component, Op, Outcome, ReadAgain, Reading, safe_text};
use crate::oracle::{Examination, Oracle, ParserId, Readings};
use crate::parsers::Parser;
use crate::strict::idn;
use crate::strict::percent::{BadEscape, decode_with};

const CELL_WIDTH: usize = 44;

pub(crate) fn heading(case: &Case) -> String {
    let base = case.base().map(|base| labelled("base", &safe_text::clipped(base, 400)));
    labelled("input", &safe_text::clipped(&case.input, 400)) + &base.unwrap_or_default()
}

/// The readings of the input, then those of each output that is not the input.
pub(crate) fn render(oracle: &Oracle, case: &Case, examination: &Examination) -> String {
    let mut text = table(
        oracle.parsers_of(case.op),
        &examination.readings,
        None,
        case.op.rereads() || case.op == Op::Relative,
    );
    let is_second_pass = case.op.read_again() == ReadAgain::ByItsWriter;
    for again in examination.rereadings.iter().filter(|again| again.output != case.input) {
        let writers: Vec<&str> = again.writers.iter().map(|&writer| oracle.name(writer)).collect();
        let note = if is_second_pass { "; * marks what the second pass changed" } else { "" };
        let readers =
            oracle.parsers_of(case.op).filter(|(id, _)| !is_second_pass || again.writers.contains(id));
        text += &format!(
            "\n{}",
            labelled(
                "again",
                &format!(
                    "{}, as written by {}{note}",
                    safe_text::clipped(&again.output, 400),
                    writers.join(", ")
                )
            )
        );
        text += &table(readers, &again.readings, (is_second_pass).then_some(&examination.readings), true);
    }
    text += &format!("{DIM}* differs from strict or its plain split   · absent   ‹n/a› not exposed{DIM:#}\n");
    text + &warnings(&examination.readings)
        .iter()
        .map(|warning| labelled("warning", warning))
        .collect::<String>()
}

/// The labels in any reader's host that can pass for others.
pub(super) fn warnings(readings: &Readings) -> BTreeSet<String> {
    let hosts = readings
        .all()
        .iter()
        .filter_map(|reading| decode_with(reading.value(Component::Host)?, BadEscape::Keep).ok());
    hosts.flat_map(|host| idn::warnings(&host)).map(|warning| warning.to_string()).collect()
}

/// One row a parser. A cell is marked if it differs from what `strict` reads, or from the
/// parser's own `earlier` reading if there is one.
fn table<'a>(
    parsers: impl Iterator<Item = (ParserId, &'a dyn Parser)>,
    readings: &Readings,
    earlier: Option<&Readings>,
    with_output: bool,
) -> String {
    let first = &readings[ParserId::STRICT];
    let is_shown = |&&component: &&Component| {
        let has_it = |reading: &Reading| reading.is_accepted() && reading.present.contains(component);
        (component != Component::Serialized || with_output)
            && (first.present.contains(component) || readings.all().iter().any(has_it))
    };
    let columns: Vec<Component> = Component::FIELDS.iter().filter(is_shown).copied().collect();
    let cell = |content: &str, differs: bool| match differs {
        true => Cell::styled(format!("*{content}"), MARKED),
        false => Cell::plain(format!(" {content}")),
    };
    let field = |reading: &Reading, first: &Reading, component| match reading.value(component) {
        _ if !reading.exposed.contains(component) => Cell::styled(" ‹n/a›", DIM),
        None => cell("·", first.value(component).is_some()),
        Some(value) if !first.exposed.contains(component) => {
            cell(&safe_text::clipped(value, CELL_WIDTH), false)
        }
        value => {
            cell(&safe_text::clipped(value.unwrap_or_default(), CELL_WIDTH), first.value(component) != value)
        }
    };
    let titles = columns.iter().map(|component| format!(" {}", component.name().to_uppercase()));
    let mut rows = vec![terminal::heading(
        ["PARSER", "VERSION", " OUTCOME"].map(str::to_owned).into_iter().chain(titles),
    )];
    for (id, parser) in parsers {
        let (reading, first) = (&readings[id], earlier.map_or(first, |earlier| &earlier[id]));
        let differs = reading.outcome != first.outcome && reading.outcome != Outcome::Skipped;
        let mut row = vec![
            Cell::plain(parser.name()),
            Cell::styled(parser.version(), DIM),
            cell(reading.outcome.name(), differs),
        ];
        let fields = columns.iter().map(|&component| field(reading, first, component));
        if reading.is_accepted() {
            row.extend(fields);
            rows.push(row);
            continue;
        }
        row.push(Cell::overflowing(format!(" {}", remark(reading)), DIM));
        rows.push(row);
        if id == ParserId::STRICT
            && !reading.exposed.is_empty()
            && readings.all().iter().any(Reading::is_accepted)
        {
            rows.push(
                [Cell::styled("  plain split", DIM), Cell::plain(""), Cell::plain("")]
                    .into_iter()
                    .chain(fields)
                    .collect(),
            );
        }
    }
    terminal::table(&rows)
}

fn remark(reading: &Reading) -> String {
    match reading.outcome {
        Outcome::Skipped => "its API cannot take these bytes".to_owned(),
        _ => safe_text::prose(&reading.message().unwrap_or_default().chars().take(100).collect::<String>()),
    }
}
