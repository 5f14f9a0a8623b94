//! `urldiff check`

mod audits_of_config;

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::audit::Audit;
use super::fuzz::Fuzz;
use super::growth::Growth;
use super::replay::{self, Replay};
use crate::catalog::answer_file;
use crate::cli::common_options::Common;
use crate::cli::config::{self, AuditTable, Config};
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::{print, remark};
use crate::cli::search_options::SearchOptions;
use crate::cli::session::Session;
use crate::cli::{completeness, interrupt, timed_subjects};
use crate::model::{Op, safe_text};
use crate::oracle::Oracle;
use crate::report::check::{self, Ending};
use crate::report::terminal::BOLD;

#[derive(clap::Args)]
pub(in crate::cli) struct Check {
    #[command(flatten)]
    options: SearchOptions,
    /// For the nightly job: if nothing else is named, search the linked crates
    #[arg(long, hide = true)]
    or_linked: bool,
    /// For the nightly job: a fuzz target of the user's does the search
    #[arg(long, hide = true)]
    no_search: bool,
}

#[derive(clap::Parser)]
struct AuditLine {
    #[command(flatten)]
    audit: Audit,
    #[command(flatten)]
    common: Common,
}

enum Step {
    Replay,
    /// With its own parsers and rules, and the most time that the file gives it.
    Audit(Box<(Audit, Session)>, Option<Duration>),
    Search,
    Growth,
}

impl Step {
    /// Its share of the time.
    fn weight(&self) -> u32 {
        match self {
            Self::Replay => 0,
            Self::Audit(..) => 3,
            Self::Search => 6,
            Self::Growth => 1,
        }
    }
}

impl Check {
    pub(super) fn run(mut self, session: &Session) -> Result<Exit> {
        self.options = self.options.or(&session.config.fuzz);
        let time = self.options.time.map_or_else(|| session.config.time(), Ok)?;
        let project = session.of_project();
        let steps = self.steps(&project)?;
        let (start, all_weights) =
            (Instant::now(), steps.iter().map(|(_, step)| step.weight()).sum::<u32>().max(1));
        let (mut weights_left, mut rows, mut oracle) = (all_weights, Vec::new(), None);
        interrupt::watch()?;
        for (title, step) in steps {
            // Minimizing takes from the later steps, but leaves each half of its share.
            let weight = step.weight();
            let share = (time.saturating_sub(start.elapsed()) * weight / weights_left.max(1))
                .max(time * weight / all_weights / 2);
            let (share, begun) = (Duration::from_millis(share.as_millis().max(1) as u64), Instant::now());
            weights_left -= weight;
            let ending = if interrupt::received().is_some() {
                Ending::Stopped
            } else {
                print(&format!("\n{BOLD}== {}{BOLD:#}\n", safe_text::prose(&title)))?;
                ending_of(project.run(|project| self.take(step, project, share, &mut oracle)))
            };
            rows.push((title, ending, begun.elapsed()));
        }
        let worst = rows.iter().map(|(_, ending, _)| *ending).max().expect("there is a step");
        let any_oracle = || project.oracle().unwrap_or_else(|_| Oracle::new(Vec::new()));
        project.write_page(&oracle.unwrap_or_else(any_oracle))?;
        for name in project.choice.left_out() {
            remark(format_args!("warning: {name} was not checked, as `parsers` does not name it."));
        }
        print(&check::render(&rows, worst))?;
        Ok(match worst {
            Ending::Passed => Exit::NothingNew,
            Ending::Found => Exit::Found,
            Ending::Refused => Exit::BadInput,
            Ending::Incomplete | Ending::Failed | Ending::Stopped => Exit::Failed,
        })
    }

    /// A mistake in the file is told before any step has taken time.
    fn steps(&self, project: &Session) -> Result<Vec<(String, Step)>> {
        let audits = project
            .config
            .audit
            .iter()
            .map(|table| audit_step(project, table))
            .collect::<Result<Vec<_>>>()?;
        let searches = project.choice.has_own_parsers() || self.or_linked && audits.is_empty();
        if !searches && audits.is_empty() {
            return Err(bad_input(format!(
                "there is nothing to check: {0} names no parser and no [[audit]]. `urldiff init` writes a {0} with examples",
                config::FILE
            )));
        }
        let has_findings = project.writable_catalog()?.records().any(|record| record.finding.audit.is_none());
        let mut steps = Vec::new();
        if has_findings || !answer_file::paths(&project.folder)?.is_empty() {
            steps.push(("replay".to_owned(), Step::Replay));
        }
        steps.extend(audits);
        let searches = searches && !self.no_search;
        if searches {
            steps.push(("search".to_owned(), Step::Search));
        }
        if cfg!(not(target_os = "linux")) {
            remark("note: growth is searched for only on Linux.");
        } else if searches || !timed_subjects::own_checks(project).is_empty() {
            steps.push(("growth".to_owned(), Step::Growth));
        }
        if steps.is_empty() {
            steps.push(("replay".to_owned(), Step::Replay));
        }
        Ok(steps)
    }

