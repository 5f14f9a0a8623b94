//! A cause in words.

use super::reproduce;
use super::table::labelled;
use crate::causes::{Cause, Stance};
use crate::model::text;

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
            None => format!("{} breaks its standard.", text::prose(parser)),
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
    reproduce::command(&cause.examples[0].case(), shown_by)
}
