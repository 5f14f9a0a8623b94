//! `urldiff fuzz`

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::catalog::{flood_marks, reached_lines};
use crate::cli::cataloguer::Cataloguer;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::interrupt::Signal;
use crate::cli::output::remark;
use crate::cli::parser_choice::Kind;
use crate::cli::parser_choice::start;
use crate::cli::recorded_answers::Answers;
use crate::cli::search_jobs::{self, Lane, Launcher, Plan, Totals, Until, schedule, workers};
use crate::cli::search_options::{SearchOptions, seed_or_fresh};
use crate::cli::session::{self, Session};
use crate::cli::{completeness, interrupt};
use crate::model::coverage::Reach;
use crate::model::{Case, Component, Folder, Op, Purpose, safe_text};
use crate::oracle::Oracle;
use crate::parsers::worker::Worker;
use crate::parsers::{Parser, ask};
use crate::report::coverage;
use crate::report::terminal::counted;
use crate::search::ablation::Part;
use crate::search::spool::Spool;
use crate::search::sweep::Share;

#[derive(clap::Args)]
pub(in crate::cli) struct Fuzz {
    #[command(flatten)]
    options: SearchOptions,
    /// End the search as soon as it meets this finding, or one that blames this parser
    #[arg(long, value_name = "ID|PARSER", value_delimiter = ',')]
    until: Vec<String>,
    /// Start from an empty corpus
    #[arg(long)]
    no_seeds: bool,
    /// For benchmarks: search without the mutator, the sweep, the feedback or the trade-words
    #[arg(long, hide = true, value_delimiter = ',')]
    without: Vec<Part>,
}

/// To start every parser once more pays only for so many inputs.
const LEAST_FOR_A_HELPER: usize = 500;

impl Fuzz {
    pub(super) fn with(options: SearchOptions) -> Self {
        Self { options, until: Vec::new(), no_seeds: false, without: Vec::new() }
    }

    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let (exit, oracle) = self.search(session)?;
        session.write_page(&oracle)?;
        Ok(exit)
    }

    /// Also gives the parsers, which are still running.
    pub(super) fn search(self, session: &Session) -> Result<(Exit, Oracle)> {
        let options = self.options.or(&session.config.fuzz);
        let time = options.time.map_or_else(|| session.config.time(), Ok)?;
        let (jobs, words) = (schedule::jobs(options.jobs)?, options.dictionary.words()?);
        let catalog = session.writable_catalog()?;
        let is_linked = |name: &str| session.choice.kind(name).is_ok_and(|kind| kind == Kind::Linked);
        let (linked, workers): (Vec<_>, Vec<_>) =
            start::chosen(&session.choice)?.into_iter().partition(|worker| is_linked(worker.name()));
        let has_subjects = !linked.is_empty() || !workers.is_empty();
        let turns = turns(&options.op, &linked, &workers);
        let launches = workers.iter().map(|worker| worker.launch.clone()).collect();
        let all_launches = linked.iter().chain(&workers).map(|worker| worker.launch.clone()).collect();
        let oracle = session::oracle_of(linked.into_iter().chain(workers).collect());
        let mut ops: Vec<Op> = turns.iter().map(|&(_, op)| op).collect();
        ops.dedup();
        let has_subject = |&op: &Op| oracle.parsers_of(op).any(|(id, _)| !id.is_reference());
        if has_subjects && !ops.iter().any(has_subject) {
            let ops: Vec<&str> = ops.iter().map(|op| op.name()).collect();
            let asked = if ops.is_empty() { "any operation".to_owned() } else { ops.join(" or ") };
            return Err(bad_input(format!(
                "no parser that takes part can do {asked}; `urldiff parsers` lists their operations"
            )));
        }
        session.check_idle_parsers(&oracle, &ops)?;
        let answers = Answers::ask(&oracle, &catalog)?;
        let scratch = self.no_seeds.then(|| tempfile::tempdir_in(session.folder.work())).transpose()?;
        let corpus =
            scratch.as_ref().map_or_else(|| session.folder.clone(), |scratch| Folder(scratch.path().into()));
        let linked_ops: Vec<Op> =
            turns.iter().filter(|(lane, _)| *lane == Lane::Linked).map(|&(_, op)| op).collect();
        let launcher = Launcher::prepare(options.engine, &corpus, &linked_ops)?;
        let stop = interrupt::watch()?;
        let spools = std::path::absolute(session.folder.spools())?;
        let spool = Spool(tempfile::Builder::new().prefix("run-").tempdir_in(spools)?.keep());
        let _claim = spool.claim()?;
        for &op in &ops {
            let mut subjects = oracle.parsers_of(op).filter(|(id, _)| !id.is_reference());
            subjects.try_for_each(|(_, parser)| spool.mark_subject(op, parser.name()))?;
        }
        let subjects = oracle.parsers().filter(|(_, parser)| is_linked(parser.name()));
        let seed = seed_or_fresh(options.seed);
        let plan = Plan {
            launcher,
            turns,
            jobs,
            shard: options.shard.unwrap_or(Share::WHOLE),
            time,
            runs: options.runs.map(NonZeroUsize::get),
            seed: (seed ^ seed >> 32) as u32,
            spool: spool.clone(),
            subjects: subjects
                .map(|(id, parser)| (parser.name().to_owned(), oracle.known_deviations(id)))
                .collect(),
            workers: workers::prepare(&oracle, launches),
            use_seeds: !self.no_seeds,
            without: self.without,
            dictionary: options.dictionary.dict.map(std::path::absolute).transpose()?,
            words,
        };
        let job_oracles = workers::start(&plan.workers, jobs, plan.runs.is_some())?;
        let answered_before = answered(&plan);
        let (time, parsers) =
            (humantime::format_duration(time), counted(plan.subjects.len() + plan.workers.len(), "parser"));
        remark(format_args!(
            "Searching {parsers} for {time} with {}, seed {seed}. Ctrl-C ends the search early.",
            counted(jobs, "job")
        ));
        let (start, mut until) = (Instant::now(), Until::new(&oracle, &catalog, &spool, self.until));
        let (totals, searched) = search_jobs::run(&plan, job_oracles, stop, || {
            if until.has_seen_all() {
                stop.store(true, Relaxed);
            }
        });
        until.has_seen_all();
        summarize(&totals, plan.subjects.len().max(plan.workers.len()), start.elapsed());
        if interrupt::received() == Some(Signal::Termination) {
            completeness::stopped(format_args!(
                "after {:.1?} of {time}. What it had found is catalogued",
                start.elapsed()
            ));
        } else if !stop.load(Relaxed) || totals.progress.inputs == 0 {
            totals
                .untried
                .iter()
                .for_each(|op| completeness::gap(format_args!("no input of {op} was tried")));
            for ((worker, before), now) in plan.workers.iter().zip(answered_before).zip(answered(&plan)) {
                let parser = oracle.parser(oracle.find(&worker.launch.name).expect("it takes part"));
                if now == before && ops.iter().any(|op| parser.supports(op.primitive())) {
                    completeness::gap(completeness::skipped_all(parser.name()));
                }
            }
        }
        for (_, parser) in oracle.parsers() {
            flood_marks::set(&session.folder, parser.name(), false)?;
        }
        tell_coverage(&plan, &session.folder)?;
        tell_fields_left_out(&oracle, session, &ops);
        let mut cataloguer = Cataloguer::new(&oracle, catalog);
        let helpers = (jobs - 1).min(totals.progress.kept / LEAST_FOR_A_HELPER);
        let helpers = if searched.is_ok() {
            workers::copies(&workers::prepare(&oracle, all_launches), helpers)?
        } else {
            Vec::new()
        };
        cataloguer.add_spool(&spool, helpers)?;
        let exit = cataloguer.finish(&answers, options.fail_on);
        spool.remove_if_empty();
        let exit = searched.and(exit)?;
        drop(cataloguer);
        Ok((exit, oracle))
    }
}

