//! A cause, the blame and the status of a finding, in words.

use super::terminal::labelled;
use super::{Entry, reproduce_command};
use crate::catalog::{Acceptance, Status};
use crate::model::safe_text;
use crate::oracle::causes::{Cause, Stance};
use crate::triage::{Finding, Verdict};

/// Who is wrong, for this parser or in general.
pub(crate) fn blame(cause: &Cause, parser: Option<&str>) -> String {
    let intended = |(name, place): &(&str, &str)| format!("{name} does this on purpose: see {place}.");
    match (cause.stance, parser) {
        (Stance::StandardsDiffer, _) => "Nobody is wrong: the standards differ.".to_owned(),
        (Stance::Permitted, _) => "No bug: no standard forbids this.".to_owned(),
        (Stance::Intended(parsers), None) => {
            format!(
                "A parser that does this breaks its standard. {}",
                parsers.iter().map(intended).collect::<Vec<_>>().join(" ")
            )
        }
        (_, Some(parser)) => match cause.documented_by(parser) {
            Some(place) => format!("{parser} departs from its standard on purpose: see {place}."),
            None => format!("{} breaks its standard.", safe_text::prose(parser)),
        },
        (Stance::Bug, None) => "A parser that does this breaks its standard.".to_owned(),
    }
}

pub(crate) fn paragraphs(cause: &Cause, parser: Option<&str>) -> String {
    let clauses =
        cause.clauses.iter().map(|clause| labelled("clause", &format!("{clause}: {}", clause.link())));
    labelled("cause", cause.text) + &labelled("blame", &blame(cause, parser)) + &clauses.collect::<String>()
}

/// `shown_by` is a parser that has the deviation.
pub(crate) fn example_command(cause: &Cause, shown_by: Option<&str>) -> String {
    reproduce_command::command(&cause.examples[0].case(), shown_by, None)
}

pub(super) fn status(entry: Entry<'_>, acceptance: Option<&Acceptance>) -> String {
    let Some(Acceptance { severity, reason }) = acceptance else {
        return entry.status.to_string();
    };
    let reason = safe_text::prose(reason);
    match entry.status {
        Status::Accepted => format!("accepted: {reason}"),
        Status::Fixed => format!("fixed; it was accepted: {reason}"),
        Status::New if *severity < entry.finding.severity => {
            format!("new, because it is worse than the {severity} that was accepted: {reason}")
        }
        Status::New => format!("new, because it came back after a fix; it was accepted: {reason}"),
    }
}

/// What sort of finding it is, in a word or two.
pub(super) fn kind(finding: &Finding) -> &'static str {
    match finding.verdict {
        Verdict::Bypass => "bypass",
        Verdict::Changed => "changed",
        Verdict::Slow => "slow",
        _ if finding.known_cause().is_none() => "unexplained",
        _ => finding.stance().unwrap_or("standards differ"),
    }
}

pub(super) fn without_cause(finding: &Finding) -> String {
    let (expected, actual) =
        (safe_text::prose(&finding.expected.parser), safe_text::prose(&finding.actual.parser));
    match (&finding.cause, finding.verdict) {
        (Some(name), _) => {
            format!("{}, which this version of urldiff does not know.", safe_text::prose(name))
        }
        (None, Verdict::Changed) => format!(
            "Changed: {actual} no longer gives the answer that was recorded when it was accepted. If that is meant, accept this."
        ),
        (None, Verdict::Slow) => format!(
            "Slow: the CPU time of {actual} grows faster than the input {}. A limit on the length helps only if it is well below the size that takes a second.",
            finding.growth.as_ref().map(|growth| super::growth::pattern(&growth.pattern)).unwrap_or_default()
        ),
        (None, Verdict::Crash) => format!("Unexplained: {actual} gives no answer."),
        (None, Verdict::Deviates) => format!(
            "Unexplained: {actual} differs from {expected}, the reference for its standard, and no known cause accounts for it."
        ),
        (None, Verdict::StandardsDiffer | Verdict::Bypass) => format!(
            "Unexplained: {expected} and {actual} differ in a way that no cause describes. One of them may have a bug."
        ),
    }
}
