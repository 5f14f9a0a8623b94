//! From the names in `--check` and `--use` to the running programs of an audit.

use anyhow::{Result, anyhow};

use super::exit::bad_input;
use super::roster::{Kind, Roster};
use crate::audit::{Chain, Policy, Program, Stack, Stage, Step, Terms};
use crate::oracle::{FIRST_SUBJECT, Oracle};
use crate::parsers::worker::{Launch, Worker};
use crate::parsers::{Parser, references};
use crate::provision::{Runtime, bundled};

const GUARD: &str = "guard";
const ROUTER: &str = "matchit";

struct Staging<'a> {
    roster: &'a Roster,
    terms: &'a Terms,
    programs: Vec<Box<dyn Parser>>,
}

/// A side that is not named is every parser that takes part and can serve the policy.
pub(super) fn stack(roster: &Roster, terms: Terms, check: Option<&str>, used: Option<&str>) -> Result<Stack> {
    let mut staging = Staging { roster, terms: &terms, programs: Vec::new() };
    let in_check = |name: &str| check.is_some_and(|chain| chain.split(',').any(|stage| stage.trim() == name));
    let named_check = check.map(|chain| staging.chain(chain, true, &|_| true)).transpose()?;
    let named_use = used.map(|chain| staging.chain(chain, false, &|name| !in_check(name))).transpose()?;
    let (mut checks, mut uses) =
        if check.and(used).is_none() { staging.everyone()? } else { Default::default() };
    let mut stack =
        Stack { oracle: Oracle::new(staging.programs), terms, checks: Vec::new(), uses: Vec::new() };
    checks.retain(|chain| check.is_none() && stack.unfitness(chain, true).is_none());
    uses.retain(|chain| used.is_none() && stack.unfitness(chain, false).is_none());
    (stack.checks, stack.uses) =
        (named_check.into_iter().chain(checks).collect(), named_use.into_iter().chain(uses).collect());
    Ok(stack)
}

impl Staging<'_> {
    fn chain(&mut self, text: &str, is_check: bool, takes_rules: &dyn Fn(&str) -> bool) -> Result<Chain> {
        let names: Vec<&str> = text.split(',').map(str::trim).collect();
        let stages =
            names.iter().map(|name| self.stage(name, is_check, takes_rules(name))).collect::<Result<_>>()?;
        Ok(Chain { name: names.join(","), stages })
    }

    fn stage(&mut self, name: &str, is_check: bool, takes_rules: bool) -> Result<Stage> {
        if let Some((language @ ("python" | "node"), function)) = name.split_once(':') {
            return self.function(
                name,
                if language == "node" { Runtime::Node } else { Runtime::Python },
                function,
            );
        }
        Ok(match (self.roster.kind(name), name.parse::<Step>()) {
            (Ok(Kind::Reference), _) => Stage::Reader(
                references::all().iter().position(|reference| reference.name() == name).expect("it is one"),
            ),
            (Ok(Kind::Server), _) => {
                let denied = is_check.then_some(&self.terms.protect[..]);
                Stage::Server(self.add(self.roster.start_server(name, takes_rules, denied)?))
            }
            (Ok(_), _) => self.worker(self.roster.start(name)?, is_check),
            (_, Ok(step)) => Stage::Step(step),
            _ if name == GUARD => {
                let guard = self.terms.guard();
                Stage::Validator(self.add(Program::validator(GUARD, move |input| guard(input).into())))
            }
            _ if name == ROUTER => self.router()?,
            (Err(error), _) => {
                let steps: Vec<&str> = Step::ALL.iter().map(|step| step.name()).collect();
                return Err(bad_input(format!(
                    "{error}.\nA stage can also be {GUARD}, {ROUTER}, python:MODULE:FUNCTION, node:MODULE:FUNCTION, or one of {}",
                    steps.join(", ")
                )));
            }
        })
    }

    fn function(&mut self, name: &str, runtime: Runtime, path: &str) -> Result<Stage> {
        let (module, function) = path
            .rsplit_once(':')
            .ok_or_else(|| bad_input(format!("{name}: write it as {runtime}:MODULE:FUNCTION")))?;
        let mut command = bundled::validator(runtime).command(&self.roster.runtimes, &|_| ())?;
        command.extend([module, function].map(Into::into));
        let worker = Worker::start(Launch { name: name.to_owned(), command })
            .map_err(|problem| anyhow!("{name}: {problem}"))?;
        Ok(self.worker(worker, true))
    }

    fn router(&mut self) -> Result<Stage> {
        Ok(Stage::Reader(self.add(Program::router(&self.terms.protect).map_err(bad_input)?)))
    }

    /// One that can both parse and decide is asked to decide only in a check.
    fn worker(&mut self, worker: Worker, is_check: bool) -> Stage {
        match worker.can_decide() && (is_check || !worker.supports(crate::Op::Parse)) {
            true => Stage::Validator(self.add(worker.into_validator())),
            false => Stage::Reader(self.add(worker)),
        }
    }

    fn add(&mut self, program: impl Parser + 'static) -> usize {
        self.programs.push(Box::new(program));
        FIRST_SUBJECT + self.programs.len() - 1
    }

    /// The checks and the uses of a matrix. Clients, servers and the router are only uses.
    fn everyone(&mut self) -> Result<(Vec<Chain>, Vec<Chain>)> {
        let alone = |name: &str, stage| Chain { name: name.to_owned(), stages: vec![stage] };
        let mut checks = Vec::new();
        for name in ["strict", "whatwg"] {
            checks.push(alone(name, self.stage(name, false, false)?));
        }
        let is_about_paths = self.terms.policy == Policy::PathPrefix;
        let mut uses = checks.clone();
        let extra = if is_about_paths { Kind::Server } else { Kind::Client };
        for worker in self.roster.start_chosen_and(Some(extra))? {
            let (name, kind) = (worker.name().to_owned(), self.roster.kind(worker.name())?);
            let stage = if kind == Kind::Server {
                Stage::Server(self.add(worker))
            } else {
                self.worker(worker, false)
            };
            checks.extend((!matches!(kind, Kind::Client | Kind::Server)).then(|| alone(&name, stage)));
            uses.push(alone(&name, stage));
        }
        if is_about_paths {
            uses.push(alone(ROUTER, self.router()?));
        }
        Ok((checks, uses))
    }
}
