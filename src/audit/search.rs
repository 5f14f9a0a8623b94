//! Feeds inputs to every check, and those that one allows to every use.

use std::collections::BTreeMap;

use super::chain::Passed;
use super::inputs::Inputs;
use super::stack::{Pair, Stack};
use super::trick::SPELLINGS;
use crate::anatomy::{self, Class};
use crate::model::{Component, Op, Reading};
use crate::search::feedback::hashed;

const BATCH: usize = 256;
/// For one pair. A check that lets everything through would otherwise fill the memory.
const MOST_KINDS: usize = 2048;

pub(crate) struct Search<'a> {
    pub(super) stack: &'a Stack,
    inputs: Inputs,
    pub tally: Tally,
    /// For each pair, the shortest bypass of each kind.
    pub(super) candidates: BTreeMap<Pair, BTreeMap<Kind, Vec<u8>>>,
}

pub(crate) struct Tally {
    pub tried: usize,
    /// For each check.
    pub allowed: Vec<usize>,
    /// For each pair, the allowed inputs that the use did not refuse.
    pub used: BTreeMap<Pair, usize>,
}

/// What can be told of a bypass without asking anyone. Those with the fewest oddities sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    oddities: usize,
    hash: u64,
}

impl<'a> Search<'a> {
    pub(crate) fn new(stack: &'a Stack, starts: &[Vec<u8>], seed: u64) -> Self {
        let tally = Tally { tried: 0, allowed: vec![0; stack.checks.len()], used: BTreeMap::new() };
        Self { stack, inputs: Inputs::new(&stack.terms, starts, seed), tally, candidates: BTreeMap::new() }
    }

    pub(crate) fn try_first(&mut self, inputs: impl Iterator<Item = Vec<u8>>) {
        self.inputs.waiting.extend(inputs);
    }

    pub(crate) fn bypassed_pairs(&self) -> impl ExactSizeIterator<Item = Pair> {
        self.candidates.keys().copied()
    }

    /// Runs one batch of at most `most` inputs.
    pub(crate) fn advance(&mut self, most: usize) {
        let Stack { terms, oracle, checks, uses } = self.stack;
        let owned: Vec<Vec<u8>> = (0..BATCH.min(most)).map(|_| self.inputs.next()).collect();
        let inputs: Vec<&[u8]> = owned.iter().map(Vec::as_slice).collect();
        let decisions: Vec<Vec<Option<Passed>>> =
            checks.iter().map(|check| check.decide(terms, oracle, &inputs)).collect();
        // Most checks hand the input on as it is, so each use reads it once for all of them.
        let mut texts: Vec<&[u8]> =
            decisions.iter().flatten().flatten().map(|passed| &passed.output[..]).collect();
        texts.sort_unstable();
        texts.dedup();
        let judged =
            |passed: Option<Passed>| passed.map(|Passed { reading, .. }| (terms.breach(&reading), reading));
        let results: Vec<Vec<_>> = uses
            .iter()
            .map(|chain| chain.run(terms, oracle, &texts).into_iter().map(judged).collect())
            .collect();
        self.tally.tried += inputs.len();
        for (place, input) in inputs.iter().enumerate() {
            let (mut behaviours, mut kinds) = (Vec::new(), BTreeMap::new());
            for (check, passed) in
                decisions.iter().enumerate().filter_map(|(check, all)| Some((check, all[place].as_ref()?)))
            {
                self.tally.allowed[check] += 1;
                let text = texts.binary_search(&&passed.output[..]).expect("every output is listed");
                behaviours.extend(
                    features(terms.policy.subject().0, input).map(|feature| hashed((check, feature))),
                );
                for (used, (breach, reading)) in
                    results.iter().enumerate().filter_map(|(used, all)| Some((used, all[text].as_ref()?)))
                {
                    *self.tally.used.entry((check, used)).or_default() += 1;
                    behaviours.push(hashed((check, used, breach, likeness(&passed.reading, reading))));
                    if let Some(breach) = breach {
                        let kind = *kinds.entry(breach).or_insert_with(|| self.kind(breach, input));
                        self.keep((check, used), kind, input);
                    }
                }
            }
            self.inputs.learn(input, behaviours.into_iter());
        }
    }

    fn kind(&self, breach: &str, input: &[u8]) -> Kind {
        let tricks: Vec<&str> = SPELLINGS
            .iter()
            .filter(|trick| trick.undone(&self.stack.terms, input).is_some())
            .map(|trick| trick.name)
            .collect();
        let mut marks: Vec<&str> = input
            .iter()
            .filter(|byte| !byte.is_ascii_alphanumeric() && !b"/.:".contains(byte))
            .map(|&byte| Class::of(byte).name())
            .collect();
        marks.sort_unstable();
        marks.dedup();
        // A limit on length needs no odd byte.
        let length = (input.len() / 64 + 1).ilog2() as usize;
        Kind { oddities: tricks.len() + marks.len() + length, hash: hashed((breach, tricks, marks, length)) }
    }

    fn keep(&mut self, pair: Pair, kind: Kind, input: &[u8]) {
        let kinds = self.candidates.entry(pair).or_default();
        if kinds.get(&kind).is_none_or(|known| input.len() < known.len()) {
            kinds.insert(kind, input.to_vec());
        }
        if kinds.len() > MOST_KINDS {
            kinds.pop_last();
        }
    }
}

fn features(op: Op, input: &[u8]) -> impl Iterator<Item = (usize, u32)> {
    let regions = anatomy::features(op, input).into_iter().enumerate();
    regions.flat_map(|(region, bits)| {
        (0..u64::BITS).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| (region, bit))
    })
}

/// A pair that already differs in something harmless is close to differing in more.
fn likeness(checked: &Reading, used: &Reading) -> impl std::hash::Hash {
    let depth =
        used.value(Component::Path).map(|path| path.iter().filter(|&&byte| byte == b'/').count().min(4));
    (checked.differences(used), used.present, depth)
}
