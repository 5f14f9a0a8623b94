//! `urldiff replay`

mod table;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use self::table::{NOT_ACCEPTED, Replayed, Row, render};
use crate::catalog::answer_file::{self, AnswerFile};
use crate::catalog::{Catalog, Record, Status};
use crate::cli::exit::{Exit, bad_input};
use crate::cli::fail_on::FailOn;
use crate::cli::output::print;
use crate::cli::parser_choice::start;
use crate::cli::recorded_answers::Answers;
use crate::cli::session::{self, Session};
use crate::cli::stored_bypasses::Replayer;
use crate::cli::{completeness, renamed_findings, stored_slow_inputs, trust};
use crate::model::{Outcome, safe_text};
use crate::oracle::Oracle;
use crate::parsers::{Parser, references};
use crate::report::{Entry, list};
use crate::triage::stored_findings::{Successor, successor};
use crate::triage::{Finding, Triage, Verdict};

#[derive(clap::Args)]
pub(in crate::cli) struct Replay {
    #[command(flatten)]
    fail_on: FailOn,
    /// Call this function of a stored bypass or slow input, although it has not been run from this folder (repeatable)
    #[arg(long, value_name = "FUNCTION")]
    trust: Vec<String>,
    /// Only count the accepted findings that occur as recorded
    #[arg(long)]
    brief: bool,
    #[arg(skip)]
    without_bypasses: bool,
}

impl Replay {
    /// There, each audit tries its own bypasses again.
    pub(super) fn in_check(fail_on: FailOn) -> Self {
        Self { fail_on, trust: Vec::new(), brief: true, without_bypasses: true }
    }
}

pub(super) fn run(
    session: &Session,
    Replay { fail_on, trust, brief, without_bypasses }: Replay,
) -> Result<Exit> {
    let mut catalog = session.existing_catalog()?;
    let oracle = start_parsers(session, &catalog)?;
    let records: Vec<Record> =
        catalog.records().filter(|it| !without_bypasses || it.finding.audit.is_none()).cloned().collect();
    let answers = Answers::ask(&oracle, &catalog)?;
    let mut triage = Triage::new(&oracle, catalog.earlier_findings());
    for Record { finding, .. } in &records {
        if !matches!(finding.verdict, Verdict::Bypass | Verdict::Changed | Verdict::Slow) {
            triage.add(&finding.witness.to_case(finding.op));
            triage.add(&finding.effect.witness.to_case(finding.op));
        }
    }
    session::ensure_answering(&oracle)?;
    let mut found = triage.found().clone();
    // What has no verdict here is judged below, by what was found of it today.
    let (mut replayer, mut verdicts) = (Replayer::new(&session.choice, &trust), BTreeMap::new());
    for record @ Record { finding, .. } in &records {
        // With `--parsers`, the user has asked about those alone.
        let is_due = !session.choice.is_narrowed() && catalog.status(record) != Status::Fixed;
        let (today, verdict) = if let Some(story) = &finding.audit {
            of_bypass(finding, replayer.gets_through(finding, story), is_due)
        } else if finding.verdict == Verdict::Slow {
            of_slow_input(finding, stored_slow_inputs::time_again(&session.choice, &trust, finding), is_due)
        } else {
            continue;
        };
        found.extend(today.map(|today| (today.id.clone(), today)));
        verdicts.extend(verdict.map(|verdict| (&finding.id, verdict)));
    }
    renamed_findings::keep_accepted(&oracle, &mut catalog, found.values())?;
    let mut rows: Vec<Row<'_>> = Vec::new();
    for record in records.iter().filter(|record| record.finding.verdict != Verdict::Changed) {
        let id = &record.finding.id;
        let (result, note) =
            verdicts.remove(id).unwrap_or_else(|| judge(&oracle, &catalog, &answers, record, found.get(id)));
        rows.push((result, id, note));
    }
    let unknown = found
        .values()
        .filter(|seen| catalog.get(&seen.id).is_none() && catalog.status_of_seen(seen) == Status::New);
    rows.extend(unknown.map(|seen| (Replayed::New, seen.id.as_str(), list::witness(&seen.witness, 40))));
    // A replay that finds all as it was writes nothing, so it works in a read-only checkout.
    for &(result, id, _) in &rows {
        let is_fixed = catalog.get(id).is_some_and(|record| catalog.status(record) == Status::Fixed);
        match (result, found.get(id)) {
            (Replayed::Fixed, _) if !is_fixed => catalog.mark_fixed(id)?,
            (Replayed::Changed | Replayed::New, Some(today)) => catalog.add(today)?,
            _ => {}
        }
    }
    let undone =
        records.iter().filter(|it| catalog.status(it) == Status::New && answers.is_undone(&it.finding));
    rows.extend(undone.map(|it| (Replayed::Fixed, it.finding.id.as_str(), "it no longer occurs".to_owned())));
    answers.save(&mut catalog)?;
    answers.note_fixes();
    if !without_bypasses
        && answers.0.is_empty()
        && rows.iter().all(|(result, ..)| *result == Replayed::Skipped)
    {
        completeness::gap(format_args!("there is nothing to replay in {}", session.folder.0.display()));
    }
    rows.sort();
    let entries: Vec<Entry<'_>> =
        found.values().chain(answers.changed()).map(|seen| Entry::seen(&catalog, seen)).collect();
    print(&render(rows, &answers, entries.iter().filter(|entry| entry.is_new()).count(), brief))?;
    Ok(fail_on.exit(&entries))
}

