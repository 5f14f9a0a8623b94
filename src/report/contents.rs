//! What every format of `report` says about a catalog. All text here is safe to print, but has no format's escapes yet.

use serde::Serialize;

use super::faults::{self, Fault};
use super::{Entry, coverage, explanations, list, reproduce_command};
use crate::catalog::{Catalog, Status, flood_marks, reached_lines};
use crate::model::coverage::Reach;
use crate::model::{Component, Op, Severity, safe_text};
use crate::search::novelty::MOST_UNEXPLAINED;

/// A longer witness is shown by its ends.
pub(super) const WIDTH: usize = 400;

#[derive(Serialize)]
pub(crate) struct Contents<'a> {
    pub(super) version: &'static str,
    pub(super) totals: Totals,
    /// The totals as a sentence.
    pub(super) summary: String,
    /// Why the catalog may be incomplete.
    pub(super) notes: Vec<String>,
    /// The findings of each fault stand together.
    pub(super) items: Vec<Item<'a>>,
    pub(super) faults: Vec<FaultItems>,
    /// For each subject that the last search traced.
    pub(super) coverage: Vec<Missed>,
}

#[derive(Serialize)]
pub(super) struct Missed {
    pub share: String,
    /// The place and the text of each line.
    pub lines: Vec<(String, String)>,
}

#[derive(Serialize)]
pub(super) struct FaultItems {
    pub name: String,
    /// Its places among the items. The first stands for it.
    pub items: Vec<usize>,
}

#[derive(Serialize)]
pub(super) struct Totals {
    pub faults: usize,
    pub new_faults: usize,
    pub findings: usize,
    pub new: usize,
    pub accepted: usize,
    pub fixed: usize,
    pub unexplained: usize,
}

#[derive(Serialize)]
pub(super) struct Item<'a> {
    #[serde(skip)]
    pub entry: Entry<'a>,
    pub id: &'a str,
    pub status: Status,
    pub severity: Severity,
    pub op: Op,
    pub component: Component,
    pub at_fault: Option<String>,
    /// `bug`, `intended`, `permitted`, `standards differ`, `unexplained`, `changed` or `bypass`.
    pub kind: &'static str,
    /// The readable witness.
    pub witness: String,
    pub minimal: String,
    pub effect: String,
    pub explanation: String,
    /// Who is wrong; for a bypass, how to mend the check.
    pub blame: Option<String>,
    pub clauses: Vec<Citation>,
    /// The status as a sentence, with the reason.
    pub baseline: String,
    pub reason: Option<String>,
    pub reproduce: String,
}

#[derive(Serialize)]
pub(super) struct Citation {
    pub title: String,
    pub link: String,
}

impl<'a> Contents<'a> {
    pub(crate) fn of(catalog: &Catalog, mut entries: Vec<Entry<'a>>) -> Self {
        let mut faults = Vec::new();
        for Fault { name, entries: own } in faults::group(&std::mem::take(&mut entries)) {
            faults.push(FaultItems {
                name: safe_text::prose(&name),
                items: (entries.len()..).take(own.len()).collect(),
            });
            entries.extend(own);
        }
        let count = |status| entries.iter().filter(|entry| entry.status == status).count();
        let unread = catalog.unreadable.iter().map(|(path, problem)| {
            let name = path.file_name().unwrap_or_default().display();
            safe_text::prose(&format!("reports/{name} is left out, as it cannot be read: {problem}"))
        });
        let others = catalog.records().count() - entries.len();
        let filtered = (others > 0).then(|| format!(" The filters leave out {others} more."));
        Self {
            version: env!("CARGO_PKG_VERSION"),
            totals: Totals {
                faults: faults.len(),
                new_faults: faults.iter().filter(|fault| entries[fault.items[0]].is_new()).count(),
                findings: entries.len(),
                new: count(Status::New),
                accepted: count(Status::Accepted),
                fixed: count(Status::Fixed),
                unexplained: entries.iter().filter(|entry| entry.finding.is_unexplained()).count(),
            },
            summary: list::totals(&entries).trim_end().to_owned() + &filtered.unwrap_or_default(),
            notes: flood_marks::parsers(&catalog.folder)
                .iter()
                .map(|parser| flood_note(parser))
                .chain(unread)
                .collect(),
            items: entries.iter().map(|&entry| Item::of(catalog, entry)).collect(),
            faults,
            coverage: reached_lines::read(&catalog.folder).iter().map(missed).collect(),
        }
    }
}

fn missed((subject, reach): (&String, &Reach)) -> Missed {
    let lines = reach.missed.iter().map(|line| (coverage::place(line), safe_text::prose(&line.text)));
    Missed { share: coverage::share(subject, reach), lines: lines.collect() }
}

impl<'a> Item<'a> {
    fn of(catalog: &Catalog, entry: Entry<'a>) -> Self {
        let found = entry.finding;
        let known = found.known_cause().filter(|_| found.audit.is_none());
        let acceptance = catalog.acceptance(found);
        let (explanation, blame) = match (&found.audit, known) {
            (Some(story), _) => (
                safe_text::prose(&story.why),
                Some(safe_text::prose(&story.fix)).filter(|fix| !fix.is_empty()),
            ),
            (None, Some(known)) => {
                (known.text.to_owned(), Some(explanations::blame(known, found.at_fault.as_deref())))
            }
            (None, None) => (explanations::without_cause(found), None),
        };
        let saw = found.audit.iter().map(|story| format!("{}; ", story.saw));
        let clauses = known.iter().flat_map(|known| known.clauses);
        Self {
            entry,
            id: &found.id,
            status: entry.status,
            severity: found.severity,
            op: found.op,
            component: found.component,
            at_fault: found.at_fault.as_deref().map(safe_text::prose),
            kind: explanations::kind(found),
            witness: list::witness(&found.effect.witness, WIDTH),
            minimal: list::witness(&found.witness, WIDTH),
            effect: safe_text::prose(&(saw.collect::<String>() + &found.effect.text)),
            explanation,
            blame,
            clauses: clauses
                .map(|clause| Citation { title: clause.to_string(), link: clause.link() })
                .collect(),
            baseline: explanations::status(entry, acceptance),
            reason: acceptance.map(|acceptance| safe_text::prose(&acceptance.reason)),
            reproduce: reproduce_command::finding(found, None),
        }
    }
}

pub(crate) fn flood_note(parser: &str) -> String {
    format!(
        "{} flooded the search with unexplained differences. They were capped at {MOST_UNEXPLAINED} inputs a job and \
         operation, so some of its findings may be missing. Check its adapter and its standard.",
        safe_text::prose(parser)
    )
}
