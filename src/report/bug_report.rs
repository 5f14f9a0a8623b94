//! A deviation as a report for the parser's own tracker.

use super::markdown_syntax::{self, code};
use super::{explanations, list, rust_snippet, worker_snippet};
use crate::model::{Component, safe_text};
use crate::parsers::launch::function::Function;
use crate::triage::{Finding, Witness};

pub(crate) fn render(
    finding: &Finding,
    minimal: &Witness,
    version: &str,
    worker: Option<&str>,
    function: Option<&Function>,
) -> String {
    let parser = safe_text::prose(&finding.actual.parser);
    let known = finding.known_cause();
    let [expected, actual] =
        [&finding.expected, &finding.actual].map(|side| code(&list::reading(finding, side, 400)));
    let witness = markdown_syntax::witness(&finding.witness, 400);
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
    report += &known.map_or_else(|| explanations::without_cause(finding), |known| known.text.to_owned());
    report += &format!("\n\n- Version: {parser} {}\n- Input: {witness}\n", code(&safe_text::prose(version)));
    report += &format!("- Expected: {expected}\n- Actual: {actual}\n");
    if let Some(known) = known {
        report += &format!("- Standard: {}\n", markdown_syntax::links(known.clauses));
        report += &format!("- Assessment: {}\n", explanations::blame(known, Some(&parser)));
    }
    report += &format!("- Effect: {}\n", code(&safe_text::prose(&finding.effect.text)));
    report += &format!("- Minimal witness: {}\n", markdown_syntax::witness(minimal, 400));
    report += "\nFound by urldiff, which compares parsers with a reference for their standard; any other name above \
               is a parser that it compared. Text between ‹ and › stands for an invisible or non-ASCII character. \
               The assessment is model-labelled, so check the clause before filing.\n";
    let in_rust = rust_snippet::program(finding).map(|program| ("rust", program));
    match in_rust.or_else(|| worker_snippet::program(finding, function)) {
        Some((language, program)) => format!("{report}\n```{language}\n{}```\n", program.trim_start()),
        None => format!(
            "{report}\n```sh\n{}\n```\n",
            super::reproduce_command::command(
                &finding.witness.to_case(finding.op),
                finding.at_fault.as_deref(),
                worker
            )
        ),
    }
}
