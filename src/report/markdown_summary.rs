//! Markdown, for a job summary or a comment. Text from outside stands only in code spans.

use super::contents::{Contents, Item, Missed, WIDTH};
use super::markdown_syntax::{self, code};
use super::terminal::counted;
use crate::catalog::Status;

/// With these limits a summary stays below the megabyte that GitHub shows.
const MOST_IN_FULL: usize = 100;
const MOST_LISTED: usize = 500;
const MOST_MISSED: usize = 50;
const MOST_IDS: usize = 6;
const LONGEST_COMMAND: usize = 2000;

/// A name, and its findings.
type Fault<'a> = (&'a str, &'a [Item<'a>]);

pub(crate) fn render(view: &Contents<'_>) -> String {
    let title = match view.totals.new_faults {
        0 => "nothing new".to_owned(),
        count => counted(count, "new fault"),
    };
    let mut page = format!("# urldiff: {title}\n\n{}\n", view.summary);
    page.extend(view.notes.iter().map(|note| format!("\n> {}\n", code(note))));
    let faults = || {
        view.faults.iter().map(|fault| (&fault.name[..], &view.items[fault.items[0]..][..fault.items.len()]))
    };
    let with = |status| faults().filter(|(_, items)| items[0].status == status).collect::<Vec<Fault<'_>>>();
    let new = with(Status::New);
    let (in_full, more) = new.split_at(new.len().min(MOST_IN_FULL));
    page.extend(in_full.iter().map(details));
    for (title, items) in
        [("More new faults", more), ("Fixed", &with(Status::Fixed)), ("Accepted", &with(Status::Accepted))]
    {
        page += &folded(title, items);
    }
    page.extend(view.coverage.iter().map(missed_lines));
    page
}

fn missed_lines(Missed { share, lines }: &Missed) -> String {
    let line = |(place, text): &(String, String)| format!("- {}: {}\n", code(place), code(text));
    let more = (lines.len() > MOST_MISSED)
        .then(|| format!("- and {} more, which the HTML report has\n", lines.len() - MOST_MISSED));
    let list: String = lines.iter().take(MOST_MISSED).map(line).chain(more).collect();
    let folded = format!(
        "\n<details><summary>Lines that it missed: {}</summary>\n\n{list}\n</details>\n",
        lines.len()
    );
    format!("\nThe last search reached {}.\n{}", code(share), if lines.is_empty() { "" } else { &folded })
}

fn details(&(name, items): &Fault<'_>) -> String {
    let item = &items[0];
    let finding = item.entry.finding;
    let known = finding.known_cause().filter(|_| finding.audit.is_none());
    let mut lines = vec![
        format!("Input: {}", markdown_syntax::witness(&finding.effect.witness, WIDTH)),
        format!("Effect: {}", code(&item.effect)),
        format!("Cause: {}", known.map_or_else(|| code(&item.explanation), |known| known.text.to_owned())),
    ];
    lines.extend(finding.audit.as_ref().and(item.blame.as_ref()).map(|fix| format!("Fix: {}", code(fix))));
    lines.extend(item.at_fault.as_ref().map(|parser| format!("At fault: {} ({})", code(parser), item.kind)));
    lines.extend(known.map(|known| format!("Clause: {}", markdown_syntax::links(known.clauses))));
    lines.extend(item.reason.as_ref().map(|_| format!("Baseline: {}", code(&item.baseline))));
    let command = if item.reproduce.len() > LONGEST_COMMAND {
        &format!("urldiff show {}", item.id)
    } else {
        &item.reproduce
    };
    lines.push(format!("Reproduce: {}", code(command)));
    lines.push(format!("Findings: {}", ids(items)));
    format!("\n## {}: {}\n\n- {}\n", item.severity, code(name), lines.join("\n- "))
}

fn folded(title: &str, items: &[Fault<'_>]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let line = |&(name, items): &Fault<'_>| {
        let item = &items[0];
        let effect = code(&console::truncate_str(&item.effect, 160, "…"));
        let witness = markdown_syntax::witness(&item.entry.finding.effect.witness, 60);
        format!("- {} {}: {witness}: {effect}\n  - {}\n", item.severity, code(name), ids(items))
    };
    let mut lines: String = items.iter().take(MOST_LISTED).map(line).collect();
    if items.len() > MOST_LISTED {
        lines += &format!("- and {} more, which `urldiff list --all` shows\n", items.len() - MOST_LISTED);
    }
    format!("\n<details><summary>{title}: {}</summary>\n\n{lines}\n</details>\n", items.len())
}

fn ids(items: &[Item<'_>]) -> String {
    let named: Vec<String> = items.iter().take(MOST_IDS).map(|item| code(item.id)).collect();
    let more =
        if items.len() > MOST_IDS { format!(" and {} more", items.len() - MOST_IDS) } else { String::new() };
    named.join(", ") + &more
}
