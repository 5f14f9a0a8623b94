//! `urldiff diff`

mod lost_abilities;
mod sides;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::lost_abilities::LostAbilities;
use self::sides::Acceptances;
use crate::cli::dictionary_file::DictionaryOption;
use crate::cli::examine_files::{ListOptions, Reader};
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::{print, remark};
use crate::cli::search_jobs::schedule;
use crate::cli::search_jobs::workers::{self, Prepared, Running};
use crate::cli::search_options::seed_or_fresh;
use crate::cli::session::{self, Session};
use crate::cli::{argument_values, completeness, interrupt, timed_subjects};
use crate::model::json::json_line;
use crate::model::{Case, Op, Purpose};
use crate::oracle::Oracle;
use crate::parsers::Parser;
use crate::parsers::worker::{Launch, Worker};
use crate::report::{self, terminal::counted};
use crate::search::differential;
use crate::search::driver::{Budget, Search};
use crate::search::sweep::Share;
use crate::search::{growth, neighbours, source};
use crate::triage::changes::{self, Change, Changes, Direction};

#[derive(clap::Args)]
pub(in crate::cli) struct Diff {
    /// A parser's name, or a release: url@2.5.2, url@path:../rust-url, mine@git:main, python-urllib3@1.26.4,
    /// python:FILE:FUNCTION@pypi:NAME==VERSION, node:FILE:FUNCTION@npm:NAME@VERSION, NAME@runtime:PATH
    old: String,
    /// The one to compare it with
    new: String,
    /// Your own inputs, in any file or folder that `scan` reads, or - for standard input [default: search]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The operations [default: all that both have; for your own inputs, as for `scan`]
    #[arg(long, value_delimiter = ',', value_name = "OP,...")]
    op: Vec<Op>,
    #[command(flatten)]
    options: ListOptions,
    /// How long to search
    #[arg(long, default_value = "20s", value_parser = argument_values::duration)]
    time: Duration,
    /// Stop each job after this many inputs of each operation, if the time is not up before
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// The seed of the random search [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many searches run at once [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// An input that the search starts from, such as one that a validator allows (repeatable)
    #[arg(long, value_name = "INPUT")]
    example: Vec<String>,
    /// Start from an empty corpus
    #[arg(long)]
    no_seeds: bool,
    #[command(flatten)]
    dictionary: DictionaryOption,
    /// Compare the two although they report the same versions, as two builds of one release do
    #[arg(long)]
    same_versions: bool,
    /// Which changes make the status 1
    #[arg(long, default_value = "any")]
    fail_on: FailOn,
    /// Write one line of JSON for each change
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FailOn {
    /// Every change
    Any,
    /// Only one in which the new parser alone leaves its standard, or a validator newly allows an input
    Regression,
}

/// One part in so many of the time goes into the search for slow inputs.
const FOR_GROWTH: u32 = 5;
/// So many of the inputs that a validator allows get each small edit.
const MOST_EDITED: usize = 20;
/// A search of fewer has not even got through its seeds.
const FEWEST_INPUTS: usize = 200;

impl Diff {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let pair = sides::start(&session.choice, [&self.old, &self.new], &self.example)?;
        if !self.same_versions {
            sides::check_they_differ(&session.choice, [&pair[0], &pair[1]])?;
        }
        let ops = self.ops(&pair)?;
        let [old, new] = [0, 1].map(|side| sides::describe(&pair[side]));
        let launches: Vec<Launch> = pair.iter().map(|worker| worker.launch.clone()).collect();
        remark(format_args!("From {old} to {new}."));
        let are_functions = session.choice.function(&self.new)?.is_some() || pair[1].is_validator();
        let stop = interrupt::watch()?;
        let (changes, exit) = if self.paths.is_empty() {
            let seed = seed_or_fresh(self.seed);
            remark(format_args!("Searching for {}, seed {seed}.", humantime::format_duration(self.time)));
            let (pair, of_speed) = self.changes_of_speed(pair, &ops, seed, stop)?;
            let prepared = workers::prepare(&session::oracle_of(pair), launches);
            (
                self.search(&prepared, &ops, seed, stop)?.into_iter().chain(of_speed).collect(),
                Exit::NothingNew,
            )
        } else {
            self.compare_own(&session::oracle_of(pair), launches, &ops, are_functions, stop)?
        };
        print(&match self.json {
            true => changes.iter().map(|change| json_line(change) + "\n").collect(),
            false if changes.is_empty() && stop.load(Relaxed) => String::new(),
            false => report::diff::render(&changes),
        })?;
        let fails = |change: &Change| {
            self.fail_on == FailOn::Any
                || matches!(change.change, Direction::Regressed | Direction::NewlyAllowed)
        };
        Ok(exit.max(Exit::found_if(changes.iter().any(fails))))
    }