/// What occurs today, and the result for the stored finding if that is not it.
type Retried = (Option<Finding>, Option<(Replayed, String)>);

fn of_bypass(stored: &Finding, gets_through: Result<bool, String>, is_due: bool) -> Retried {
    match gets_through {
        Ok(true) => (Some(stored.clone()), None),
        Ok(false) => (
            None,
            Some((Replayed::Fixed, "its witnesses no longer get through; an audit looks for others".into())),
        ),
        Err(problem) => {
            if is_due {
                completeness::gap(format_args!("a bypass was not replayed: {problem}"));
            }
            (None, Some((Replayed::Skipped, safe_text::prose(problem.lines().next().unwrap_or_default()))))
        }
    }
}

fn of_slow_input(stored: &Finding, timed: Result<Option<Finding>>, is_due: bool) -> Retried {
    match timed {
        Ok(Some(today)) if today.id == stored.id => (Some(today), None),
        Ok(Some(today)) => {
            (Some(today), Some((Replayed::Skipped, "its time now grows in another order".into())))
        }
        Ok(None) => (None, Some((Replayed::Fixed, "it is no longer slow".into()))),
        Err(problem) => {
            if is_due {
                completeness::gap(format_args!("a slow input was not timed: {problem}"));
            }
            (None, Some((Replayed::Skipped, "its parser does not take part".into())))
        }
    }
}

/// Unless the user has chosen, the whole catalog is meant, and so every parser that it is about.
fn start_parsers(session: &Session, catalog: &Catalog) -> Result<Oracle> {
    let choice = &session.choice;
    let mut parsers = start::for_catalog(choice, catalog)?;
    let mut absent = BTreeSet::new();
    if !choice.is_narrowed() {
        let occurring = catalog
            .records()
            .filter(|record| catalog.status(record) != Status::Fixed && record.finding.growth.is_none());
        absent.extend(occurring.filter_map(|record| record.finding.at_fault.clone()));
        for path in answer_file::paths(&catalog.folder)? {
            absent.extend(AnswerFile::read(&path).map_err(bad_input)?.map(|file| file.parser));
        }
    }
    absent.retain(|name| {
        references::named(name).is_none() && parsers.iter().all(|parser| parser.name() != name)
    });
    for name in absent {
        match trust::is_safe_to_start(choice, &name).then(|| start::one(choice, &name)) {
            Some(Ok(parser)) => parsers.push(parser),
            Some(Err(error)) => completeness::gap(error),
            None => completeness::gap(format_args!(
                "{name} was not replayed. Name it with --worker or --parsers, or leave it out with --parsers"
            )),
        }
    }
    Ok(session::oracle_of(parsers))
}

