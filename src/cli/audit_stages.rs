//! From the names in `--check` and `--use` to the running programs of an audit.

use anyhow::Result;

use super::exit::bad_input;
use super::parser_choice::{Choice, Kind};
use crate::audit::fake_network::{self, FetcherAsParser, Network};
use crate::audit::sanity_checks::unfitness;
use crate::audit::{Chain, Goal, Input, Program, Stack, Stage, Step};
use crate::cli::parser_choice::start;
use crate::oracle::{Oracle, ParserId};
use crate::parsers::launch::Runtime;
use crate::parsers::launch::function::Role;
use crate::parsers::worker::{Launch, Tracer, Worker};
use crate::parsers::{Parser, references};
use crate::search::words::{self, Word};

pub(super) const GUARD: &str = "guard";
pub(super) const ROUTER: &str = "matchit";

struct Stages<'a> {
    choice: &'a Choice,
    goal: &'a Goal,
    programs: Vec<Box<dyn Parser>>,
    libraries: Vec<(String, String)>,
    insight: Insight,
}

/// What can be seen inside the check.
#[derive(Default)]
pub(super) struct Insight {
    pub tracers: Vec<Tracer>,
    /// From its source, if it cannot be traced.
    pub words: Vec<Word>,
}

/// Without `check`, every parser that takes part and can serve the policy is tried as the check. Without `used`,
/// every such parser is tried as the use.
pub(super) fn stack(
    choice: &Choice,
    mut goal: Goal,
    check: Option<&str>,
    used: Option<&str>,
) -> Result<(Stack, Insight)> {
    let first = check.and_then(|chain| chain.split(',').next()).map(str::trim);
    goal.has_absolute_targets = goal.input() == Input::RequestTarget
        && first.is_some_and(|name| choice.kind(name).is_ok_and(|kind| kind == Kind::Server));
    // A policy about the text needs no use to read it.
    let used = used.or(goal.input().is_used_as_text().then_some(Step::AsIs.name()));
    let mut stages = Stages {
        choice,
        goal: &goal,
        programs: Vec::new(),
        libraries: Vec::new(),
        insight: Insight::default(),
    };
    let in_check = |name: &str| check.is_some_and(|chain| chain.split(',').any(|stage| stage.trim() == name));
    let named_check = check.map(|chain| stages.chain(chain, true, &|_| true)).transpose()?;
    let named_use = used.map(|chain| stages.chain(chain, false, &|name| !in_check(name))).transpose()?;
    let (mut checks, mut uses) =
        if check.and(used).is_none() { stages.everyone()? } else { Default::default() };
    let Stages { programs, libraries, insight, .. } = stages;
    let mut stack = Stack {
        oracle: Oracle::new(programs),
        goal,
        checks: Vec::new(),
        uses: Vec::new(),
        libraries,
        network: None,
    };
    checks.retain(|chain| check.is_none() && unfitness(&stack, chain, true).is_none());
    uses.retain(|chain| used.is_none() && unfitness(&stack, chain, false).is_none());
    (stack.checks, stack.uses) =
        (named_check.into_iter().chain(checks).collect(), named_use.into_iter().chain(uses).collect());
    if stack.checks.is_empty() || stack.uses.is_empty() {
        return Err(bad_input(format!(
            "no parser that takes part can serve {}; name --check and --use",
            stack.goal.policy
        )));
    }
    Ok((stack, insight))
}

/// The stack of `--fetch`.
pub(super) fn fetcher(choice: &Choice, goal: Goal, name: &str) -> Result<(Stack, Insight)> {
    if !choice.function(name)?.is_some_and(|it| matches!(it.call.runtime, Runtime::Python | Runtime::Node)) {
        return Err(bad_input(format!(
            "--fetch takes python:FILE:FUNCTION or node:FILE:FUNCTION, and not {name:?}"
        )));
    }
    if goal.input() != Input::Url {
        return Err(bad_input(format!(
            "--fetch serves public-address and host-allowlist, and not {}",
            goal.policy
        )));
    }
    let worker = start::function(choice, name, Role::Fetcher)?.into_validator();
    let (libraries, insight) = (
        worker.libraries().to_vec(),
        Insight { tracers: Vec::from_iter(worker.tracer()), words: Vec::new() },
    );
    let (own_name, command) = (name.to_owned(), worker.launch.command.clone());
    // A launch of its own, since with a script its answers may well differ from call to call.
    let start =
        move || Ok(Box::new(Worker::start(Launch::new(&own_name, command.clone()))?.into_validator()) as _);
    let fetcher = FetcherAsParser::new(Box::new(worker), &goal);
    let stage = Stage::Fetcher(ParserId::subject(0, fetcher.standard()));
    let stack = Stack {
        goal,
        oracle: Oracle::new(vec![Box::new(fetcher)]),
        checks: vec![Chain::of(name, stage)],
        uses: vec![Chain::of(fake_network::USE, stage)],
        libraries,
        network: Some(Network::new(Box::new(start))),
    };
    Ok((stack, insight))
}

