//! A check or a use: stages in a row, where what leaves one enters the next.

use super::builtin_steps::Step;
use super::goal::Goal;
use super::policies::Input;
use crate::model::{Component, ComponentSet, Op, Purpose, Reading, Request};
use crate::oracle::{Oracle, ParserId};
use crate::parsers::Parser;
use crate::strict::split;

/// How a server hands a request target to a URL parser.
const ORIGIN: &[u8] = b"http://a.example";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Step(Step),
    /// A parser or a client. As a check, the policy is applied to its reading.
    Reader(ParserId),
    /// It reads a request target, and may forward one. As a check, its rules decide.
    Server(ParserId),
    /// It only decides, and may rewrite.
    Validator(ParserId),
    /// It allows an input if it dials anything. It is the use too.
    Fetcher(ParserId),
}

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub name: String,
    pub stages: Vec<Stage>,
}

/// What a stage made of an input that it did not refuse.
#[derive(Clone)]
pub(super) struct Passed {
    pub reading: Reading,
    pub output: Vec<u8>,
}

/// Hears of each answer that is no acceptance.
type Refused<'a> = &'a mut dyn FnMut(&Reading);

impl Chain {
    pub(crate) fn of(name: &str, stage: Stage) -> Self {
        Self { name: name.to_owned(), stages: vec![stage] }
    }

    pub(super) fn last(&self) -> Stage {
        *self.stages.last().expect("a chain has a stage")
    }

    /// As a use. Where the policy is about the text, that is what its first parser would get.
    pub(super) fn run(&self, goal: &Goal, oracle: &Oracle, inputs: &[&[u8]]) -> Vec<Option<Passed>> {
        if let Stage::Fetcher(_) = self.last() {
            // What it refuses goes nowhere, but an experiment must know where it would have gone.
            let [dialled, named] = [self.last(), Stage::Reader(ParserId::STRICT)]
                .map(|stage| stage.run(goal, oracle, inputs, &mut |_| ()));
            return dialled.into_iter().zip(named).map(|(dialled, named)| dialled.or(named)).collect();
        }
        if !goal.input().is_used_as_text() {
            return Self::run_stages(&self.stages, goal, oracle, inputs, &mut |_| ());
        }
        let before = self.stages.split(|stage| matches!(stage, Stage::Reader(_))).next().unwrap_or_default();
        let as_text = |Passed { output, .. }| Passed {
            reading: Reading::accepted().with(Component::Serialized, Some(&output)),
            output,
        };
        Self::run_stages(before, goal, oracle, inputs, &mut |_| ())
            .into_iter()
            .map(|passed| passed.map(as_text))
            .collect()
    }

    fn run_stages(
        stages: &[Stage],
        goal: &Goal,
        oracle: &Oracle,
        inputs: &[&[u8]],
        refused: Refused<'_>,
    ) -> Vec<Option<Passed>> {
        let is_input = |input: &[u8]| {
            goal.input() != Input::RequestTarget || goal.without_origin(input).starts_with(b"/")
        };
        let start = |input: &&[u8]| {
            is_input(input).then(|| Passed { reading: Reading::accepted(), output: input.to_vec() })
        };
        let mut all: Vec<Option<Passed>> = inputs.iter().map(start).collect();
        for stage in stages {
            let texts: Vec<&[u8]> = all.iter().flatten().map(|passed| &passed.output[..]).collect();
            let results = stage.run(goal, oracle, &texts, refused);
            all.iter_mut()
                .filter(|passed| passed.is_some())
                .zip(results)
                .for_each(|(passed, result)| *passed = result);
        }
        all
    }

    /// As a check: for each input that it allows, what it saw and what the use gets.
    pub(super) fn decide(
        &self,
        goal: &Goal,
        oracle: &Oracle,
        inputs: &[&[u8]],
        refused: Refused<'_>,
    ) -> Vec<Option<Passed>> {
        let only_looks = matches!(self.last(), Stage::Step(_) | Stage::Reader(_));
        let decide = |(passed, input): (Option<Passed>, &&[u8])| match passed? {
            Passed { reading, .. } if only_looks => {
                goal.allows(&reading).then(|| Passed { reading, output: input.to_vec() })
            }
            passed => Some(passed),
        };
        Self::run_stages(&self.stages, goal, oracle, inputs, refused)
            .into_iter()
            .zip(inputs)
            .map(decide)
            .collect()
    }
}