/// Why a finding that today's parsers did not give is missing.
fn judge_unseen(
    oracle: &Oracle,
    catalog: &Catalog,
    answers: &Answers,
    record: &Record,
) -> (Replayed, &'static str) {
    let (stored, parser) = (&record.finding, &record.finding.actual.parser);
    if oracle.find(parser).is_none() {
        return (Replayed::Skipped, "its parser does not take part");
    }
    // The references have not changed, but a plain split counts only beside a parser that reads so.
    if stored.at_fault.is_none() && stored.expected.outcome == Outcome::Rejected {
        return (Replayed::Skipped, "no parser that takes part reads the plain split");
    }
    if stored.needs_debug_assertions() {
        return (Replayed::Skipped, "it needs debug assertions");
    }
    if catalog.status(record) != Status::Fixed {
        match successor(oracle, stored) {
            Successor::Renamed(_) => return (Replayed::Same, "its witness is reported under another id"),
            Successor::Unknown => {
                completeness::gap(format_args!(
                    "{parser} now skips witnesses of its findings, so they were not replayed. If that is meant, delete their files"
                ));
                return (Replayed::Skipped, "its parser skips the witness, or lacks its operation");
            }
            // Its known deviations are measured on examples, and it may skip those too.
            Successor::Gone if answers.has_skipped(parser) => {
                return (Replayed::Skipped, "its parser now skips inputs that it took");
            }
            // To drop a safety check makes its findings go too.
            Successor::Gone if answers.has_changed(parser) => {
                return (
                    Replayed::Skipped,
                    "it does not occur, but its parser's changes need a review first",
                );
            }
            Successor::Gone if completeness::is_unstable(parser) => {
                return (Replayed::Skipped, "its parser does not answer alike each time");
            }
            Successor::Gone => {}
        }
    }
    (
        Replayed::Fixed,
        if catalog.acceptance(stored).is_some() { "accepted, but it no longer occurs" } else { "" },
    )
}

fn judge(
    oracle: &Oracle,
    catalog: &Catalog,
    answers: &Answers,
    record: &Record,
    today: Option<&Finding>,
) -> (Replayed, String) {
    let stored = &record.finding;
    let reads = |finding: &Finding| list::reading(finding, &finding.actual, 40);
    match today {
        None => {
            let (result, note) = judge_unseen(oracle, catalog, answers, record);
            (result, note.to_owned())
        }
        Some(_) if catalog.status(record) == Status::Fixed => (Replayed::Changed, "it is back".into()),
        Some(today) if today.severity > stored.severity => {
            (Replayed::Changed, format!("{} is now {}", stored.severity, today.severity))
        }
        Some(today) if today.witness != stored.witness => {
            (Replayed::Changed, format!("it now needs {}", list::witness(&today.witness, 40)))
        }
        Some(today) if (&today.expected, &today.actual) != (&stored.expected, &stored.actual) => {
            let values = [stored, today].map(|it| {
                it.actual
                    .value
                    .as_ref()
                    .map_or("‹none›".to_owned(), |value| safe_text::clipped(&value.0, 40))
            });
            let note = match ([stored, today].map(reads), values) {
                ([old, new], _) | (_, [old, new]) if old != new => {
                    format!("it read {old}, and now reads {new}")
                }
                _ => format!("{} now reads it otherwise", safe_text::prose(&today.expected.parser)),
            };
            (Replayed::Changed, note)
        }
        Some(today) if catalog.status_of_seen(today) == Status::New => (Replayed::Same, NOT_ACCEPTED.into()),
        Some(_) => (Replayed::Same, String::new()),
    }
}