fn tell_coverage(plan: &Plan, folder: &Folder) -> Result<()> {
    let reach =
        |worker: &workers::Prepared| Some((worker.launch.name.clone(), worker.launch.coverage().reach()?));
    let subjects: BTreeMap<String, Reach> = plan.workers.iter().filter_map(reach).collect();
    if !subjects.is_empty() {
        let shares: Vec<String> = subjects.iter().map(|(name, reach)| coverage::share(name, reach)).collect();
        remark(format_args!("Reached {}, counting the functions that ran.", shares.join("; ")));
    }
    Ok(reached_lines::write(folder, &subjects)?)
}

/// A misspelled key in a user's wrapper would otherwise pass for agreement.
fn tell_fields_left_out(oracle: &Oracle, session: &Session, ops: &[Op]) {
    if !ops.contains(&Op::Parse) {
        return;
    }
    let whole = Case::new(Op::Parse, "https://u:p@a.example:81/p?q#f");
    for (_, parser) in oracle.parsers_of(Op::Parse) {
        if !session.choice.kind(parser.name()).is_ok_and(|kind| matches!(kind, Kind::Worker | Kind::Function))
        {
            continue;
        }
        let reading = ask(parser, &whole.request(Purpose::Display));
        let left_out = Component::OF_URL.iter().filter(|&&field| !reading.exposed.contains(field));
        let names: Vec<&str> = left_out.map(|field| field.name()).collect();
        if reading.is_accepted() && !names.is_empty() {
            let name = safe_text::prose(parser.name());
            remark(format_args!("Not compared, as {name} does not give them: {}.", names.join(", ")));
        }
    }
}

/// For each worker, how many inputs all its processes have answered so far.
fn answered(plan: &Plan) -> Vec<usize> {
    plan.workers.iter().map(|worker| worker.launch.reliability.answered.get()).collect()
}

/// Unless it is asked for, an operation that no subject has would only compare the references.
fn turns(asked: &[Op], linked: &[Worker], workers: &[Worker]) -> Vec<(Lane, Op)> {
    let has = |parsers: &[Worker], op: Op| parsers.iter().any(|parser| parser.supports(op.primitive()));
    let is_alone = linked.is_empty() && workers.is_empty();
    let mut turns = Vec::new();
    for &op in Op::ALL.iter().filter(|op| asked.is_empty() || asked.contains(op)) {
        let for_references = (is_alone || !asked.is_empty()) && !has(workers, op);
        turns.extend((has(linked, op) || for_references).then_some((Lane::Linked, op)));
        // A worker that writes no URL would spend the round trip on parsing, which has its own turn.
        let is_idle = op == Op::Roundtrip && asked.is_empty() && !workers.iter().any(Worker::serializes);
        turns.extend((has(workers, op) && !is_idle).then_some((Lane::Workers, op)));
    }
    turns
}

fn summarize(totals: &Totals, parsers: usize, elapsed: Duration) {
    let (inputs, share) = (counted(totals.progress.inputs, "input"), totals.progress.compared_percent());
    let (swept, kept) = (totals.swept_percent(), totals.progress.kept);
    let share =
        if parsers > 1 { format!(", {share}% accepted by two or more parsers") } else { String::new() };
    remark(format_args!(
        "{inputs} in {elapsed:.1?}{share}; sweep {swept}% done. Cataloguing {kept} of them."
    ));
    if totals.restarts > 0 {
        remark(format_args!(
            "A parser aborted or hung, and was started again {}.",
            counted(totals.restarts, "time")
        ));
    }
}
