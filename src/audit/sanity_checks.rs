//! The ways in which an audit would pass without having tested anything.

use std::fmt;

use super::chain::{Chain, Stage, operation};
use super::policies::Input;
use super::stack::{Pair, Stack, Trial};
use super::starting_inputs;
use super::tally::Tally;
use crate::model::{Op, Request, safe_text};
use crate::strict::split;

/// Why an audit can say nothing about the check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(super) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Every stage can serve the policy, each use can break it, and every check allows the examples and hands on URLs.
pub(crate) fn check_start(stack: &Stack, examples: &[Vec<u8>]) -> Result<(), Error> {
    let mut chains =
        stack.checks.iter().map(|chain| (chain, true)).chain(stack.uses.iter().map(|chain| (chain, false)));
    if let Some(problem) = chains.find_map(|(chain, is_check)| unfitness(stack, chain, is_check)) {
        return Err(Error(format!("{} cannot be audited so: {problem}", stack.goal.policy)));
    }
    for check in 0..stack.checks.len() {
        check_result(stack, check, examples)?;
        if stack.network.is_some() && stack.harmless(Pair::ONLY, examples).is_empty() {
            let (name, ordinary) = (&stack.checks[check].name, stack.goal.ordinary());
            let what = match stack.try_out(Pair::ONLY, ordinary.as_bytes()) {
                Trial { checked: Some(_), used: Some(place), breach: Some(breach) } => {
                    let did = (stack.goal.policy.rules().tell)(&stack.goal.settings, breach, &place);
                    format!(" (it {did}; what a proxy would do cannot be audited)")
                }
                _ => words_on(stack, check, ordinary.as_bytes()),
            };
            return Err(Error(format!(
                "{name} does not fetch {ordinary}{what}. Give a URL that it does fetch with --example"
            )));
        }
        if let Some(denied) = examples.iter().find(|example| stack.allowed(check, example).is_none()) {
            let (name, words) = (&stack.checks[check].name, words_on(stack, check, denied));
            return Err(Error(format!(
                "{name} denies the example {}{words}",
                safe_text::clipped(denied, 200)
            )));
        }
    }
    Ok(())
}

/// `return is_https and parts.hostname` gives a host, which would be taken for a rewritten URL.
fn check_result(stack: &Stack, check: usize, examples: &[Vec<u8>]) -> Result<(), Error> {
    let (goal, chain) = (&stack.goal, &stack.checks[check]);
    let is_of_its_kind = |text: &[u8]| {
        let parts = split::reference(text);
        let is_url = parts.scheme.is_some() && parts.host.is_some();
        let is_local = matches!(text, [b'/' | b'?' | b'#' | b'.', ..]);
        match goal.input() {
            Input::Url | Input::Callback | Input::Origin => is_url,
            Input::Redirect | Input::HeaderValue | Input::RequestTarget => is_url || is_local,
            Input::Query => true,
        }
    };
    if !matches!(chain.last(), Stage::Validator(_)) {
        return Ok(());
    }
    let others = [goal.ordinary()].into_iter().chain(starting_inputs::templates(goal)).map(Vec::from);
    let mut inputs = examples.iter().cloned().chain(others).filter(|input| is_of_its_kind(input));
    match inputs.find_map(|input| Some((stack.allowed(check, &input)?.output, input))) {
        Some((output, input)) if !is_of_its_kind(&output) => Err(Error(format!(
            "{} returns the text {} for {}, which is no URL. A text is taken for the URL that the use gets; to allow the input as it is, return a boolean",
            chain.name,
            safe_text::clipped(&output, 200),
            safe_text::clipped(&input, 200)
        ))),
        _ => Ok(()),
    }
}

/// Whether the use breaks the policy on any of the inputs that are made to, when nothing checks them.
fn can_break_it(stack: &Stack, chain: &Chain) -> bool {
    let (goal, templates) = (&stack.goal, starting_inputs::templates(&stack.goal));
    let breaks_on = |texts: &[String]| {
        let inputs: Vec<&[u8]> = texts.iter().map(String::as_bytes).collect();
        chain
            .run(goal, &stack.oracle, &inputs)
            .iter()
            .flatten()
            .any(|passed| goal.breach(&passed.reading).is_some())
    };
    templates.chunks(16).any(breaks_on)
        || starting_inputs::spelled(goal, &templates, 1).chunks(256).take(8).any(breaks_on)
}