    fn take(
        &self,
        step: Step,
        project: &Session,
        time: Duration,
        oracle: &mut Option<Oracle>,
    ) -> Result<Exit> {
        let options = self.options.clone();
        // Each machine of a night tries other inputs.
        let seed =
            options.seed.map(|seed| seed.wrapping_add(options.shard.map_or(0, |shard| shard.first as u64)));
        match step {
            Step::Replay => replay::run(project, Replay::in_check(options.fail_on)),
            Step::Audit(line, most) => {
                let (mut audit, session) = *line;
                audit.time = most.map_or(time, |most| most.min(time));
                (audit.runs, audit.seed) = (options.runs.or(audit.runs), seed.or(audit.seed));
                audit.fail_on = audit.fail_on.or(options.fail_on);
                audit.dictionary.dict = audit.dictionary.dict.or(options.dictionary.dict);
                session.run(|session| audit.run(session))
            }
            Step::Search => {
                let ops = options.op.clone();
                let (exit, running) =
                    Fuzz::with(SearchOptions { time: Some(time), ..options }).search(project)?;
                let is_asked = |op: &Op| ops.is_empty() || ops.contains(op);
                for parser in
                    project.choice.own().filter_map(|name| Some(running.parser(running.find(name)?)))
                {
                    if !Op::ALL.iter().any(|op| is_asked(op) && parser.supports(op.primitive())) {
                        completeness::gap(format_args!(
                            "{} has none of the operations that were searched",
                            parser.name()
                        ));
                    }
                }
                *oracle = Some(running);
                Ok(exit)
            }
            Step::Growth => {
                let SearchOptions { runs, jobs, mut op, fail_on, dictionary, .. } = options;
                let runs = runs.and_then(|runs| NonZeroUsize::new(runs.get().div_ceil(100)));
                // A check has no other operation.
                if !op.is_empty() && !timed_subjects::own_checks(project).is_empty() {
                    op.push(Op::Parse);
                }
                Growth {
                    time,
                    runs,
                    seed,
                    jobs,
                    op,
                    fail_on,
                    dictionary,
                    example: project.config.examples(),
                    json: false,
                }
                .time_these(project, timed_subjects::of_project(project)?)
            }
        }
    }
}

fn audit_step(project: &Session, table: &AuditTable) -> Result<(String, Step)> {
    let AuditLine { audit, common: own } = audits_of_config::parse(&project.config, table)?;
    let given = project.common.clone();
    let common = Common {
        dir: given.dir,
        parsers: own.parsers,
        worker: [given.worker, own.worker].concat(),
        runtime: [given.runtime, own.runtime].concat(),
        rules: own.rules,
    };
    // The parsers that are searched must not narrow an audit against every parser.
    let mut config: Config = project.config.clone();
    config.parsers = None;
    let place = project.config.place(table);
    let session = Session::with(&common, config, project.linked, project.libfuzzer)
        .map_err(|error| bad_input(format!("{place}: {error}")))?;
    let text = |key| table.get_ref().get(key).and_then(toml::Value::as_str);
    let subject = text("check").or(text("fetch")).unwrap_or("every parser");
    let title = format!(
        "audit of {subject}{}",
        text("policy").map(|policy| format!(" for {policy}")).unwrap_or_default()
    );
    let most = table.get_ref().contains_key("time").then_some(audit.time);
    Ok((title, Step::Audit(Box::new((audit, session)), most)))
}

/// One step that fails does not keep the others from running.
fn ending_of(result: Result<Exit>) -> Ending {
    let concluded = completeness::conclude(*result.as_ref().unwrap_or(&Exit::Failed));
    match (result, concluded) {
        _ if interrupt::received().is_some() => Ending::Stopped,
        (Err(error), _) => {
            remark(format_args!("error: {error:#}"));
            if Exit::of_error(&error) == Exit::BadInput { Ending::Refused } else { Ending::Failed }
        }
        (_, Exit::NothingNew) => Ending::Passed,
        (_, Exit::Found) => Ending::Found,
        (_, Exit::BadInput) => Ending::Refused,
        (_, Exit::Failed) => Ending::Incomplete,
    }
}
