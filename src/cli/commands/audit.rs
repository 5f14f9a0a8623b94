//! `urldiff audit`

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;

use crate::audit::{Pair, Policy, Search, Stack, Terms};
use crate::catalog::{Catalog, Status};
use crate::cli::exit::{Exit, bad_input, print, remark};
use crate::cli::meter::Meter;
use crate::cli::session::{self, Session};
use crate::cli::{input, interrupt, staging};
use crate::model::bytes::json_line;
use crate::report::{Entry, bypass};
use crate::triage::Finding;

#[derive(clap::Args)]
pub(in crate::cli) struct Audit {
    /// What decides: a parser, `guard`, python:MODULE:FUNCTION, node:MODULE:FUNCTION, a `decide` worker, a
    /// server, or several stages with commas [default: every parser]
    #[arg(long, value_name = "CHAIN")]
    check: Option<String>,
    /// What then acts on the input: a parser, a client, a server, matchit, or several stages with commas, such
    /// as decode,decode,normalize [default: every parser]
    #[arg(long = "use", value_name = "CHAIN")]
    used: Option<String>,
    /// host-allowlist, public-address, local-redirect, path-prefix or query-parameter
    #[arg(long, default_value = "host-allowlist")]
    policy: Policy,
    /// The allowed hosts, with their subdomains [default: a.example]; or values of the parameter [default: user]
    #[arg(long, value_delimiter = ',', value_name = "HOST,...")]
    allow: Vec<String>,
    /// Allow no subdomains
    #[arg(long)]
    exact: bool,
    /// The page that redirects [default: https://a.example/]
    #[arg(long, value_name = "URL")]
    base: Option<String>,
    /// The protected path [default: /admin]
    #[arg(long, value_name = "PATH")]
    protect: Option<String>,
    /// The parameter of the query [default: role]
    #[arg(long, value_name = "NAME")]
    parameter: Option<String>,
    /// An input that the check must allow, and that the search starts from (repeatable)
    #[arg(long, value_name = "INPUT", requires = "check")]
    example: Vec<OsString>,
    /// How long to search
    #[arg(long, default_value = "60s", value_parser = input::duration)]
    time: Duration,
    /// Stop after this many inputs, if the time is not up before
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// The seed of the random search [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write one line of JSON for each bypass
    #[arg(long)]
    json: bool,
}

/// Minimizing may take as long as the search, but a short search leaves it this much.
const LEAST_FOR_MINIMIZING: Duration = Duration::from_secs(20);
const AFTER_CTRL_C: Duration = Duration::from_secs(3);
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(200);

impl Audit {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let terms = self.terms().settled().map_err(bad_input)?;
        let mut catalog = session.writable_catalog()?;
        let stack = staging::stack(&session.roster, terms, self.check.as_deref(), self.used.as_deref())?;
        let examples: Vec<Vec<u8>> =
            self.example.iter().map(|example| example.as_encoded_bytes().into()).collect();
        let started = stack.check_start(&examples);
        session::check(&stack.oracle)?;
        started.map_err(bad_input)?;
        let starts: Vec<Vec<u8>> =
            examples.iter().cloned().chain(session.roster.paths_in_rules().map(Vec::from)).collect();
        let earlier = earlier_bypasses(&catalog, &stack);
        let stop = interrupt::watch("Stopped.")?;
        let search = self.search(&stack, &starts, &earlier, stop);
        let deadline = Instant::now()
            + if stop.load(Relaxed) { AFTER_CTRL_C } else { self.time.max(LEAST_FOR_MINIMIZING) };
        let is_late = || Instant::now() > deadline;
        let mut found: Vec<(Pair, Finding)> = Vec::new();
        let pairs: Vec<Pair> = search.bypassed_pairs().collect();
        let mut meter = Meter::new(pairs.len() as u64);
        for (done, &pair) in pairs.iter().enumerate() {
            meter.update(done as u64, format!("{done}/{} pairs minimized", pairs.len()));
            found.extend(
                search
                    .bypasses(pair, &is_late)
                    .into_iter()
                    .map(|bypass| (pair, Finding::of_bypass(&stack, pair, bypass, &examples))),
            );
        }
        drop(meter);
        if is_late() {
            remark(
                "warning: the time for minimizing ran out, so some bypasses are long and others are left out.",
            );
        }
        if pairs.iter().any(|pair| found.iter().all(|(other, _)| other != pair)) {
            remark(
                "warning: an input got through once, and not again. The check or the use does not answer alike each time.",
            );
        }
        found.iter().try_for_each(|(_, finding)| catalog.add(finding))?;
        session::check(&stack.oracle)?;
        stack.check_tally(&search.tally).map_err(bad_input)?;
        for (pair, old) in
            earlier.iter().filter(|(_, old)| found.iter().all(|(_, finding)| finding.id != old.id))
        {
            if [&old.witness, &old.effect.witness]
                .iter()
                .all(|witness| stack.bypass(*pair, &witness.input.0).is_none())
            {
                catalog.mark_fixed(&old.id)?;
                remark(format_args!("{} is fixed.", old.id));
            }
        }
        let entries: Vec<(Pair, Entry<'_>)> = found
            .iter()
            .map(|(pair, finding)| (*pair, Entry { finding, status: catalog.status_of_seen(finding) }))
            .collect();
        if self.json {
            print(
                &entries
                    .iter()
                    .map(|&(pair, entry)| json_line(&bypass::json(&stack, pair, entry)) + "\n")
                    .collect::<String>(),
            )?;
            remark(bypass::totals(&search.tally, entries.len()));
        } else {
            print(&bypass::report(&stack, &search.tally, &entries))?;
        }
        Ok(Exit::found_if(entries.iter().any(|(_, entry)| entry.status == Status::New)))
    }

