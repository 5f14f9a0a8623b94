//! `urldiff scan`

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use crate::cli::examine_files::{self, ListOptions, Listed, Reader};
use crate::cli::exit::{Exit, bad_input};
use crate::cli::fail_on::FailOn;
use crate::cli::output::{print, remark, stream};
use crate::cli::parser_choice::start;
use crate::cli::search_jobs::{schedule, workers};
use crate::cli::session::{self, Session};
use crate::cli::{completeness, interrupt};
use crate::model::json::json_line;
use crate::model::{Op, Purpose};
use crate::oracle::{Examination, Observation};
use crate::parsers::worker::reliability::is_too_often;
use crate::report::scan::{self, Count};
use crate::report::terminal::counted;
use crate::report::{Entry, json};
use crate::triage::{BulkTriage, Triage};

#[derive(clap::Args)]
pub(in crate::cli) struct Scan {
    /// URL lists, CSV, TSV, JSON Lines, HAR, logs, sitemaps, any of them in gzip, corpus folders, or - for
    /// standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The operations [default: target for a log, resolve with a base, else parse]
    #[arg(long, value_delimiter = ',', value_name = "OP,...")]
    op: Vec<Op>,
    #[command(flatten)]
    options: ListOptions,
    /// Print every affected line with each parser's value. Nothing of it is stored
    #[arg(long)]
    lines: bool,
    /// How many threads examine the inputs [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    fail_on: FailOn,
    /// Write one line of JSON for each finding, or with --lines for each affected line
    #[arg(long)]
    json: bool,
}

/// Most inputs show no difference, and their readings need not be kept.
struct Scanned {
    has_read: Vec<bool>,
    difference: Option<Examination>,
}

impl Scanned {
    fn of(examination: Examination) -> Self {
        let has_read = examine_files::has_read(&examination).collect();
        Self { has_read, difference: (!examination.observations.is_empty()).then_some(examination) }
    }
}

impl Scan {
    pub(super) fn run(mut self, session: &Session) -> Result<Exit> {
        self.op.sort();
        self.op.dedup();
        let (mut catalog, jobs) = (session.writable_catalog()?, schedule::jobs(self.jobs)?);
        let parsers = start::chosen(&session.choice)?;
        let launches: Vec<_> = parsers.iter().map(|parser| parser.launch.clone()).collect();
        let oracle = session::oracle_of(parsers);
        let copies =
            || workers::copies(&workers::prepare(&oracle, launches.clone()), if jobs > 1 { jobs } else { 0 });
        let mut triage = BulkTriage::new(Triage::new(&oracle, catalog.earlier_findings()));
        let mut counts: BTreeMap<String, Count> = BTreeMap::new();
        let (mut affected, mut last_affected, mut unread, mut fleeting) = (0, 0, 0, 0);
        let (mut have_read, mut ops) = (vec![false; oracle.subjects().count()], BTreeSet::new());
        let mut take = |Listed { place, serial, case }: &Listed, scanned: &Scanned| {
            unread += usize::from(!scanned.has_read.contains(&true));
            for (has_read, now) in have_read.iter_mut().zip(&scanned.has_read) {
                *has_read |= now;
            }
            ops.insert(case.op);
            let Some(examination) = &scanned.difference else { return Ok(()) };
            let mut shown: Vec<(String, &Observation)> = Vec::new();
            for observation in &examination.observations {
                let ids = triage.ids(case, observation);
                fleeting += usize::from(ids.is_empty());
                for id in ids.iter() {
                    Count::add(&mut counts, id, *serial, place, observation.severity);
                    affected += usize::from(std::mem::replace(&mut last_affected, *serial) != *serial);
                    if self.lines && shown.iter().all(|(known, _)| known != id) {
                        shown.push((id.clone(), observation));
                    }
                }
            }
            let render = if self.json { scan::line_as_json } else { scan::line };
            Ok(if shown.is_empty() {
                Ok(())
            } else {
                stream(&render(&oracle, place, case, examination, &shown))
            }?)
        };
        let stop = interrupt::watch()?;
        let purpose = if self.lines && self.json { Purpose::Display } else { Purpose::Search };
        let reader =
            Reader { options: &self.options, ops: &self.op, oracle: &oracle, copies: &copies, purpose, stop };
        let tally = reader.read(&self.paths, Scanned::of, &mut take);
        triage.found().values().try_for_each(|finding| catalog.add(finding))?;
        let entries: Vec<Entry<'_>> =
            triage.found().values().map(|finding| Entry::seen(&catalog, finding)).collect();
        let exit = self.fail_on.exit(&entries);
        let tally = match tally {
            Err(error) if crate::cli::output::is_closed_pipe(&error) => return Ok(exit),
            tally => session::ensure_answering(&oracle).and(tally)?,
        };
        if stop.load(Relaxed) {
            completeness::stopped(format_args!(
                "after {}. What it had found is catalogued",
                counted(tally.inputs, "input")
            ));
        } else if tally.inputs == 0 {
            return Err(bad_input(format!("there was no URL to scan{}", tally.left_out())));
        }
        let rows = scan::worst_first(&entries, &counts);
        let totals = format!(
            "{} scanned, of which {} {}{}.",
            counted(tally.inputs, "input"),
            indicatif::HumanCount(affected as u64),
            if affected == 1 { "shows a difference" } else { "show a difference" },
            tally.left_out()
        );
        if self.json {
            let line = |&(entry, count): &(Entry<'_>, &Count)| {
                json_line(&count.added_to(json::finding(entry))) + "\n"
            };
            if !self.lines {
                print(&rows.iter().map(line).collect::<String>())?;
            }
            remark(totals);
        } else {
            print(&format!("{}{totals}\n", scan::summary(&rows)))?;
        }
        for (id, _) in oracle.subjects().zip(&have_read).filter(|(_, has_read)| !**has_read) {
            let parser = oracle.parser(id);
            if ops.iter().any(|op| parser.supports(op.primitive()))
                && (unread > 0 || session.choice.names(parser.name()))
            {
                completeness::gap(completeness::skipped_all(parser.name()));
            }
        }
        if unread > 0 && !have_read.is_empty() {
            completeness::gap(format_args!(
                "only the references could read {}, as the parsers skip them or lack their operation; see --op and --parsers",
                counted(unread, "input")
            ));
        }
        let unrepeated = format!("{} did not repeat, and went uncounted", counted(fleeting, "difference"));
        if is_too_often(fleeting, tally.inputs) {
            completeness::gap(unrepeated);
        } else if fleeting > 0 {
            remark(format_args!("warning: {unrepeated}."));
        }
        if triage.is_flooded {
            completeness::gap(
                "a parser gave so many unexplained differences that later ones were not minimized",
            );
        }
        if !ops.is_empty() {
            session.check_idle_parsers(&oracle, &Vec::from_iter(ops))?;
        }
        Ok(exit.max(tally.exit()))
    }
}
