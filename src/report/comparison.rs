//! One input through every parser, side by side.

use std::collections::BTreeSet;

use super::table::{self, Cell, DIM, MARKED, labelled};
use crate::model::{Case, Component, Op, Outcome, Reading, text};
use crate::oracle::{Examination, Oracle};
use crate::parsers::Parser;
use crate::strict::idn;
use crate::strict::percent::{BadEscape, decode_with};

const CELL_WIDTH: usize = 44;

pub(crate) fn heading(case: &Case) -> String {
    let base = case.base().map(|base| labelled("base", &text::clipped(base, 400)));
    labelled("input", &text::clipped(&case.input, 400)) + &base.unwrap_or_default()
}

/// The readings of the input, then those of each output that is not the input.
pub(crate) fn render(oracle: &Oracle, case: &Case, examination: &Examination) -> String {
    let mut text = table(oracle.parsers_of(case.op), &examination.readings, None, case.op.rereads());
    for again in examination.rereadings.iter().filter(|again| again.output != case.input) {
        let writers: Vec<&str> = again.writers.iter().map(|&writer| oracle.parser(writer).name()).collect();
        let note = if case.op == Op::Normalize { "; * marks what the second pass changed" } else { "" };
        let readers = oracle
            .parsers_of(case.op)
            .filter(|(index, _)| case.op == Op::Roundtrip || again.writers.contains(index));
        text += &format!(
            "\n{}",
            labelled(
                "again",
                &format!("{}, as written by {}{note}", text::clipped(&again.output, 400), writers.join(", "))
            )
        );
        text += &table(
            readers,
            &again.readings,
            (case.op == Op::Normalize).then_some(&examination.readings),
            true,
        );
    }
    text += &format!("{DIM}* differs from strict or its plain split   · absent   ‹n/a› not exposed{DIM:#}\n");
    text + &warnings(&examination.readings)
        .iter()
        .map(|warning| labelled("warning", warning))
        .collect::<String>()
}

/// The labels in any reader's host that can pass for others.
pub(super) fn warnings(readings: &[Reading]) -> BTreeSet<String> {
    let hosts = readings
        .iter()
        .filter_map(|reading| decode_with(reading.value(Component::Host)?, BadEscape::Keep).ok());
    hosts.flat_map(|host| idn::warnings(&host)).map(|warning| warning.to_string()).collect()
}

/// One row a parser. A cell is marked if it differs from what `strict` reads, or from the
/// parser's own `earlier` reading if there is one.
fn table<'a>(
    parsers: impl Iterator<Item = (usize, &'a dyn Parser)>,
    readings: &[Reading],
    earlier: Option<&[Reading]>,
    with_output: bool,
) -> String {
    let first = &readings[0];
    let is_shown = |&&component: &&Component| {
        let has_it = |reading: &Reading| reading.is_accepted() && reading.present.contains(component);
        (component != Component::Serialized || with_output)
            && (first.present.contains(component) || readings.iter().any(has_it))
    };
    let columns: Vec<Component> = Component::FIELDS.iter().filter(is_shown).copied().collect();
    let cell = |content: &str, differs: bool| match differs {
        true => Cell::styled(format!("*{content}"), MARKED),
        false => Cell::plain(format!(" {content}")),
    };
    let field = |reading: &Reading, first: &Reading, component| match reading.value(component) {
        _ if !reading.exposed.contains(component) => Cell::styled(" ‹n/a›", DIM),
        None => cell("·", first.value(component).is_some()),
        Some(value) if !first.exposed.contains(component) => cell(&text::clipped(value, CELL_WIDTH), false),
        value => cell(&text::clipped(value.unwrap_or_default(), CELL_WIDTH), first.value(component) != value),
    };
    let titles = columns.iter().map(|component| format!(" {}", component.name().to_uppercase()));
    let mut rows =
        vec![table::heading(["PARSER", "VERSION", " OUTCOME"].map(str::to_owned).into_iter().chain(titles))];
    for (index, parser) in parsers {
        let (reading, first) = (&readings[index], earlier.map_or(first, |earlier| &earlier[index]));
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
        if index == 0 && !reading.exposed.is_empty() && readings.iter().any(Reading::is_accepted) {
            rows.push(
                [Cell::styled("  plain split", DIM), Cell::plain(""), Cell::plain("")]
                    .into_iter()
                    .chain(fields)
                    .collect(),
            );
        }
    }
    table::render(&rows)
}

fn remark(reading: &Reading) -> String {
    match reading.outcome {
        Outcome::Skipped => "its API cannot take these bytes".to_owned(),
        _ => {
            text::prose(&reading.message.as_deref().unwrap_or_default().chars().take(100).collect::<String>())
        }
    }
}
