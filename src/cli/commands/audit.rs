//! `urldiff audit`

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;

use crate::audit::fake_network::{Counts, Trials};
use crate::audit::sanity_checks::{check_start, check_tally};
use crate::audit::{
    Bypass, Goal, Listing, Pair, Policy, Results, Settings, Stack, Tally, bypasses, prepare, search,
};
use crate::catalog::Catalog;
use crate::cli::audit_stages::Insight;
use crate::cli::dictionary_file::DictionaryOption;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::fail_on::FailOn;
use crate::cli::output::{print, remark};
use crate::cli::progress_bar::ProgressBar;
use crate::cli::search_options::seed_or_fresh;
use crate::cli::session::{self, Session};
use crate::cli::stored_bypasses::{earlier_bypasses, is_accepted, still_gets_through};
use crate::cli::{argument_values, audit_stages, completeness, interrupt, trust};
use crate::model::coverage::Reach;
use crate::model::json::{json_document, json_line};
use crate::model::{files, safe_text};
use crate::report::audit_evidence::Evidence;
use crate::report::terminal::counted;
use crate::report::{Entry, audit};
use crate::search::driver::Budget;
use crate::search::guide::Guide;
use crate::triage::{Finding, finding_of_bypass};

#[derive(clap::Args)]
pub(in crate::cli) struct Audit {
    /// What decides: a parser, `guard`, a function such as python:FILE:FUNCTION, a `decide` worker, a
    /// server, or several stages with commas [default: every parser]
    #[arg(long, value_name = "CHAIN", group = "checking")]
    check: Option<String>,
    /// What then acts on the input: a parser, a function, a client, a server, a router, or several stages with commas, such
    /// as decode,decode,normalize [default: every parser]
    #[arg(long = "use", value_name = "CHAIN")]
    used: Option<String>,
    /// In place of --check and --use: a function in Python or Node that checks a URL and fetches it, such as
    /// python:FILE:FUNCTION. It runs on a network in memory
    #[arg(long, value_name = "FUNCTION", conflicts_with = "used", group = "checking")]
    fetch: Option<String>,
    /// host-allowlist, public-address, local-redirect, path-prefix, query-parameter, url-prefix, origin or clean-url
    /// [default: host-allowlist, but public-address for --fetch without --allow]
    #[arg(long)]
    policy: Option<Policy>,
    /// The allowed hosts, with their subdomains [default: a.example]; values of the parameter [default: user];
    /// prefixes [default: https://a.example/cb]; or origins [default: https://a.example]
    #[arg(long, value_delimiter = ',', value_name = "HOST,...")]
    allow: Vec<String>,
    /// Allow no subdomains
    #[arg(long)]
    exact: bool,
    /// A scheme that is allowed beside http and https (repeatable)
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    scheme: Vec<String>,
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
    #[arg(long, value_name = "INPUT", requires = "checking")]
    example: Vec<OsString>,
    /// How long to search
    #[arg(long, default_value = "60s", value_parser = argument_values::duration)]
    pub(super) time: Duration,
    /// Stop after this many inputs, if the time is not up before
    #[arg(long, value_name = "N")]
    pub(super) runs: Option<NonZeroUsize>,
    /// The seed of the random search [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    #[command(flatten)]
    pub(super) fail_on: FailOn,
    #[command(flatten)]
    pub(super) dictionary: DictionaryOption,
    /// Write what was tested to this file, as one JSON object
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write one line of JSON for each bypass
    #[arg(long)]
    json: bool,
}

/// Minimizing may take as long as the search, but a short search leaves it this much.
const LEAST_FOR_MINIMIZING: Duration = Duration::from_secs(20);
/// So many inputs are all traced, so that a line which is missed is not missed by the sample alone.
const ALL_TRACED: usize = 20_000;
const AFTER_CTRL_C: Duration = Duration::from_secs(3);

