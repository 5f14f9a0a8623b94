//! Starts what `growth` times: any parser, a validator, and urldiff's own code.

use anyhow::{Result, anyhow};

use super::audit_stages::GUARD;
use super::parser_choice::{Choice, Kind, start};
use super::session::Session;
use super::trusted_functions;
use crate::model::{Op, Standard};
use crate::parsers::launch::function::Role;
use crate::parsers::worker::{Launch, Worker};
use crate::parsers::{Parser, references};
use crate::search::growth;
use crate::triage::Finding;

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

/// Whether a stored finding is still slow. A catalog's word alone starts no code of the user's.
pub(super) fn is_still_slow(choice: &Choice, trusted: &[String], finding: &Finding) -> Result<bool> {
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
    let mut stopwatch = one(choice, name)?.stopwatch();
    // One measurement that is upset must not pass for a fix.
    for _ in 0..3 {
        if growth::confirm(&mut stopwatch, finding.op, &slow.pattern).map_err(anyhow::Error::msg)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