    fn terms(&self) -> Terms {
        let usual = Terms::new(self.policy);
        Terms {
            allow: self.allow.iter().map(|allowed| allowed.trim().to_owned()).collect(),
            exact: self.exact,
            base: self.base.clone().unwrap_or(usual.base),
            protect: self.protect.clone().unwrap_or(usual.protect),
            parameter: self.parameter.clone().unwrap_or(usual.parameter),
            policy: self.policy,
        }
    }

    /// It ends early on Ctrl-C, and when a program fails.
    fn search<'a>(
        &self,
        stack: &'a Stack,
        starts: &[Vec<u8>],
        earlier: &[(Pair, Finding)],
        stop: &AtomicBool,
    ) -> Search<'a> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        remark(format_args!(
            "Searching for {}, seed {seed}. Ctrl-C ends the search early.",
            humantime::format_duration(self.time)
        ));
        let mut search = Search::new(stack, starts, seed);
        search.try_first(earlier.iter().map(|(_, finding)| finding.witness.input.0.clone()));
        let (start, mut meter) = (Instant::now(), Meter::new(self.time.as_millis() as u64));
        let runs = self.runs.map_or(usize::MAX, NonZeroUsize::get);
        // A slow validator must not hold up the end. A counted search keeps to whole batches, to be repeatable.
        let mut batch = self.runs.map_or(1, NonZeroUsize::get);
        while search.tally.tried < runs
            && start.elapsed() < self.time
            && !stop.load(Relaxed)
            && stack.oracle.failure().is_none()
        {
            let had_none = search.bypassed_pairs().len() == 0;
            let (before, began) = (search.tally.tried, Instant::now());
            search.advance(batch.min(runs - before));
            if self.runs.is_none() {
                let done = search.tally.tried - before;
                batch = if began.elapsed() < TIME_FOR_A_BATCH { 2 * done } else { done.div_ceil(2) };
            }
            let (elapsed, tried) = (start.elapsed(), HumanCount(search.tally.tried as u64));
            if had_none && search.bypassed_pairs().len() > 0 {
                meter.note(format!("A first bypass after {elapsed:.1?}. The search goes on for others."));
            }
            meter.update(
                elapsed.as_millis() as u64,
                format!("{}/{}s  {tried} inputs", elapsed.as_secs(), self.time.as_secs()),
            );
        }
        search
    }
}

/// Those in the catalog that are of this audit's terms and pairs, and not fixed.
fn earlier_bypasses(catalog: &Catalog, stack: &Stack) -> Vec<(Pair, Finding)> {
    let settings = stack.terms.settings();
    let of_this_audit = |finding: &Finding| {
        let story = finding.audit.as_ref().filter(|story| story.policy == stack.terms.policy)?;
        story.settings.as_ref().is_none_or(|theirs| *theirs == settings).then_some(())?;
        let check = stack.checks.iter().position(|chain| chain.name == story.check)?;
        Some(((check, stack.uses.iter().position(|chain| chain.name == story.used)?), finding.clone()))
    };
    catalog
        .records()
        .filter(|record| catalog.status(record) != Status::Fixed)
        .filter_map(|record| of_this_audit(&record.finding))
        .collect()
}
