//! `urldiff replay`

use std::collections::BTreeMap;

use anyhow::Result;

use crate::catalog::{Catalog, Record, Status};
use crate::cli::exit::Exit;
use crate::cli::output::{print, remark};
use crate::cli::session::{self, Session};
use crate::model::{Outcome, named_enum};
use crate::oracle::Oracle;
use crate::report::list;
use crate::report::terminal::{self, Cell, DIM, MARKED};
use crate::triage::stored_findings::still_shows;
use crate::triage::{Finding, Triage};

named_enum! {
    /// What today's parsers do with a finding's witnesses.
    enum Replayed("result") {
        /// As the catalog says.
        Same = "same",
        /// It occurs with another reading or a worse effect, or after it was fixed.
        Changed = "changed",
        /// It no longer occurs.
        Fixed = "fixed",
        /// It could not be tried.
        Skipped = "skipped",
        /// A witness shows this finding, which neither the catalog nor the baseline has.
        New = "new",
    }
}

pub(super) fn run(session: &Session) -> Result<Exit> {
    let (mut catalog, oracle) = (session.existing_catalog()?, session.oracle()?);
    let records: Vec<Record> = catalog.records().cloned().collect();
    if records.is_empty() {
        remark(format_args!(
            "The catalog in {} is empty, so there is nothing to replay.",
            session.folder.0.display()
        ));
    }
    let mut triage = Triage::new(&oracle, catalog.earlier_findings());
    for Record { finding, .. } in records.iter().filter(|record| record.finding.audit.is_none()) {
        for witness in [&finding.witness, &finding.effect.witness] {
            triage.add(&witness.to_case(finding.op));
        }
    }
    session::check(&oracle)?;
    let found = triage.found();
    let mut results: Vec<(Replayed, &str, String)> = Vec::new();
    for record in &records {
        let (result, note) = judge(&oracle, &catalog, record, &triage);
        results.push((result, &record.finding.id, note));
    }
    let unknown = found
        .values()
        .filter(|seen| catalog.get(&seen.id).is_none() && catalog.status_of_seen(seen) == Status::New);
    results.extend(unknown.map(|seen| (Replayed::New, seen.id.as_str(), list::witness(&seen.witness, 40))));
    results.sort();
    // A replay that finds all as it was writes nothing, so it works in a read-only checkout.
    for &(result, id, _) in &results {
        match result {
            Replayed::Fixed
                if catalog.get(id).is_some_and(|record| catalog.status(record) != Status::Fixed) =>
            {
                catalog.mark_fixed(id)?
            }
            Replayed::Changed | Replayed::New => catalog.add(&found[id])?,
            _ => {}
        }
    }
    let unaccepted = found.values().filter(|seen| catalog.status_of_seen(seen) == Status::New).count();
    print(&render(&results, unaccepted))?;
    Ok(Exit::found_if(unaccepted > 0))
}

fn judge(oracle: &Oracle, catalog: &Catalog, record: &Record, triage: &Triage<'_>) -> (Replayed, String) {
    let stored = &record.finding;
    let reads = |finding: &Finding| list::reading(finding, &finding.actual, 40);
    match triage.found().get(&stored.id) {
        None if stored.audit.is_some() => (Replayed::Skipped, "only its audit can repeat it".into()),
        None if oracle.find(&stored.actual.parser).is_none() => {
            (Replayed::Skipped, "its parser does not take part".into())
        }
        // The references have not changed, but a plain split counts only beside a parser that reads so.
        None if stored.at_fault.is_none() && stored.expected.outcome == Outcome::Rejected => {
            (Replayed::Skipped, "no parser that takes part reads the plain split".into())
        }
        None if stored.needs_debug_assertions() => (Replayed::Skipped, "it needs debug assertions".into()),
        None if catalog.status(record) != Status::Fixed && still_shows(oracle, stored) => {
            (Replayed::Same, "its witness is reported under another id".into())
        }
        None if catalog.acceptance(stored).is_some() => {
            (Replayed::Fixed, "accepted, but it no longer occurs".into())
        }
        None => (Replayed::Fixed, String::new()),
        Some(_) if catalog.status(record) == Status::Fixed => (Replayed::Changed, "it is back".into()),
        Some(today) if today.severity > stored.severity => {
            (Replayed::Changed, format!("{} is now {}", stored.severity, today.severity))
        }
        Some(today) if today.witness != stored.witness => {
            (Replayed::Changed, format!("it now needs {}", list::witness(&today.witness, 40)))
        }
        Some(today) if (&today.expected, &today.actual) != (&stored.expected, &stored.actual) => {
            (Replayed::Changed, format!("it read {}, and now reads {}", reads(stored), reads(today)))
        }
        Some(today) if catalog.status_of_seen(today) == Status::New => {
            (Replayed::Same, "not in the baseline".into())
        }
        Some(_) => (Replayed::Same, String::new()),
    }
}

fn render(results: &[(Replayed, &str, String)], unaccepted: usize) -> String {
    let mut counts = BTreeMap::from([(Replayed::Same, 0), (Replayed::Changed, 0), (Replayed::Fixed, 0)]);
    let mut rows = Vec::new();
    for (result, id, note) in results {
        *counts.entry(*result).or_default() += 1;
        let style = if *result == Replayed::Same { DIM } else { MARKED };
        rows.push(vec![Cell::styled(result, style), Cell::plain(id), Cell::plain(note)]);
    }
    let counts: Vec<String> = counts.iter().map(|(result, count)| format!("{count} {result}")).collect();
    format!("{}{}; {unaccepted} not in the baseline.\n", terminal::table(&rows), counts.join(", "))
}
