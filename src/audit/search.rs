//! What an audit asks of a batch: every check gets each input, and every use gets what a check allows.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::chain::Passed;
use super::policies::Breach;
use super::stack::{Pair, Stack};
use super::starting_inputs;
use super::tally::Tally;
use crate::model::{Case, Component, Op, Reading};
use crate::oracle::byte_classes::{self, Class};
use crate::search::behaviour::hashed;
use crate::search::corpus::Corpus;
use crate::search::driver::{Budget, Search};
use crate::strict::split;

/// For one pair. A check that lets everything through would otherwise fill the memory.
const MOST_KINDS: usize = 2048;
const PLAIN_HOSTS: u64 = 64;
/// By then the templates, the examples and the words of the check have been tried.
const PATIENCE: usize = 10_000;

/// What a search has seen so far.
pub(crate) struct Results<'a> {
    pub(super) stack: &'a Stack,
    pub tally: Tally,
    /// For each pair, the shortest bypass of each kind.
    pub(super) candidates: BTreeMap<Pair, BTreeMap<Kind, Vec<u8>>>,
}

/// What can be told of a bypass without asking anyone. Those with the fewest oddities sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    oddities: usize,
    pub breach: &'static str,
    hash: u64,
}

/// `examples` are inputs that the checks allow, and `earlier` ones that got through before.
pub(crate) fn prepare(stack: &Stack, examples: &[Vec<u8>], earlier: &[Vec<u8>], seed: u64) -> Search {
    let mut source = starting_inputs::source(&stack.goal, examples, seed);
    source.first.extend(earlier.iter().map(|input| Case::new(source.op, input.clone())));
    Search::new(source, seed)
}

/// It ends early if a program fails, or if no check allows anything.
pub(crate) fn search<'a>(
    stack: &'a Stack,
    search: &mut Search,
    budget: Budget<'_>,
    mut after_batch: impl FnMut(&Results<'_>),
) -> Results<'a> {
    let mut results =
        Results { stack, tally: Tally::new(&stack.goal, stack.checks.len()), candidates: BTreeMap::new() };
    let opening = search.source.first.iter().collect::<FxHashSet<_>>().len();
    // The caller hears of a failure from the oracle, after it has kept what was found.
    let _ = search.run(budget, |batch, search| {
        results.add(&batch, &mut search.corpus);
        after_batch(&results);
        // The sweep takes over the share of the techniques once those are through.
        if search.source.later.is_empty() {
            search.source.sweep_quarters = 2;
        }
        let is_hopeless =
            results.tally.tried >= PATIENCE && results.tally.allowed.iter().all(|&count| count == 0);
        if is_hopeless || stack.oracle.failure().is_some() { Err(()) } else { Ok(batch.len()) }
    });
    results.tally.has_opened = results.tally.tried >= opening;
    let length = search.source.sweep.len();
    results.tally.swept = (search.source.share.first.min(length), length);
    results
}

impl Results<'_> {
    pub(crate) fn bypassed_pairs(&self) -> impl ExactSizeIterator<Item = Pair> {
        self.candidates.keys().copied()
    }

    /// The search goes on from the inputs that a check has allowed.
    fn add(&mut self, batch: &[Case], corpus: &mut Corpus) {
        let Stack { goal, oracle, checks, uses, .. } = self.stack;
        let inputs: Vec<&[u8]> = batch.iter().map(|case| &case.input[..]).collect();
        let decisions: Vec<Vec<Option<Passed>>> = checks
            .iter()
            .map(|check| check.decide(goal, oracle, &inputs, &mut |reading| self.tally.add_refusal(reading)))
            .collect();
        // Most checks hand the input on as it is, so each use reads it once for all of them.
        let mut texts: Vec<&[u8]> =
            decisions.iter().flatten().flatten().map(|passed| &passed.output[..]).collect();
        texts.sort_unstable();
        texts.dedup();
        let judged =
            |passed: Option<Passed>| passed.map(|Passed { reading, .. }| (goal.breach(&reading), reading));
        let results: Vec<Vec<_>> = uses
            .iter()
            .map(|chain| chain.run(goal, oracle, &texts).into_iter().map(judged).collect())
            .collect();
        for (place, input) in inputs.iter().enumerate() {
            let techniques = self.tally.add(goal, input, decisions.iter().any(|all| all[place].is_some()));
            let (mut behaviours, mut kinds) = (Vec::new(), BTreeMap::new());
            for (check, passed) in
                decisions.iter().enumerate().filter_map(|(check, all)| Some((check, all[place].as_ref()?)))
            {
                self.tally.allowed[check] += 1;
                self.tally.rewritten += usize::from(passed.output != *input);
                if self.tally.outputs.len() < 2 {
                    self.tally.outputs.insert(passed.output.clone());
                }
                let text = texts.binary_search(&&passed.output[..]).expect("every output is listed");
                behaviours.extend(
                    features(goal.input().filed_under().0, input).map(|feature| hashed((check, feature))),
                );
                for (used, (breach, reading)) in
                    results.iter().enumerate().filter_map(|(used, all)| Some((used, all[text].as_ref()?)))
                {
                    *self.tally.used.entry(Pair { check, used }).or_default() += 1;
                    behaviours.push(hashed((
                        check,
                        used,
                        breach.map(|breach| breach.name),
                        likeness(&passed.reading, reading),
                    )));
                    if let Some(breach) = breach {
                        let host = reading.value(Component::Host);
                        let kind = *kinds
                            .entry((breach.name, host))
                            .or_insert_with(|| Self::kind(*breach, &techniques, input, host));
                        self.keep(Pair { check, used }, kind, input);
                    }
                }
            }
            corpus.offer(&batch[place], &behaviours);
        }
    }

    fn kind(breach: Breach, techniques: &[usize], input: &[u8], host: Option<&[u8]>) -> Kind {
        let mut marks: Vec<&str> = input
            .iter()
            .filter(|byte| !byte.is_ascii_alphanumeric() && !b"/.:".contains(byte))
            .map(|&byte| Class::of(byte).name())
            .collect();
        marks.sort_unstable();
        marks.dedup();
        // A limit on length needs no odd byte.
        let length = (input.len() / 64 + 1).ilog2() as usize;
        // A host on the check's list must not crowd out the next one, nor an input that is read in two ways.
        let written = split::reference(input).host;
        let place = if techniques.is_empty() && marks.len() < 2 {
            hashed(host) % PLAIN_HOSTS
        } else {
            u64::from(host == written)
        };
        Kind {
            oddities: techniques.len() + marks.len() + length,
            breach: breach.name,
            hash: hashed((techniques, marks, length, place)),
        }
    }

    fn keep(&mut self, pair: Pair, kind: Kind, input: &[u8]) {
        let kinds = self.candidates.entry(pair).or_default();
        if kinds.get(&kind).is_none_or(|known| input.len() < known.len()) {
            kinds.insert(kind, input.to_vec());
        }
        if kinds.len() > MOST_KINDS {
            // The oddest goes, unless it is the only one of its breach.
            let is_spare =
                |kind: &&Kind| kinds.keys().any(|other| other != *kind && other.breach == kind.breach);
            let spare = kinds.keys().rev().find(is_spare).copied();
            spare.map(|kind| kinds.remove(&kind));
        }
    }
}

fn features(op: Op, input: &[u8]) -> impl Iterator<Item = (usize, u32)> {
    let regions = byte_classes::features(op, input).into_iter().enumerate();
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
