//! A slow pattern for people: in words, as a report for a tracker, and as a plot.

use indicatif::HumanCount;
use serde::Serialize;

use super::markdown_syntax::{code, header, row};
use super::terminal::labelled;
use crate::model::safe_text;
use crate::search::growth::{Growth, Pattern};
use crate::triage::Finding;

/// Such as `//` + `@` × n + `[`.
pub(super) fn pattern(Pattern { prefix, repeat, suffix, distinct }: &Pattern) -> String {
    let shown = |bytes: &[u8]| format!("`{}`", safe_text::clipped(bytes, 200).replace('`', "‹60›"));
    let run = shown(&repeat.0) + if *distinct { " × n, with another letter each time" } else { " × n" };
    let [prefix, suffix] = [prefix, suffix].map(|end| (!end.0.is_empty()).then(|| shown(&end.0)));
    [prefix, Some(run), suffix].into_iter().flatten().collect::<Vec<_>>().join(" + ")
}

/// For each point: the repeats, the bytes and the time.
fn cells(growth: &Growth) -> impl Iterator<Item = [String; 3]> {
    growth.points.iter().map(|point| {
        let [repeats, bytes] = [point.repeats, point.bytes].map(|count| HumanCount(count as u64).to_string());
        [repeats, bytes, format!("{:.1} ms", point.microseconds as f64 / 1000.0)]
    })
}

pub(super) fn measured(growth: &Growth) -> String {
    let points: Vec<String> =
        cells(growth).map(|[repeats, _, time]| format!("{time} for n = {repeats}")).collect();
    labelled("measured", &points.join(", "))
}

pub(crate) fn bug_report(finding: &Finding, growth: &Growth) -> String {
    let rows: String = cells(growth).map(|cells| row(&cells.each_ref().map(String::as_str))).collect();
    format!(
        "# The time of `{}` grows faster than the length of the {}\n\n- Input: {}\n- Effect: {}\n\n{}{rows}\nFound by urldiff. To measure it again, call the parser on that input for each n.\n",
        finding.op,
        finding.component,
        pattern(&growth.pattern),
        code(&safe_text::prose(&finding.effect.text)),
        header(&["n", "Bytes", "CPU time"]),
    )
}

/// In a box of 100 by 100 whose origin is at the top left. The axes start at zero, so linear growth is the diagonal.
#[derive(Serialize)]
pub(super) struct Plot {
    points: Vec<(u64, u64, String)>,
    bytes: String,
    time: String,
}

pub(super) fn plot(growth: &Growth) -> Option<Plot> {
    let (last, [_, bytes, time]) = (growth.points.last()?, cells(growth).last()?);
    let share = |part: u64, whole: u64| (part.saturating_mul(100) / whole.max(1)).min(100);
    let points = growth.points.iter().zip(cells(growth)).map(|(point, [_, bytes, time])| {
        (
            share(point.bytes as u64, last.bytes as u64),
            100 - share(point.microseconds, last.microseconds),
            format!("{time} for {bytes} bytes"),
        )
    });
    Some(Plot { points: points.collect(), bytes, time })
}
