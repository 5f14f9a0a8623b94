//! Starts what `growth` times: any parser, a validator, and urldiff's own code.

use anyhow::{Result, anyhow};

use super::audit_stages::GUARD;
use super::completeness;
use super::output::remark;
use super::parser_choice::{Choice, Kind, start};
use super::session::Session;
use crate::model::{Op, Standard, safe_text};
use crate::parsers::launch::function::Role;
use crate::parsers::worker::{Launch, Worker};
use crate::parsers::{Parser, references};
use crate::report::terminal::counted;
use crate::search::growth::Hunted;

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

/// Says how far the search got.
pub(super) fn summarize(hunts: &[Hunted]) {
    let sum = |count: fn(&Hunted) -> usize| hunts.iter().map(count).sum::<usize>();
    let (tried, all, left) = (sum(|it| it.tried), sum(|it| it.directed[0]), sum(|it| it.directed[1]));
    remark(format_args!(
        "{} tried, with {}% of the directed ones.",
        counted(tried, "pattern"),
        100 * (all - left) / all.max(1)
    ));
}