impl Stages<'_> {
    fn chain(&mut self, text: &str, is_check: bool, takes_rules: &dyn Fn(&str) -> bool) -> Result<Chain> {
        let names: Vec<&str> = text.split(',').map(str::trim).collect();
        let mut stages = Vec::new();
        for (place, name) in (1..).zip(&names) {
            stages.push(match self.choice.function(name)? {
                Some(_) if !is_check && place == names.len() => self.function_as_use(name)?,
                _ => self.stage(name, is_check, takes_rules(name))?,
            });
        }
        Ok(Chain { name: names.join(","), stages })
    }

    fn stage(&mut self, name: &str, is_check: bool, takes_rules: bool) -> Result<Stage> {
        Ok(match (self.choice.kind(name), name.parse::<Step>()) {
            (Ok(Kind::Reference), _) => {
                Stage::Reader(ParserId::reference_for(references::named(name).expect("it is one")))
            }
            (Ok(Kind::Server), _) => Stage::Server(self.add(start::server(
                self.choice,
                name,
                takes_rules,
                &self.goal.settings,
                is_check,
            )?)),
            (Ok(Kind::Router), _) if is_check => {
                return Err(bad_input(format!("{name} denies nothing; it serves as the --use")));
            }
            (Ok(Kind::Router), _) => {
                Stage::Server(self.add(start::router(self.choice, name, &self.goal.settings.protect)?))
            }
            (Ok(Kind::Function), _) => {
                let worker = start::function(self.choice, name, Role::Check)?.into_validator();
                Stage::Validator(self.add_watched(worker, is_check))
            }
            (Ok(_), _) => self.worker(start::one(self.choice, name)?, is_check),
            (_, Ok(step)) => Stage::Step(step),
            _ if name == GUARD => {
                let guard = self.goal.guard();
                Stage::Validator(self.add(Program::validator(GUARD, move |input| guard(input).into())))
            }
            _ if name == ROUTER => self.router()?,
            (Err(error), _) => {
                let steps: Vec<&str> = Step::ALL.iter().map(|step| step.name()).collect();
                return Err(bad_input(format!(
                    "{error}.\nA stage can also be {GUARD}, {ROUTER}, a function such as python:FILE:FUNCTION, or one of {}",
                    steps.join(", ")
                )));
            }
        })
    }

    /// Under `path-prefix` it gets the request target, as a router does.
    fn function_as_use(&mut self, name: &str) -> Result<Stage> {
        let id = self.add(start::function(self.choice, name, Role::Parser)?);
        Ok(if self.goal.input() == Input::RequestTarget { Stage::Server(id) } else { Stage::Reader(id) })
    }

    /// A tracer gets the inputs as they are, so it serves only the first stage of the check.
    fn add_watched(&mut self, worker: Worker, is_check: bool) -> ParserId {
        if is_check {
            self.libraries.extend_from_slice(worker.libraries());
            self.insight.tracers.extend(worker.tracer().filter(|_| self.programs.is_empty()));
            self.insight.words.extend(words::in_files(&worker.launch.sources));
        }
        self.add(worker)
    }

    fn router(&mut self) -> Result<Stage> {
        Ok(Stage::Reader(self.add(Program::router(&self.goal.settings.protect).map_err(bad_input)?)))
    }

    /// One that can both parse and decide is asked to decide only in a check.
    fn worker(&mut self, worker: Worker, is_check: bool) -> Stage {
        match worker.can_decide() && (is_check || !worker.supports(crate::Op::Parse)) {
            true => Stage::Validator(self.add_watched(worker.into_validator(), is_check)),
            false => Stage::Reader(self.add(worker)),
        }
    }

    fn add(&mut self, program: impl Parser + 'static) -> ParserId {
        let id = ParserId::subject(self.programs.len(), program.standard());
        self.programs.push(Box::new(program));
        id
    }

    /// The checks and the uses of a matrix. Clients, servers and the router are only uses.
    fn everyone(&mut self) -> Result<(Vec<Chain>, Vec<Chain>)> {
        let mut checks = Vec::new();
        for name in ["strict", "whatwg"] {
            checks.push(Chain::of(name, self.stage(name, false, false)?));
        }
        let is_about_paths = self.goal.input() == Input::RequestTarget;
        let mut uses = checks.clone();
        let extra = if is_about_paths { Kind::Server } else { Kind::Client };
        for worker in start::chosen_and(self.choice, Some(extra))? {
            let (name, kind) = (worker.name().to_owned(), self.choice.kind(worker.name())?);
            let stage = if kind == Kind::Server {
                Stage::Server(self.add(worker))
            } else {
                self.worker(worker, false)
            };
            checks.extend((!matches!(kind, Kind::Client | Kind::Server)).then(|| Chain::of(&name, stage)));
            uses.push(Chain::of(&name, stage));
        }
        if is_about_paths {
            uses.push(Chain::of(ROUTER, self.router()?));
        }
        Ok((checks, uses))
    }
}
