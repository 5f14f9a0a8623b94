//! Starts what `growth` times: any parser, a validator, and urldiff's own code.

use anyhow::{Result, anyhow};

use super::audit_stages::GUARD;
use super::parser_choice::{Choice, Kind, start};
use super::session::Session;
use super::{completeness, trusted_functions};
use crate::catalog::{Catalog, answer_file};
use crate::model::{Op, Standard, safe_text};
use crate::parsers::launch::function::Role;
use crate::parsers::worker::{Launch, Worker};
use crate::parsers::{Parser, references};
use crate::report::terminal::counted;
use crate::search::growth::{self, Hunted};
use crate::triage::Finding;
use crate::triage::slow::finding_of_growth;

/// The references take part unless other parsers are named, and the guards with `strict`.
pub(super) fn chosen(choice: &Choice) -> Result<Vec<Worker>> {
    let mut workers = start::chosen_by(choice, None, one)?;
    for &standard in Standard::ALL {
        let name = references::of(standard).name();
        if !choice.is_narrowed() || choice.names(name) {
            workers.push(one(choice, name)?);
            workers.extend((standard == Standard::Rfc3986).then(|| one(choice, GUARD)).transpose()?);
        }
    }
    Ok(workers)
}

/// The checks of the project's audits that are its own code.
pub(super) fn own_checks(project: &Session) -> Vec<String> {
    let mut checks = project.config.stages(&["check"]);
    checks.retain(|name| matches!(project.choice.kind(name), Ok(Kind::Function | Kind::Worker)));
    checks
}

/// Those, and the parsers that take part.
pub(super) fn of_project(project: &Session) -> Result<Vec<Worker>> {
    let mut workers = chosen(&project.choice)?;
    for name in own_checks(project) {
        if workers.iter().all(|worker| worker.name() != name) {
            workers.push(one(&project.choice, &name)?);
        }
    }
    Ok(workers)
}

/// A function is run as a check, since what it returns does not matter.
pub(super) fn one(choice: &Choice, name: &str) -> Result<Worker> {
    let worker = match choice.kind(name) {
        Ok(Kind::Function) => start::function(choice, name, Role::Check)?,
        Err(_) if name == GUARD => {
            let command = vec![std::env::current_exe()?.into(), "serve".into(), name.into()];
            Worker::start(Launch::new(name, command)).map_err(|problem| anyhow!(problem))?
        }
        _ => start::one(choice, name)?,
    };
    Ok(if worker.can_decide() && !worker.supports(Op::Parse) { worker.into_validator() } else { worker })
}

/// What a stored finding's pattern shows today: that finding, one of another order, or none. A catalog's word alone starts no code of the user's.
pub(super) fn time_again(choice: &Choice, trusted: &[String], finding: &Finding) -> Result<Option<Finding>> {
    let (name, slow) = (&finding.actual.parser, finding.growth.as_ref().expect("it is a slow one"));
    let is_own = name == GUARD || references::named(name).is_some();
    let is_trusted = trusted.contains(name) || trusted_functions::has(name);
    if !(choice.names(name)
        || choice.audited[0].contains(name)
        || !choice.is_narrowed() && (is_own || is_trusted)
        || choice.includes(name) && choice.is_safe_to_start(name))
    {
        return Err(anyhow!("{name} does not take part; name it with --parsers, or a function with --trust"));
    }
    let worker = one(choice, name)?;
    let mut stopwatch = worker.stopwatch();
    // One measurement that is upset must not pass for a fix.
    for _ in 0..3 {
        match growth::confirm(&mut stopwatch, finding.op, &slow.pattern).map_err(anyhow::Error::msg)? {
            Some(today) if today.is_exponential() == slow.is_exponential() => {
                return Ok(Some(finding.clone()));
            }
            Some(today) => return Ok(Some(finding_of_growth(&worker, finding.op, today))),
            None if stopwatch.hung_on.is_some() => {
                completeness::gap(format_args!("{name} now hangs on the input of {}", finding.id));
                return Ok(Some(finding.clone()));
            }
            None => {}
        }
    }
    Ok(None)
}

/// Says what kept inputs from being timed.
pub(super) fn note_gaps(name: &str, hunted: &Hunted) {
    if hunted.aborts > 0 {
        let inputs = counted(hunted.aborts, "long input");
        completeness::gap(format_args!(
            "{name} aborted on {inputs}, which could not be timed. `urldiff fuzz` looks for crashes"
        ));
    }
    if let Some(case) = &hunted.hung_on {
        completeness::gap(format_args!(
            "{name} hangs on {}, so no more inputs were timed",
            safe_text::clipped(&case.input, 100)
        ));
    }
}

/// The parsers that take part. A function that the catalog knows only as slow may be a check, and is then none.
pub(super) fn parsers_beside(choice: &Choice, catalog: &Catalog) -> Result<Vec<Worker>> {
    let mut choice = choice.clone();
    let blames = |name: &str, is_slow: bool| {
        catalog
            .records()
            .any(|it| it.finding.at_fault.as_deref() == Some(name) && it.finding.growth.is_some() == is_slow)
    };
    for name in choice.known().map(str::to_owned).collect::<Vec<_>>() {
        let is_only_slow = blames(&name, true)
            && !blames(&name, false)
            && !answer_file::path(&catalog.folder, &name).exists();
        if is_only_slow
            && choice.includes(&name)
            && choice.function(&name)?.is_some()
            && start::one(&choice, &name).is_err()
        {
            choice.leave_out(&name);
        }
    }
    start::chosen(&choice)
}
