//! `urldiff audit`

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;

use crate::audit::sanity_checks::{check_start, check_tally};
use crate::audit::{Goal, Pair, Policy, Results, Settings, Stack, bypasses, search};
use crate::catalog::{Catalog, Status};
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::{print, remark};
use crate::cli::progress_bar::ProgressBar;
use crate::cli::session::{self, Session};
use crate::cli::{argument_values, audit_stages, completeness, interrupt};
use crate::model::json::json_line;
use crate::report::terminal::counted;
use crate::report::{Entry, audit};
use crate::search::driver::Budget;
use crate::triage::{Finding, finding_of_bypass};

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
    #[arg(long, default_value = "60s", value_parser = argument_values::duration)]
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

impl Audit {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let goal = Goal::new(self.policy, self.settings()).map_err(bad_input)?;
        let mut catalog = session.writable_catalog()?;
        let stack = audit_stages::stack(&session.choice, goal, self.check.as_deref(), self.used.as_deref())?;
        let examples: Vec<Vec<u8>> =
            self.example.iter().map(|example| example.as_encoded_bytes().into()).collect();
        let started = check_start(&stack, &examples);
        session::check(&stack.oracle)?;
        started.map_err(bad_input)?;
        let starts: Vec<Vec<u8>> =
            examples.iter().cloned().chain(session.choice.paths_in_rules().map(Vec::from)).collect();
        let earlier = earlier_bypasses(&catalog, &stack);
        let stop = interrupt::watch()?;
        let results = self.search(&stack, &starts, &earlier, stop);
        let is_stopped = stop.load(Relaxed);
        if is_stopped {
            completeness::stopped(format_args!("after {}", counted(results.tally.tried, "input")));
        }
        let deadline =
            Instant::now() + if is_stopped { AFTER_CTRL_C } else { self.time.max(LEAST_FOR_MINIMIZING) };
        let is_late = || Instant::now() > deadline;
        let mut found: Vec<(Pair, Finding)> = Vec::new();
        let pairs: Vec<Pair> = results.bypassed_pairs().collect();
        let mut bar = ProgressBar::new(pairs.len() as u64);
        for (done, &pair) in pairs.iter().enumerate() {
            bar.update(done as u64, format!("{done}/{} pairs minimized", pairs.len()));
            found.extend(
                bypasses(&results, pair, &is_late)
                    .into_iter()
                    .map(|bypass| (pair, finding_of_bypass(&stack, pair, bypass, &examples))),
            );
        }
        drop(bar);
        if is_late() {
            completeness::gap(
                "the time for minimizing ran out, so some bypasses are long and others are left out",
            );
        }
        if pairs.iter().any(|pair| found.iter().all(|(other, _)| other != pair)) {
            completeness::gap(
                "an input got through once, and not again. The check or the use does not answer alike each time.",
            );
        }
        found.iter().try_for_each(|(_, finding)| catalog.add(finding))?;
        session::check(&stack.oracle)?;
        if !is_stopped {
            check_tally(&stack, &results.tally).map_err(bad_input)?;
        }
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
        let entries: Vec<(Pair, Entry<'_>)> =
            found.iter().map(|(pair, finding)| (*pair, Entry::seen(&catalog, finding))).collect();
        if self.json {
            print(
                &entries
                    .iter()
                    .map(|&(pair, entry)| json_line(&audit::json(&stack, pair, entry)) + "\n")
                    .collect::<String>(),
            )?;
            remark(audit::totals(&results.tally, entries.len(), is_stopped));
        } else {
            print(&audit::report(&stack, &results.tally, &entries, is_stopped))?;
        }
        Ok(Exit::found_if(entries.iter().any(|(_, entry)| entry.status == Status::New)))
    }

    fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings {
            allow: self.allow.iter().map(|allowed| allowed.trim().to_owned()).collect(),
            exact: self.exact,
            base: self.base.clone().unwrap_or(usual.base),
            protect: self.protect.clone().unwrap_or(usual.protect),
            parameter: self.parameter.clone().unwrap_or(usual.parameter),
        }
    }

    fn search<'a>(
        &self,
        stack: &'a Stack,
        starts: &[Vec<u8>],
        earlier: &[(Pair, Finding)],
        stop: &AtomicBool,
    ) -> Results<'a> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        remark(format_args!(
            "Searching for {}, seed {seed}. Ctrl-C ends the search early.",
            humantime::format_duration(self.time)
        ));
        let witnesses: Vec<Vec<u8>> =
            earlier.iter().map(|(_, finding)| finding.witness.input.0.clone()).collect();
        let (start, mut bar) = (Instant::now(), ProgressBar::new(self.time.as_millis() as u64));
        let budget = Budget {
            runs: self.runs.map(NonZeroUsize::get),
            deadline: Some(start + self.time),
            stop: Some(stop),
        };
        let mut has_bypass = false;
        search(stack, starts, &witnesses, seed, budget, |results| {
            let (elapsed, tried) = (start.elapsed(), HumanCount(results.tally.tried as u64));
            if !has_bypass && results.bypassed_pairs().len() > 0 {
                has_bypass = true;
                bar.note(format!("A first bypass after {elapsed:.1?}. The search goes on for others."));
            }
            bar.update(
                elapsed.as_millis() as u64,
                format!("{}/{}s  {tried} inputs", elapsed.as_secs(), self.time.as_secs()),
            );
        })
    }
}

/// Those in the catalog that are of this audit's settings and pairs, and not fixed.
fn earlier_bypasses(catalog: &Catalog, stack: &Stack) -> Vec<(Pair, Finding)> {
    let settings = stack.goal.options();
    let of_this_audit = |finding: &Finding| {
        let story = finding.audit.as_ref().filter(|story| story.policy == stack.goal.policy)?;
        if story.settings.as_ref().is_some_and(|theirs| *theirs != settings) {
            return None;
        }
        let check = stack.checks.iter().position(|chain| chain.name == story.check)?;
        let used = stack.uses.iter().position(|chain| chain.name == story.used)?;
        Some((Pair { check, used }, finding.clone()))
    };
    catalog
        .records()
        .filter(|record| catalog.status(record) != Status::Fixed)
        .filter_map(|record| of_this_audit(&record.finding))
        .collect()
}