impl Audit {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let goal = self.goal()?;
        let mut catalog = session.writable_catalog()?;
        // The summary of an earlier audit must not pass for that of one which failed.
        self.write_summary(b"")?;
        let words = self.dictionary.words()?;
        let (stack, mut insight) = match &self.fetch {
            Some(name) => audit_stages::fetcher(&session.choice, goal, name)?,
            None => audit_stages::stack(&session.choice, goal, self.check.as_deref(), self.used.as_deref())?,
        };
        session
            .choice
            .check_rules_are_used(|name| stack.oracle.subjects().any(|id| stack.oracle.name(id) == name))?;
        insight.words.extend(words);
        trust::note(
            self.check.iter().chain(&self.used).chain(&self.fetch).flat_map(|chain| chain.split(',')),
        );
        let examples: Vec<Vec<u8>> =
            self.example.iter().map(|example| example.as_encoded_bytes().into()).collect();
        let started = check_start(&stack, &examples);
        session::ensure_answering(&stack.oracle)?;
        started.map_err(bad_input)?;
        let starts: Vec<Vec<u8>> = examples
            .iter()
            .cloned()
            .chain(session.choice.paths_in_rules(&stack.goal.settings.site()).into_iter().map(Vec::from))
            .collect();
        let earlier = earlier_bypasses(&catalog, &stack);
        let stop = interrupt::watch()?;
        let (lied_to, lies) = network_trials(&stack, &examples, &mut insight, stop)?;
        let settings = &stack.goal.settings;
        let mut first = session.choice.targets_from_rules(&settings.site(), &settings.protect);
        first.extend(earlier.iter().map(|(_, finding)| finding.witness.input.0.clone()));
        let (results, coverage) = self.search(&stack, insight, &starts, &first, stop);
        let is_stopped = stop.load(Relaxed);
        if is_stopped {
            completeness::stopped(format_args!("after {}", counted(results.tally.tried, "input")));
        }
        let time = if is_stopped { AFTER_CTRL_C } else { self.time.max(LEAST_FOR_MINIMIZING) };
        let (found, has_more) = minimize_and_store(&mut catalog, &stack, &results, lied_to, &examples, time)?;
        session::ensure_answering(&stack.oracle)?;
        if !is_stopped {
            check_tally(&stack, &results.tally).map_err(bad_input)?;
            note_gaps(&results.tally);
        }
        for (pair, old) in
            earlier.iter().filter(|(_, old)| found.iter().all(|(_, finding)| finding.id != old.id))
        {
            if !still_gets_through(&stack, *pair, old).map_err(anyhow::Error::msg)? {
                catalog.mark_fixed(&old.id)?;
                remark(format_args!("{} is fixed.", old.id));
            }
        }
        let entries: Vec<(Pair, Entry<'_>)> =
            found.iter().map(|(pair, finding)| (*pair, Entry::seen(&catalog, finding))).collect();
        let evidence = Evidence { stack: &stack, tally: &results.tally, coverage, lies };
        self.report(&evidence, &entries, has_more, is_stopped)?;
        Ok(self.fail_on.exit(&entries.iter().map(|&(_, entry)| entry).collect::<Vec<_>>()))
    }

    fn goal(&self) -> Result<Goal> {
        if self.policy.is_none() && (self.protect.is_some() || self.parameter.is_some()) {
            return Err(bad_input(
                "--protect is for --policy path-prefix, and --parameter for query-parameter; name the policy",
            ));
        }
        let usual = if self.fetch.is_some() && self.allow.is_empty() {
            Policy::PublicAddress
        } else {
            Policy::HostAllowlist
        };
        Goal::new(self.policy.unwrap_or(usual), self.settings()).map_err(bad_input)
    }

    fn report(
        &self,
        evidence: &Evidence<'_>,
        entries: &[(Pair, Entry<'_>)],
        has_more: bool,
        is_stopped: bool,
    ) -> Result<()> {
        let Evidence { stack, tally, .. } = evidence;
        self.write_summary(json_document(&evidence.json(entries.len())).as_bytes())?;
        let more = if has_more {
            "A plain bypass stands for its disguises. Audit again once it is fixed or accepted.\n"
        } else {
            ""
        };
        let ending =
            format!("{}\n{more}{}", evidence.text(), audit::totals(tally, entries.len(), is_stopped));
        if self.json {
            print(
                &entries
                    .iter()
                    .map(|&(pair, entry)| json_line(&audit::json(stack, pair, entry)) + "\n")
                    .collect::<String>(),
            )?;
            remark(anstream::adapter::strip_str(&ending));
        } else {
            print(&format!("{}{ending}\n", audit::report(stack, tally, entries)))?;
        }
        Ok(())
    }

    fn write_summary(&self, bytes: &[u8]) -> Result<()> {
        let Some(path) = &self.summary else { return Ok(()) };
        std::fs::write(path, bytes).map_err(|error| bad_input(files::naming("write", path, &error)))
    }

    fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings {
            allow: self.allow.iter().map(|allowed| allowed.trim().to_owned()).collect(),
            exact: self.exact,
            schemes: self.scheme.clone(),
            base: self.base.clone().unwrap_or(usual.base),
            protect: self.protect.clone().unwrap_or(usual.protect),
            parameter: self.parameter.clone().unwrap_or(usual.parameter),
        }
    }

    fn search<'a>(
        &self,
        stack: &'a Stack,
        insight: Insight,
        starts: &[Vec<u8>],
        first: &[Vec<u8>],
        stop: &AtomicBool,
    ) -> (Results<'a>, Option<Reach>) {
        let seed = seed_or_fresh(self.seed);
        remark(format_args!(
            "Searching for {}, seed {seed}. Ctrl-C ends the search early.",
            humantime::format_duration(self.time)
        ));
        let mut prepared = prepare(stack, starts, first, seed);
        let op = prepared.source.op;
        // The check's words go into what it allows, and into what the policy forbids.
        let parents = stack.parents_for_words(op, starts);
        prepared.source.own_words.add_words(insight.words, &parents);
        for tracer in insight.tracers {
            let mut guide = Guide::new(tracer, op);
            (guide.ordinary, guide.unsampled) = (parents.clone(), ALL_TRACED);
            prepared.guides.push(guide);
        }
        let (start, mut bar) = (Instant::now(), ProgressBar::new(self.time.as_millis() as u64));
        let budget = Budget {
            runs: self.runs.map(NonZeroUsize::get),
            deadline: Some(start + self.time),
            stop: Some(stop),
        };
        let mut has_bypass = false;
        let results = search(stack, &mut prepared, budget, |results| {
            let (elapsed, tried) = (start.elapsed(), HumanCount(results.tally.tried as u64));
            if !has_bypass && results.bypassed_pairs().len() > 0 {
                has_bypass = true;
                bar.note(format!("A first bypass after {elapsed:.1?}. The search goes on for others."));
            }
            bar.update(
                elapsed.as_millis() as u64,
                format!("{}/{}s  {tried} inputs", elapsed.as_secs(), self.time.as_secs()),
            );
        });
        (results, prepared.guides.pop().and_then(|guide| guide.finish().launch.coverage().reach()))
    }
}