impl Stage {
    pub(super) fn parser(self) -> Option<ParserId> {
        match self {
            Self::Step(_) => None,
            Self::Reader(id) | Self::Server(id) | Self::Validator(id) | Self::Fetcher(id) => Some(id),
        }
    }

    fn run(self, goal: &Goal, oracle: &Oracle, texts: &[&[u8]], refused: Refused<'_>) -> Vec<Option<Passed>> {
        // The code behind a server gets the path, whichever form the target had.
        let paths: Vec<&[u8]>;
        let mut texts = texts;
        if goal.has_absolute_targets && !matches!(self, Self::Server(_)) {
            paths = texts.iter().map(|text| goal.without_origin(text)).collect();
            texts = &paths;
        }
        let parser = match self {
            Self::Step(step) => return texts.iter().map(|text| Some(take_step(step, goal, text))).collect(),
            Self::Reader(id) | Self::Server(id) | Self::Validator(id) | Self::Fetcher(id) => {
                oracle.parser(id)
            }
        };
        let is_reader = matches!(self, Self::Reader(_));
        let op = if is_reader { operation(goal.input(), parser) } else { Op::Parse };
        if is_reader && !parser.supports(op) {
            return vec![None; texts.len()];
        }
        let origin = if is_reader && goal.input() == Input::RequestTarget { ORIGIN } else { b"" };
        let inputs: Vec<Vec<u8>> = texts.iter().map(|text| [origin, text].concat()).collect();
        let base = if op.has_base() { goal.settings.base.as_bytes() } else { b"" };
        let requests: Vec<Request<'_>> =
            inputs.iter().map(|input| Request { op, input, base, purpose: Purpose::Reread }).collect();
        let pass = |(reading, text): (Reading, &&[u8])| {
            if !reading.is_accepted() {
                refused(&reading);
            }
            let output = match reading.value(Component::Serialized) {
                _ if !origin.is_empty() => target(reading.parts().path, reading.parts().query),
                written => written.unwrap_or(text).to_vec(),
            };
            // A reader that can make no tree of a query has not said that the parameter is absent.
            let is_mute = op == Op::Query && !has_parameters(&reading);
            (reading.is_accepted() && !is_mute && (origin.is_empty() || text.starts_with(b"/")))
                .then_some(Passed { reading, output })
        };
        parser.read_all(&requests).into_iter().zip(texts).map(pass).collect()
    }
}

/// A parser that cannot resolve judges a redirect by the reference alone.
pub(super) fn operation(input: Input, parser: &dyn Parser) -> Op {
    match input {
        Input::Redirect if parser.supports(Op::Resolve) => Op::Resolve,
        Input::Query => Op::Query,
        _ => Op::Parse,
    }
}

fn has_parameters(reading: &Reading) -> bool {
    let is_tree = |tree| serde_json::from_slice::<serde_json::Value>(tree).is_ok();
    reading.value(Component::Chosen).or(reading.value(Component::Pairs)).is_some()
        || reading.value(Component::Nested).is_some_and(is_tree)
}

fn target(path: &[u8], query: Option<&[u8]>) -> Vec<u8> {
    query.map_or_else(|| path.to_vec(), |query| [path, b"?", query].concat())
}

/// A step has no reading of its own, so it gets the plain split of its result.
fn take_step(step: Step, goal: &Goal, text: &[u8]) -> Passed {
    if goal.input() == Input::RequestTarget {
        let (path, query) = split::cut(text, memchr::memchr(b'?', text));
        let path = step.on_path(path);
        return Passed {
            output: target(&path, query),
            reading: Reading::accepted().with(Component::Path, Some(path)),
        };
    }
    let output = step.on_text(text);
    Passed { reading: Reading::from_parts(&split::reference(&output), ComponentSet::default()), output }
}
