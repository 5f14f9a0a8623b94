//! Chooses the inputs whose answers are recorded: a few thousand that each show something of their own.
//!
//! A check that is later removed shows only on an input which nothing else makes the parser reject. So of all inputs
//! that have a trait, the one with the least else in it is taken.

use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::Answer;
use super::near_valid;
use crate::model::{Case, Component, Op, Outcome, Purpose, Reading, Request, Standard};
use crate::operations;
use crate::oracle::Relation;
use crate::oracle::byte_classes::{self, Class};
use crate::oracle::regions::regions;
use crate::parsers::{Parser, ask, references};
use crate::search::behaviour::hashed;
use crate::search::driver::{Budget, Search};
use crate::search::source::{self, Source};
use crate::search::sweep::Share;
use crate::strict::percent::escape_at;

/// A first recording stops here, which leaves room for what later searches add.
const FIRST_SIZE: usize = 440_000;
const LARGEST_SIZE: usize = 495_000;
/// Times an operation's weight. For `parse`, that covers each ASCII byte and each delimiter in disguise at each place.
const RUNS: usize = 8000;
/// For a slow parser, which then has fewer answers recorded.
const MOST_TIME: Duration = Duration::from_secs(30);
/// A value that so many inputs have is a word of the search, such as `https` or `65535`, and no accident.
const COMMON: usize = 20;

/// Adds answers to those that are kept, from a working corpus. If there are none yet, or the parser has changed,
/// a short search that is the same everywhere brings more. Says whether the parser was quick enough for all of that.
pub(crate) fn extend(
    parser: &dyn Parser,
    answers: &mut Vec<Answer>,
    corpus: &[Case],
    searches: bool,
) -> bool {
    let mut is_whole = true;
    let ops: Vec<Op> =
        Op::ALL.iter().copied().filter(|&op| op.primitive() == op && parser.supports(op)).collect();
    let all_weights: usize = ops.iter().map(|&op| operations::of(op).weight as usize).sum();
    for op in ops {
        let weight = operations::of(op).weight as usize;
        let mut pool = Pool { parser, candidates: Vec::new(), asked: FxHashSet::default() };
        let (mut kept, others): (Vec<Answer>, _) =
            std::mem::take(answers).into_iter().partition(|it| it.op == op);
        pool.ask(kept.iter().map(Answer::case).collect());
        let mut earlier = pool.candidates.len();
        let mut search = Search::new(Source { sweep_quarters: 3, ..Source::new(op, Share::WHOLE) }, 1);
        let given = corpus
            .iter()
            .cloned()
            .chain(near_valid::all())
            .chain(near_valid::notable())
            .filter(|case| case.op == op);
        search.source.first.extend(given.chain(source::seeds(op)));
        let runs = search.source.first.len() + if searches { RUNS * weight } else { 0 };
        let deadline = Instant::now() + MOST_TIME * weight as u32 / all_weights as u32;
        let _ =
            search.run(Budget { runs: Some(runs), deadline: Some(deadline), stop: None }, |batch, search| {
                let count = batch.len();
                pool.ask(batch).iter().for_each(|new| search.corpus.offer(&new.case, &new.behaviours));
                parser.failure().map_or(Ok(count), Err)
            });
        let share = |size: usize| size * weight / all_weights;
        // What a changed parser does that is new must find room, so a full file is chosen afresh.
        let is_in_time = Instant::now() < deadline;
        is_whole &= is_in_time;
        if searches
            && is_in_time
            && kept.iter().map(Answer::size).sum::<usize>() > share((FIRST_SIZE + LARGEST_SIZE) / 2)
        {
            (kept, earlier) = (Vec::new(), 0);
        }
        let room = share(if kept.is_empty() { FIRST_SIZE } else { LARGEST_SIZE });
        let room = room.saturating_sub(kept.iter().map(Answer::size).sum());
        let chosen = choose(&pool.candidates, earlier, room, kept.is_empty());
        kept.extend(confirmed(parser, &chosen));
        *answers = [others, kept].concat();
    }
    answers.sort();
    answers.dedup();
    is_whole
}

/// Drops the answers to inputs that the parser no longer takes.
pub(crate) fn forget_skipped(parser: &dyn Parser, answers: &mut Vec<Answer>) {
    answers.retain(|answer| ask(parser, &answer.case().request(Purpose::Search)).outcome != Outcome::Skipped);
}

struct Pool<'a> {
    parser: &'a dyn Parser,
    candidates: Vec<Candidate>,
    asked: FxHashSet<u64>,
}

struct Candidate {
    case: Case,
    reading: Reading,
    behaviours: Vec<u64>,
    /// How many kinds of byte it has in its regions.
    oddities: u32,
}

impl Pool<'_> {
    /// Gives the new candidates. An input that takes the parser down would slow every run, and has a finding anyway.
    fn ask(&mut self, mut cases: Vec<Case>) -> &[Candidate] {
        cases.retain(|case| self.asked.insert(hashed(case)));
        let requests: Vec<Request<'_>> = cases.iter().map(|case| case.request(Purpose::Display)).collect();
        let (readings, before) = (self.parser.read_all(&requests), self.candidates.len());
        for (case, reading) in cases.into_iter().zip(readings) {
            if reading.outcome != Outcome::Skipped && !reading.is_death() {
                let features = [&case.input, &case.base].map(|text| byte_classes::features(case.op, text));
                let oddities = features
                    .as_flattened()
                    .iter()
                    .map(|&bits| byte_classes::without_length(bits).count_ones());
                let behaviours = behaviours(&case, &reading, features.as_flattened());
                self.candidates.push(Candidate { oddities: oddities.sum(), behaviours, case, reading });
            }
        }
        &self.candidates[before..]
    }
}