/// Gives the bypasses that were stored, and whether a plain one among them stands for more.
fn minimize_and_store(
    catalog: &mut Catalog,
    stack: &Stack,
    results: &Results<'_>,
    lied_to: Vec<Bypass>,
    examples: &[Vec<u8>],
    time: Duration,
) -> Result<(Vec<(Pair, Finding)>, bool)> {
    let deadline = Instant::now() + time;
    let is_late = || Instant::now() > deadline;
    let (mut found, mut has_more) = (Vec::<(Pair, Finding)>::new(), false);
    let mut keep = |catalog: &mut Catalog, pair, bypass| {
        let finding = catalog.placed(&finding_of_bypass(stack, pair, bypass, examples));
        catalog.add(&finding).map(|_| found.push((pair, finding)))
    };
    lied_to.into_iter().try_for_each(|bypass| keep(catalog, Pair::ONLY, bypass))?;
    let pairs: Vec<Pair> = results.bypassed_pairs().collect();
    let mut bar = ProgressBar::new(pairs.len() as u64);
    for (done, &pair) in pairs.iter().enumerate() {
        bar.update(done as u64, format!("{done}/{} pairs minimized", pairs.len()));
        let is_accepted = |cause: &str| is_accepted(catalog, stack, pair, cause);
        let (listed, more) =
            bypasses(results, pair, Listing { is_late: &is_late, is_accepted: &is_accepted });
        has_more |= more;
        listed.into_iter().try_for_each(|bypass| keep(catalog, pair, bypass))?;
    }
    drop(bar);
    if is_late() {
        completeness::gap(
            "the time for minimizing ran out, so some witnesses are long, and a harm that is listed may have more causes",
        );
    }
    if pairs.iter().any(|pair| found.iter().all(|(other, _)| other != pair)) {
        completeness::gap(
            "an input got through once, and not again. The check or the use does not answer alike each time.",
        );
    }
    Ok((found, has_more))
}

/// For a fetcher: the bypasses that need the network to lie, and how often each lie was tried.
fn network_trials(
    stack: &Stack,
    examples: &[Vec<u8>],
    insight: &mut Insight,
    stop: &AtomicBool,
) -> Result<(Vec<Bypass>, Counts)> {
    let Some(network) = &stack.network else { return Ok(Default::default()) };
    let mut harmless = stack.harmless(Pair::ONLY, examples);
    harmless.sort_by_key(|url| (!examples.contains(url), !url.starts_with(b"https:")));
    let is_stopped = || stop.load(Relaxed);
    let trials = Trials::run(stack, network, &harmless, &is_stopped).map_err(anyhow::Error::msg)?;
    if let Some(first) = trials.bypasses.first() {
        remark(format_args!("A first bypass: {}. The search goes on for others.", first.cause));
    }
    for tracer in &mut insight.tracers {
        for case in &trials.samples {
            tracer.trace(&[case]);
        }
        tracer.forget();
    }
    Ok((trials.bypasses, trials.counts))
}

fn note_gaps(tally: &Tally) {
    if !tally.has_opened {
        completeness::gap(
            "the search ended before it had tried the plainest bypasses; give it more --time or --runs",
        );
    }
    if let Some(&count) = tally.raised.get("hang") {
        completeness::gap(format_args!(
            "the check hung on {}, so it is not known whether it allows them. `urldiff growth` looks into that",
            counted(count, "input")
        ));
    }
    if let ([output], true) = (&Vec::from_iter(&tally.outputs)[..], tally.rewritten > 100) {
        let output = safe_text::clipped(output, 200);
        completeness::gap(format_args!(
            "the check hands on {output} whatever it gets, so the input may not reach it"
        ));
    }
}
