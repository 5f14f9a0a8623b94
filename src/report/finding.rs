//! One finding in full.

use super::table::{BOLD, labelled};
use super::{Entry, cause, comparison, list, reproduce};
use crate::catalog::{Acceptance, Status};
use crate::model::{Outcome, text};
use crate::triage::{Finding, Verdict};

const WIDTH: usize = 400;

/// `readings` is the table of today's readings of the effect's witness. The last line reproduces it.
pub(crate) fn render(entry: Entry<'_>, acceptance: Option<&Acceptance>, readings: &str) -> String {
    let finding = entry.finding;
    let mut text = format!("{BOLD}{}{BOLD:#}\n\n", finding.id);
    text += &labelled("baseline", &status(entry, acceptance));
    if let Some(story) = &finding.audit {
        return text + &super::bypass::stored(finding, story);
    }
    text += &match finding.known_cause() {
        Some(known) => cause::paragraphs(known, finding.at_fault.as_deref()),
        None => labelled("cause", &without_cause(finding)),
    };
    if let Some(panic) = &finding.with_debug_assertions {
        let (story, input) = (text::prose(&panic.text), list::witness(&panic.witness, WIDTH));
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
            if is_plain_split { "plain split".to_owned() } else { text::prose(&side.parser) }
        )
    });
    text += &labelled(
        "minimal",
        &format!("{} gives {expected} → {actual}", list::witness(&finding.witness, WIDTH)),
    );
    let case = finding.effect.witness.to_case(finding.op);
    text += &format!("\n{}", comparison::heading(&case));
    text += &labelled("effect", &format!("{}: {}", finding.severity, text::prose(&finding.effect.text)));
    format!("{text}\n{readings}\nTo reproduce:\n{}\n", reproduce::finding(finding))
}

pub(super) fn status(entry: Entry<'_>, acceptance: Option<&Acceptance>) -> String {
    let Some(Acceptance { severity, reason }) = acceptance else {
        return entry.status.to_string();
    };
    let reason = text::prose(reason);
    match entry.status {
        Status::Accepted => format!("accepted: {reason}"),
        Status::Fixed => format!("fixed; it was accepted: {reason}"),
        Status::New if *severity < entry.finding.severity => {
            format!("new, because it is worse than the {severity} that was accepted: {reason}")
        }
        Status::New => format!("new, because it came back after a fix; it was accepted: {reason}"),
    }
}

pub(super) fn without_cause(finding: &Finding) -> String {
    let (expected, actual) = (text::prose(&finding.expected.parser), text::prose(&finding.actual.parser));
    match (&finding.cause, finding.verdict) {
        (Some(name), _) => format!("{}, which this version of urldiff does not know.", text::prose(name)),
        (None, Verdict::Crash) => format!("Unexplained: {actual} gives no answer."),
        (None, Verdict::Deviates) => format!(
            "Unexplained: {actual} differs from {expected}, the reference for its standard, and no known cause accounts for it."
        ),
        (None, Verdict::StandardsDiffer | Verdict::Bypass) => format!(
            "Unexplained: {expected} and {actual} differ in a way that no cause describes. One of them may have a bug."
        ),
    }
}
