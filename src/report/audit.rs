//! An audit: each bypass as a story, or the matrix of many pairs.

use indicatif::HumanCount;
use serde_json::Value;

use super::terminal::{self, BOLD, Cell, DIM, MARKED, labelled};
use super::{Entry, reproduce_command};
use crate::audit::{Chain, Pair, Stack, Tally};
use crate::model::safe_text;
use crate::triage::{AuditRecord, Finding};

const WIDTH: usize = 400;

pub(crate) fn report(stack: &Stack, tally: &Tally, entries: &[(Pair, Entry<'_>)]) -> String {
    let body = match (&stack.checks[..], &stack.uses[..]) {
        ([check], [used]) => {
            let stories = entries.iter().filter_map(|(_, Entry { finding, status })| {
                Some(format!(
                    "{BOLD}{}{BOLD:#} ({status})\n{}\n",
                    finding.id,
                    story(finding, finding.audit.as_ref()?)
                ))
            });
            let heading = match stack.network {
                Some(_) => labelled("fetcher", &with_versions(stack, check)),
                None => {
                    labelled("check", &with_versions(stack, check))
                        + &labelled("use", &with_versions(stack, used))
                }
            };
            format!("{heading}\n{}", stories.collect::<String>())
        }
        _ => format!("\n{}\n", matrix(stack, tally, entries)),
    };
    let policy = safe_text::prose(&format!("{}: {}", stack.goal.policy, stack.goal.describe()));
    labelled("policy", &policy) + &body
}

pub(super) fn story(finding: &Finding, story: &AuditRecord) -> String {
    let [example, minimal] = [&finding.effect.witness, &finding.witness]
        .map(|witness| safe_text::clipped(&witness.input.0, WIDTH));
    let mut told = match &story.fetch {
        Some(fetch) => (0..)
            .zip(&fetch.steps)
            .map(|(place, step)| (if place == 0 { "fetcher" } else { "" }, step))
            .collect(),
        None => vec![("check", &story.saw)],
    };
    told.extend([("use", &finding.effect.text), ("why", &story.why), ("fix", &story.fix)]);
    let shorter = (minimal != example).then(|| labelled("minimal", &minimal));
    labelled("input", &example)
        + &told
            .into_iter()
            .map(
                |(label, words)| {
                    if words.is_empty() { String::new() } else { labelled(label, &safe_text::prose(words)) }
                },
            )
            .collect::<String>()
        + &shorter.unwrap_or_default()
}

/// One from the catalog, with the command that tries it first.
pub(super) fn stored(finding: &Finding, told: &AuditRecord) -> String {
    format!(
        "{}\nTo reproduce, with the same other options:\n{}\n",
        story(finding, told),
        reproduce_command::finding(finding, None)
    )
}

pub(crate) fn totals(tally: &Tally, bypasses: usize, was_stopped: bool) -> String {
    let found = match bypasses {
        0 if was_stopped => "Stopped with nothing found".to_owned(),
        0 => "No bypass".to_owned(),
        1 => "1 bypass".to_owned(),
        count => format!("{count} bypasses"),
    };
    let allowed = match tally.allowed[..] {
        [allowed] => format!("the check allowed {}", HumanCount(allowed as u64)),
        _ => format!(
            "each check allowed at least {}",
            HumanCount(tally.allowed.iter().copied().min().unwrap_or(0) as u64)
        ),
    };
    format!("{found} in {}, of which {allowed}.", terminal::counted(tally.tried, "input"))
}

pub(crate) fn json(stack: &Stack, Pair { check, used }: Pair, entry: Entry<'_>) -> Value {
    let mut value = super::json::finding(entry);
    let libraries = stack.libraries.iter().map(|(name, version)| (&name[..], &version[..]));
    value["versions"] = libraries
        .chain(stack.versions(&stack.checks[check]))
        .chain(stack.versions(&stack.uses[used]))
        .collect();
    value
}

fn with_versions(stack: &Stack, chain: &Chain) -> String {
    let versions: Vec<String> = stack
        .versions(chain)
        .map(
            |(name, version)| {
                if name == chain.name { version.to_owned() } else { format!("{name} {version}") }
            },
        )
        .collect();
    safe_text::prose(&if versions.is_empty() {
        chain.name.clone()
    } else {
        format!("{} ({})", chain.name, versions.join(", "))
    })
}

/// A row for each use, and a numbered column for each check.
fn matrix(stack: &Stack, tally: &Tally, entries: &[(Pair, Entry<'_>)]) -> String {
    let cell = |pair: Pair| match entries.iter().filter(|(other, _)| *other == pair).count() {
        0 if tally.used.contains_key(&pair) => Cell::styled("·", DIM),
        0 => Cell::styled("?", DIM),
        count => Cell::styled(count, MARKED),
    };
    let mut rows = vec![terminal::heading(
        ["USE ↓  CHECK →".to_owned()].into_iter().chain((0..stack.checks.len()).map(column_label)),
    )];
    for (used, chain) in stack.uses.iter().enumerate() {
        let cells = (0..stack.checks.len()).map(|check| cell(Pair { check, used }));
        rows.push([Cell::plain(with_versions(stack, chain))].into_iter().chain(cells).collect());
    }
    let legend: Vec<String> = stack
        .checks
        .iter()
        .enumerate()
        .map(|(check, chain)| {
            format!("{}={}", column_label(check), with_versions(stack, chain).replace(' ', "\u{A0}"))
        })
        .collect();
    format!(
        "{}\n{}{DIM}A number counts the causes found, of which a matrix minimizes few; ? means that the use refused all.\n\
         `urldiff list` has them, and --check and --use give one pair in full.{DIM:#}\n",
        terminal::table(&rows),
        labelled("checks", &legend.join(", ")).replace('\u{A0}', " ")
    )
}

/// A to Z, then A1 and so on.
fn column_label(place: usize) -> String {
    let letter = char::from(b'A' + (place % 26) as u8);
    if place < 26 { letter.to_string() } else { format!("{letter}{}", place / 26) }
}