/// Every check allowed something, and some use took some of that.
pub(crate) fn check_tally(stack: &Stack, tally: &Tally) -> Result<(), Error> {
    for (check, (chain, &allowed)) in stack.checks.iter().zip(&tally.allowed).enumerate() {
        let (name, ordinary) = (&chain.name, stack.goal.ordinary());
        if allowed == 0 {
            let words = words_on(stack, check, ordinary.as_bytes());
            return Err(Error(format!(
                "{name} allowed none of {} inputs, not even {ordinary}{words}. Give an example that it allows",
                tally.tried
            )));
        }
        if !tally.used.keys().any(|pair| pair.check == check) {
            let handed = stack.allowed(check, ordinary.as_bytes()).map(|passed| {
                format!(". For {ordinary} it hands on {}", safe_text::clipped(&passed.output, 200))
            });
            return Err(Error(format!(
                "the use refused all {allowed} inputs that {name} allowed{}",
                handed.unwrap_or_default()
            )));
        }
    }
    Ok(())
}

/// What a validator itself says, which may be an exception that has nothing to do with the input.
fn words_on(stack: &Stack, check: usize, input: &[u8]) -> String {
    let [Stage::Validator(id) | Stage::Fetcher(id)] = stack.checks[check].stages[..] else {
        return String::new();
    };
    let reading = stack.oracle.parser(id).read_all(&[Request::new(Op::Parse, input)]).remove(0);
    let (message, raises) = (reading.message(), if reading.crash.is_some() { "it raises " } else { "" });
    let returns_nothing = message
        .and_then(|words| words.strip_prefix("it returns "))
        .is_some_and(|value| ["None", "undefined", "nil", "NULL"].contains(&value));
    let advice =
        if returns_nothing { "; if it denies by raising, wrap it to return true otherwise" } else { "" };
    message
        .filter(|words| !words.is_empty())
        .map(|words| format!(" ({raises}{}{advice})", safe_text::prose(words)))
        .unwrap_or_default()
}

/// Why a chain has nothing to say on this policy. Against such a one, every check would pass.
pub(crate) fn unfitness(stack: &Stack, chain: &Chain, is_check: bool) -> Option<String> {
    let (goal, input) = (&stack.goal, stack.goal.input());
    let name = |stage: Stage| stage.parser().map_or("a step", |id| stack.oracle.name(id));
    if let Some(&stage) = chain.stages.iter().find(|&&stage| !can_serve(stack, stage)) {
        let wanted = match input {
            Input::Query => "parameter",
            Input::Callback => "host and path",
            _ => input.filed_under().1.name(),
        };
        return Some(format!("{} gives no {wanted} for {}", name(stage), goal.ordinary()));
    }
    let breaks_on_local_path =
        || stack.read(chain, b"/p").is_some_and(|reading| goal.breach(&reading).is_some());
    if input == Input::Redirect && !is_check && breaks_on_local_path() {
        let name = &chain.name;
        return Some(format!(
            "{name} does not resolve a reference; put a parser before it, as in whatwg,{name}"
        ));
    }
    match chain.last() {
        Stage::Validator(_) if !is_check => {
            Some(format!("{} only decides, so it cannot end a use", name(chain.last())))
        }
        Stage::Step(_) if input == Input::Query => Some("a parser of queries must come last".to_owned()),
        _ if !is_check && !can_break_it(stack, chain) => Some(format!(
            "{} does not break the policy even when nothing checks its input, so it cannot show a bypass. A stage that denies belongs in --check",
            chain.name
        )),
        _ => None,
    }
}

fn can_serve(stack: &Stack, stage: Stage) -> bool {
    let goal = &stack.goal;
    match stage {
        Stage::Server(_) => goal.input() == Input::RequestTarget,
        Stage::Reader(id) if goal.input().is_used_as_text() => stack.oracle.parser(id).supports(Op::Parse),
        Stage::Reader(id) => {
            let parser = stack.oracle.parser(id);
            let read = || stack.read(&Chain::of("", stage), goal.ordinary().as_bytes());
            parser.supports(operation(goal.input(), parser))
                && read().is_some_and(|it| goal.place(&it).is_some())
        }
        Stage::Step(_) | Stage::Validator(_) => true,
        Stage::Fetcher(_) => goal.input() == Input::Url,
    }
}
