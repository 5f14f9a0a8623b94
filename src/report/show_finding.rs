//! One finding in full.

use super::terminal::{BOLD, labelled};
use super::{Entry, comparison, coverage, explanations, list, reproduce_command};
use crate::catalog::Acceptance;
use crate::model::{Outcome, safe_text};
use crate::triage::suspect_lines::Suspects;
use crate::triage::{Verdict, Witness};

const WIDTH: usize = 400;
const MOST_LINES: usize = 6;

/// `others` are the other findings of its fault. `readings` is the table of today's readings of the effect's witness. The last line reproduces it.
pub(crate) fn render(
    entry: Entry<'_>,
    acceptance: Option<&Acceptance>,
    others: &[&str],
    readings: &str,
    suspects: Option<&Suspects>,
    worker: Option<&str>,
) -> String {
    let finding = entry.finding;
    let mut text = format!("{BOLD}{}{BOLD:#}\n\n", finding.id);
    text += &labelled("baseline", &explanations::status(entry, acceptance));
    if let Some(story) = &finding.audit {
        return text + &super::audit::stored(finding, story);
    }
    let also = if others.is_empty() {
        String::new()
    } else {
        format!(", which also shows as {}", others.join(", "))
    };
    text += &labelled("fault", &(safe_text::prose(&finding.fault()) + &also));
    text += &match finding.known_cause() {
        Some(known) => explanations::paragraphs(known, finding.at_fault.as_deref()),
        None => labelled("cause", &explanations::without_cause(finding)),
    };
    if let Some(growth) = &finding.growth {
        text += &super::growth::measured(growth);
        text +=
            &labelled("effect", &format!("{}: {}", finding.severity, safe_text::prose(&finding.effect.text)));
        return format!("{text}\nTo reproduce:\n{}\n", reproduce_command::finding(finding, worker));
    }
    if let Some(panic) = &finding.with_debug_assertions {
        let (story, input) = (safe_text::prose(&panic.text), list::witness(&panic.witness, WIDTH));
        text += &labelled(
            "note",
            &format!("Only with debug assertions, as under `cargo fuzz run`: {story} on the input {input}"),
        );
    }
    let [expected, actual] = [&finding.expected, &finding.actual].map(|side| {
        let reading = list::reading(finding, side, WIDTH);
        let is_plain_split = side.outcome == Outcome::Rejected && reading != side.outcome.name();
        format!(
            "{reading} ({})",
            if is_plain_split { "plain split".to_owned() } else { safe_text::prose(&side.parser) }
        )
    });
    if finding.verdict != Verdict::Changed {
        text += &labelled(
            "minimal",
            &format!("{} gives {expected} → {actual}", list::witness(&finding.witness, WIDTH)),
        );
    }
    if let Some(Suspects { neighbour, lines }) = suspects {
        let neighbour = list::witness(&Witness::of(neighbour), 60);
        text += &labelled("where", &format!("That runs this code, and the harmless {neighbour} does not:"));
        text += &coverage::quoted(lines, MOST_LINES);
    }
    let case = finding.effect.witness.to_case(finding.op);
    text += &format!("\n{}", comparison::heading(&case));
    text += &labelled("effect", &format!("{}: {}", finding.severity, safe_text::prose(&finding.effect.text)));
    format!("{text}\n{readings}\nTo reproduce:\n{}\n", reproduce_command::finding(finding, worker))
}
