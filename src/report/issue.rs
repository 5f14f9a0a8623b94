//! A deviation as a report for the parser's own tracker.

use super::markdown::{self, code};
use super::{cause, finding, list, snippet};
use crate::model::{Component, text};
use crate::triage::{Finding, Witness};

pub(crate) fn render(finding: &Finding, minimal: &Witness, version: &str) -> String {
    let parser = text::prose(&finding.actual.parser);
    let known = finding.known_cause();
    let [expected, actual] =
        [&finding.expected, &finding.actual].map(|side| code(&list::reading(finding, side, 400)));
    let witness = markdown::witness(&finding.witness, 400);
    let subject = match (known, finding.component) {
        (Some(known), _) if finding.stance() == Some("permitted") => {
            format!("Permitted, not a bug: {}", known.name.replace('-', " "))
        }
        (Some(known), _) => known.name[..1].to_uppercase() + &known.name[1..].replace('-', " "),
        (None, Component::Crash) => "Crash".to_owned(),
        (None, Component::Acceptance) => format!("Wrongly {}", finding.actual.outcome),
        (None, component) => format!("Unexpected value of `{component}`"),
    };
    let mut report = format!("# {subject}: {witness}\n\n");
    report += &known.map_or_else(|| finding::without_cause(finding), |known| known.text.to_owned());
    report += &format!("\n\n- Version: {parser} {}\n- Input: {witness}\n", text::prose(version));
    report += &format!("- Expected: {expected}\n- Actual: {actual}\n");
    if let Some(known) = known {
        report += &format!("- Standard: {}\n", markdown::links(known.clauses));
        report += &format!("- Assessment: {}\n", cause::blame(known, Some(&parser)));
    }
    report += &format!("- Effect: {}\n", code(&text::prose(&finding.effect.text)));
    report += &format!("- Minimal witness: {}\n", markdown::witness(minimal, 400));
    report += "\nFound by urldiff, which compares parsers with a reference for their standard; any other name above \
               is a parser that it compared. Text between ‹ and › stands for an invisible or non-ASCII character. \
               The assessment is model-labelled, so check the clause before filing.\n";
    match snippet::program(finding) {
        Some(snippet) => format!("{report}\n```rust\n{snippet}```\n"),
        None => format!(
            "{report}\n```sh\n{}\n```\n",
            super::reproduce::command(&finding.witness.to_case(finding.op), finding.at_fault.as_deref())
        ),
    }
}