    fn ops(&self, pair: &[Worker]) -> Result<Vec<Op>> {
        let both_have = |op: &Op| pair.iter().all(|worker| worker.supports(*op));
        // A round trip asks a parser for nothing but `parse`.
        let mut ops: Vec<Op> = match (&self.op[..], self.paths.is_empty()) {
            ([], true) => Op::ALL.iter().copied().filter(both_have).collect(),
            ([], false) => return Ok(Vec::new()),
            (asked, _) => asked.iter().map(|op| op.primitive()).collect(),
        };
        ops.sort();
        ops.dedup();
        match ops.iter().find(|op| !both_have(op)) {
            Some(op) => Err(bad_input(format!("{} and {} cannot both do {op}", self.old, self.new))),
            None if ops.is_empty() => {
                Err(bad_input(format!("{} and {} have no operation in common", self.old, self.new)))
            }
            None if !self.op.is_empty() => Ok(ops),
            None => {
                let is_lost = |op: &&Op| pair[0].supports(**op) && !pair[1].supports(**op);
                for op in Op::ALL.iter().filter(is_lost) {
                    completeness::gap(format_args!(
                        "{} cannot do {op}; --op chooses what to compare",
                        self.new
                    ));
                }
                Ok(ops)
            }
        }
    }

    /// Each side is searched in a thread of its own.
    fn changes_of_speed(
        &self,
        pair: Vec<Worker>,
        ops: &[Op],
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<(Vec<Worker>, Vec<Change>)> {
        if cfg!(not(target_os = "linux")) {
            remark("note: running times are compared only on Linux.");
            return Ok((pair, Vec::new()));
        }
        let words = self.dictionary.words()?;
        let deadline = Some(Instant::now() + self.time / FOR_GROWTH);
        let budget =
            Budget { runs: self.runs.map(|runs| runs.get().div_ceil(100)), deadline, stop: Some(stop) };
        let search = |worker: Worker| {
            let hunted = growth::hunt(&worker, ops, &words, &self.example, seed, budget)
                .map_err(anyhow::Error::msg)?;
            timed_subjects::note_gaps(worker.name(), &hunted);
            Ok((hunted, worker))
        };
        let (hunts, pair): (Vec<_>, Vec<_>) = schedule::in_parallel(pair, search, || ())?.into_iter().unzip();
        timed_subjects::summarize(&hunts);
        let mut changes = Vec::new();
        for (side, (op, growth)) in hunts
            .into_iter()
            .enumerate()
            .flat_map(|(side, hunted)| hunted.found.into_iter().map(move |it| (side, it)))
        {
            changes.extend(changes::change_of_speed(&pair, side, op, growth).map_err(anyhow::Error::msg)?);
        }
        Ok((pair, changes))
    }

    fn search(&self, pair: &[Prepared], ops: &[Op], seed: u64, stop: &AtomicBool) -> Result<Vec<Change>> {
        let jobs = schedule::jobs(self.jobs)?;
        let words = self.dictionary.words()?;
        let oracles = workers::start(pair, jobs, self.runs.is_some())?;
        let (start, compared, accepted) = (Instant::now(), AtomicUsize::new(0), Acceptances::default());
        let is_of_validators = pair[0].launch.is_validator;
        let run_job = |(job, mut running): (usize, Running)| -> Result<(Changes, LostAbilities)> {
            let (mut changes, mut lost) = (Changes::default(), LostAbilities::default());
            for (op, end) in schedule::turns(ops, |op| op, job, self.time - self.time / FOR_GROWTH) {
                let mut source = running.source(op, Share::WHOLE.part(job, jobs), &words, &[]);
                if op == Op::Parse {
                    source.first.extend(self.example.iter().map(|example| Case::new(op, example.as_str())));
                }
                if !self.no_seeds {
                    source.later.extend(source::seeds(op));
                }
                let budget = Budget {
                    runs: self.runs.map(NonZeroUsize::get),
                    deadline: Some(start + end),
                    stop: Some(stop),
                };
                let mut edited = 0;
                let mut ask = |oracle: &Oracle, batch, search: &mut Search| {
                    let examined = differential::examine(oracle, batch, search);
                    for one in &examined {
                        compared.fetch_add(usize::from(sides::is_compared(&one.examination)), Relaxed);
                        let is_accepted = accepted.add(&one.examination);
                        if is_accepted
                            && is_of_validators
                            && edited < MOST_EDITED
                            && one.case.len() <= 200
                            && search.source.first.len() < 100
                        {
                            edited += 1;
                            search.source.first.extend(neighbours::of(&one.case));
                        }
                        changes.add(oracle, &one.case, &one.examination);
                        lost.add(oracle, &one.case, &one.examination);
                    }
                    session::ensure_answering(oracle).map(|()| examined.len())
                };
                running.guiding(&mut Search::new(source, seed), |oracle, search| {
                    search.run(budget, |batch, search| ask(oracle, batch, search))
                })?;
            }
            Ok((changes, lost))
        };
        let (changes, lost): (Vec<_>, Vec<_>) =
            schedule::in_parallel(oracles.into_iter().enumerate(), run_job, || ())?.into_iter().unzip();
        LostAbilities::report(&lost, &self.new);
        let changes = changes.into_iter().fold(Changes::default(), Changes::merge).into_list();
        let compared = compared.into_inner();
        summarize(compared, "")?;
        if compared < FEWEST_INPUTS && self.runs.is_none() {
            completeness::gap("the sides were too slow for a search in this time; give it more --time");
        }
        accepted.tell(true);
        Ok(changes)
    }

    /// Every changed input is listed as it is.
    fn compare_own(
        &self,
        oracle: &Oracle,
        launches: Vec<Launch>,
        ops: &[Op],
        are_functions: bool,
        stop: &AtomicBool,
    ) -> Result<(Vec<Change>, Exit)> {
        let jobs = schedule::jobs(self.jobs)?;
        let copies =
            || workers::copies(&workers::prepare(oracle, launches.clone()), if jobs > 1 { jobs } else { 0 });
        let accepted = Acceptances::default();
        let (mut changes, mut compared, mut unread) = (Vec::new(), 0, 0);
        let mut lost = LostAbilities::default();
        let reader =
            Reader { options: &self.options, ops, oracle, copies: &copies, purpose: Purpose::Reread, stop };
        let tally = reader.read(&self.paths, |whole| whole, &mut |listed, examination| {
            *if sides::is_compared(examination) { &mut compared } else { &mut unread } += 1;
            accepted.add(examination);
            lost.add(oracle, &listed.case, examination);
            let change = |difference| Change {
                source: Some(listed.place.to_string()),
                ..Change::of(oracle, &listed.case, examination, difference)
            };
            changes.extend(changes::changed_components(oracle, examination).into_iter().map(change));
            Ok(())
        })?;
        LostAbilities::report(&[lost], &self.new);
        let unread = (unread > 0).then(|| format!("; {unread} that one of them cannot read (see --op)"));
        summarize(compared, &(tally.left_out() + &unread.unwrap_or_default()))?;
        accepted.tell(are_functions);
        Ok((changes, tally.exit()))
    }
}

/// To report no change on no input would pass for a result.
fn summarize(compared: usize, left_out: &str) -> Result<()> {
    if interrupt::received().is_some() {
        completeness::stopped(format_args!("after {}", counted(compared, "input")));
    } else if compared == 0 {
        return Err(bad_input(format!("there was no input that both could read{left_out}")));
    }
    remark(format_args!("{} compared{left_out}.", counted(compared, "input")));
    Ok(())
}