/// What the parser did, and what it does with each kind of byte in each region.
fn behaviours(case: &Case, reading: &Reading, features: &[u64]) -> Vec<u64> {
    let plain = references::of(Standard::Rfc3986).read(&case.request(Purpose::Search));
    let change = |component| {
        plain.differences(reading).contains(component).then(|| Relation::between(component, &plain, reading))
    };
    let verdict = (reading.outcome, reason(case, reading));
    let mut all = vec![hashed((verdict, reading.present, plain.is_accepted()))];
    all.extend(
        Component::FIELDS.iter().map(|&field| hashed((field, change(field), plain.invalid.contains(field)))),
    );
    for (place, mut bits) in features.iter().copied().enumerate() {
        let region = Component::OF_URL[place % Component::OF_URL.len()];
        while bits != 0 {
            all.push(hashed((place, bits.trailing_zeros(), verdict, change(region))));
            bits &= bits - 1;
        }
    }
    all
}

/// The first words of a refusal, without those that it quotes from the input. Each stands for one check.
fn reason(case: &Case, reading: &Reading) -> u64 {
    let is_own = |word: &&str| {
        word.len() > 2
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && [&case.input, &case.base]
                .iter()
                .all(|text| memchr::memmem::find(text, word.as_bytes()).is_none())
    };
    hashed(reading.message().unwrap_or_default().split(' ').filter(is_own).take(3).collect::<Vec<_>>())
}

/// What the input has that a parser may one day come to treat otherwise: a common word or an escape in a region.
fn words(candidate: &Candidate, counts: &FxHashMap<u64, usize>) -> Vec<u64> {
    let Candidate { case, reading, .. } = candidate;
    let mut all = Vec::new();
    for (region, field) in regions(case.op, Standard::Rfc3986, &case.input) {
        if counts[&hashed((region, field))] >= COMMON {
            let context = (region == Component::Scheme).then_some(reading.present);
            all.push(hashed((region, field, reading.outcome, context)));
        }
        let escaped = (0..field.len()).filter_map(|at| escape_at(field, at));
        all.extend(escaped.map(|byte| hashed((region, Class::of(byte), reading.outcome))));
    }
    all
}

/// Each two kinds of byte that stand side by side in a region, or at its ends: a final dot, a `//`, a leading digit.
fn neighbours(candidate: &Candidate) -> Vec<u64> {
    let Candidate { case, reading, .. } = candidate;
    let mut all = Vec::new();
    for (region, field) in regions(case.op, Standard::Rfc3986, &case.input) {
        let classes = || field.iter().map(|&byte| Some(Class::of(byte)));
        let pairs = [None].into_iter().chain(classes()).zip(classes().chain([None]));
        all.extend(pairs.map(|pair| hashed((region, pair, reading.is_accepted()))));
    }
    all
}

type Traits<'a> = &'a dyn Fn(&Candidate) -> Vec<u64>;

/// The first `earlier` candidates are recorded already. Only a first recording fills the room that is left.
fn choose(candidates: &[Candidate], earlier: usize, mut room: usize, fills: bool) -> Vec<&Candidate> {
    let mut counts = FxHashMap::default();
    for Candidate { case, .. } in candidates {
        regions(case.op, Standard::Rfc3986, &case.input)
            .for_each(|field| *counts.entry(hashed(field)).or_default() += 1);
    }
    let mut waiting: Vec<&Candidate> = candidates[earlier..].iter().collect();
    waiting.sort_by_key(|candidate| (candidate.oddities, candidate.case.len()));
    let near_valid: FxHashSet<Case> = near_valid::all().collect();
    let notable: FxHashSet<Case> = near_valid::notable().collect();
    let is_guarded = |it: &Candidate| !it.reading.is_accepted() && near_valid.contains(&it.case);
    let guarded = |it: &Candidate| match is_guarded(it) || notable.contains(&it.case) {
        true => vec![hashed(&it.case)],
        false => Vec::new(),
    };
    let rounds: [Traits<'_>; 4] =
        [&guarded, &|it| it.behaviours.clone(), &|it| words(it, &counts), &neighbours];
    let mut chosen: Vec<&Candidate> = Vec::new();
    for traits in &rounds[..if fills { rounds.len() } else { 2 }] {
        let mut seen: FxHashSet<u64> =
            candidates[..earlier].iter().chain(chosen.clone()).flat_map(traits).collect();
        for &candidate in &waiting {
            let own = traits(candidate);
            if own.iter().all(|one| seen.contains(one)) {
                continue;
            }
            if let Some(left) = room.checked_sub(Answer::of(&candidate.case, &candidate.reading).size()) {
                room = left;
                seen.extend(own);
                chosen.push(candidate);
            }
        }
    }
    chosen
}

/// An answer that does not come twice would fail some later run by chance.
fn confirmed(parser: &dyn Parser, chosen: &[&Candidate]) -> Vec<Answer> {
    let requests: Vec<Request<'_>> = chosen.iter().map(|it| it.case.request(Purpose::Reread)).collect();
    let again = chosen.iter().zip(parser.read_all(&requests));
    again
        .filter(|(it, again)| it.reading.is_same_answer(again))
        .map(|(it, _)| Answer::of(&it.case, &it.reading))
        .collect()
}
