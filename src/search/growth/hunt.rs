//! The search in one subject: screens patterns by the clock, and makes each slow one minimal before it is confirmed.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::candidates::{self, Candidates};
use super::curve::Growth;
use super::measure::{TOO_SLOW, confirm, measure};
use super::pattern::Pattern;
use crate::model::{Case, Component, Input, Op, Setter};
use crate::operations;
use crate::parsers::Parser;
use crate::parsers::worker::{Stopwatch, Worker};
use crate::search::driver::Budget;
use crate::search::minimize::minimize;
use crate::search::words::Word;

/// Many checks refuse what is longer than about one of these, and are slow just below it.
const UNDER_USUAL_LIMITS: [usize; 3] = [60, 250, 2000];
const SHORT: usize = 3000;
const LONG: usize = 8 * SHORT;
/// Eight times the length may take so many times as long, before that is suspect.
const SUSPECT: u32 = 18;
const SCREENING_PATIENCE: Duration = Duration::from_millis(60);
const FOR_PARENTS: usize = 4000;
/// A subject gets so many patterns even if starting it has used up the time.
const FEWEST_PATTERNS: usize = 200;
const MOST_TRIES: usize = 120;

#[derive(Default)]
pub(crate) struct Hunted {
    pub found: Vec<(Op, Growth)>,
    pub tried: usize,
    /// The directed patterns that there were, and those for which there was no time.
    pub directed: [usize; 2],
    pub aborts: usize,
    /// A hang ends the search, since each further one would take seconds.
    pub hung_on: Option<Case>,
}

struct Hunter<'a> {
    worker: &'a Worker,
    stopwatch: Stopwatch,
    /// What it usually takes for a short input.
    usual: Duration,
    hunted: Hunted,
    /// What repeats where, in patterns that only show a known fault again. To time each would use up the search.
    variants: FxHashSet<(Op, Component, Vec<u8>, bool)>,
}

/// Shares the budget among those of the operations that the worker has. A count is that of patterns for each.
pub(crate) fn hunt(
    worker: &Worker,
    ops: &[Op],
    words: &[Word],
    examples: &[String],
    seed: u64,
    budget: Budget<'_>,
) -> Result<Hunted, String> {
    let ops: Vec<Op> = ops.iter().copied().filter(|&op| worker.supports(op)).collect();
    // Most of what is slow elsewhere is slow in parsing.
    let weight = |op: &Op| operations::of(*op).weight * if *op == Op::Parse { 3 } else { 1 };
    let mut hunter = Hunter {
        worker,
        stopwatch: worker.stopwatch(),
        usual: Duration::ZERO,
        hunted: Hunted::default(),
        variants: FxHashSet::default(),
    };
    for (place, &op) in ops.iter().enumerate() {
        let now = Instant::now();
        let share = budget.deadline.map(|end| {
            end.saturating_duration_since(now) * weight(&op) / ops[place..].iter().map(weight).sum()
        });
        let for_parents =
            Budget { runs: Some(FOR_PARENTS), deadline: share.map(|share| now + share / 8), ..budget };
        let mut candidates = Candidates::new(worker, op, words, seed, for_parents);
        if op == Op::Parse {
            candidates.start_with(examples);
        }
        worker.failure().map_or(Ok(()), Err)?;
        hunter.search(op, candidates, Budget { deadline: share.map(|share| now + share), ..budget })?;
        if hunter.stopwatch.hung_on.is_some() {
            break;
        }
    }
    Ok(Hunted { aborts: hunter.stopwatch.aborts, hung_on: hunter.stopwatch.hung_on, ..hunter.hunted })
}

impl Hunter<'_> {
    fn search(&mut self, op: Op, mut candidates: Candidates, budget: Budget<'_>) -> Result<(), String> {
        for _ in 0..budget.runs.unwrap_or(usize::MAX) {
            let mut pattern = candidates.next();
            // Its adapter would be the one that looks through all the pairs for each key.
            pattern.distinct &= !(op == Op::Query && self.worker.looks_keys_up());
            self.hunted.tried += 1;
            let kind = (op, pattern.region(op), pattern.repeat.0.clone(), pattern.distinct);
            if !self.variants.contains(&kind)
                && !self.is_like_a_known_one(op, &pattern)?
                && self.is_suspect(op, &pattern)?
            {
                let equal = Pattern { distinct: false, ..pattern.clone() };
                if pattern.distinct && self.is_suspect(op, &equal)? {
                    pattern = equal;
                }
                if self.is_variant(&pattern)? {
                    self.variants.insert(kind);
                } else {
                    self.follow_up(op, pattern)?;
                }
            }
            let has_done_its_least = self.hunted.tried >= FEWEST_PATTERNS || !self.hunted.found.is_empty();
            if budget.is_stopped()
                || self.stopwatch.hung_on.is_some()
                || budget.is_over() && has_done_its_least
            {
                break;
            }
        }
        self.hunted.directed[0] += candidates::directed(op).len();
        self.hunted.directed[1] += candidates.directed_left().min(candidates::directed(op).len());
        Ok(())
    }

    /// Only a pattern that takes longer than most, and one in eight of the others, is also tried at length.
    fn is_suspect(&mut self, op: Op, pattern: &Pattern) -> Result<bool, String> {
        let patience = SCREENING_PATIENCE + 20 * self.usual;
        for limit in UNDER_USUAL_LIMITS {
            let count = pattern.count_in(limit.saturating_sub(pattern.case(op, 0).input.len()));
            if self.stopwatch.by_clock(&pattern.case(op, count), patience)?.is_none() {
                return Ok(true);
            }
        }
        let mut time =
            |length, patience| self.stopwatch.by_clock(&pattern.case(op, pattern.count_in(length)), patience);
        let Some(short) = time(SHORT, patience)? else { return Ok(true) };
        let usual = self.usual;
        self.usual = if usual.is_zero() { short } else { (15 * usual + short.min(4 * usual)) / 16 };
        if short < 2 * usual && !self.hunted.tried.is_multiple_of(8) {
            return Ok(false);
        }
        // A second try, at another length for the sake of caches, weeds out most of a busy machine's noise.
        for length in [LONG, LONG + 16] {
            match time(length, patience + SUSPECT * short)? {
                None => return Ok(true),
                Some(long) if long < SUSPECT * short => return Ok(false),
                Some(_) => {}
            }
        }
        Ok(true)
    }

    /// It repeats in the place and the manner of a known fault, and is no steeper. It would get the same id.
    fn is_like_a_known_one(&mut self, op: Op, pattern: &Pattern) -> Result<bool, String> {
        let here = self
            .hunted
            .found
            .iter()
            .filter(|(other, known)| (*other, known.pattern.region(op)) == (op, pattern.region(op)))
            .filter(|(_, known)| known.pattern.distinct == pattern.distinct || known.is_exponential());
        let known: Vec<bool> = here.map(|(_, known)| known.is_exponential()).collect();
        if known.is_empty() {
            return Ok(false);
        }
        // An exponential fault would hide any other there, and takes long to try.
        Ok(known.contains(&true) || !self.is_exponential(op, pattern)?)
    }

    /// Whether what repeats is slow in the place of a known fault too, so that minimizing would lead there.
    fn is_variant(&mut self, pattern: &Pattern) -> Result<bool, String> {
        for (op, known) in self.hunted.found.clone() {
            let moved = Pattern { prefix: known.pattern.prefix.clone(), ..pattern.clone() };
            let is_steeper = !known.is_exponential() && self.is_exponential(op, pattern)?;
            if !is_steeper
                && known.pattern.distinct == pattern.distinct
                && self.is_as_slow(op, &moved, &known)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_exponential(&mut self, op: Op, pattern: &Pattern) -> Result<bool, String> {
        for count in [32, 64] {
            if self.stopwatch.by_clock(&pattern.case(op, count), SCREENING_PATIENCE)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn follow_up(&mut self, op: Op, pattern: Pattern) -> Result<(), String> {
        let Some(growth) = measure(&mut self.stopwatch, op, &pattern)? else {
            // The prefix may have a run that is long enough for an exponential cost already.
            let own_run =
                self.stopwatch.hung_on.as_ref().and_then(|case| Pattern::of_longest_run(&case.input));
            if let Some(growth) =
                own_run.map(|it| confirm(&mut self.stopwatch, op, &it)).transpose()?.flatten()
            {
                self.stopwatch.hung_on = None;
                return self.follow_up(op, growth.pattern);
            }
            return Ok(());
        };
        let (op, pattern) =
            self.in_parsing(op, &growth).map_or((op, pattern), |pattern| (Op::Parse, pattern));
        if self.is_like_a_known_one(op, &pattern)? {
            return Ok(());
        }
        let minimal = self.minimal(op, pattern.clone(), &growth);
        for pattern in [minimal, pattern] {
            if self.is_like_a_known_one(op, &pattern)? {
                break;
            }
            if let Some(growth) = confirm(&mut self.stopwatch, op, &pattern)? {
                self.hunted.found.push((op, growth));
                break;
            }
        }
        Ok(())
    }

    /// Whether a pattern costs at least a good part of what another did, at the length of its middle point.
    fn is_as_slow(&mut self, op: Op, pattern: &Pattern, other: &Growth) -> bool {
        let middle = other.points[1];
        let count = pattern.count_in(middle.repeats * other.pattern.step());
        let (case, least) = (pattern.case(op, count), Duration::from_micros(middle.microseconds) / 3);
        // A failure shows again when the result is confirmed.
        let is_slow = |time: Option<Duration>| time.is_none_or(|time| time >= least);
        self.stopwatch.by_clock(&case, TOO_SLOW).is_ok_and(is_slow)
            && self.stopwatch.by_cpu(&pattern.case(op, count + 1), TOO_SLOW).is_ok_and(is_slow)
    }

    /// The pattern as a URL, if merely to parse that is as slow.
    fn in_parsing(&mut self, op: Op, growth: &Growth) -> Option<Pattern> {
        if op == Op::Parse || op.input() == Input::Text || !self.worker.supports(Op::Parse) {
            return None;
        }
        let own = &growth.pattern.prefix.0[..];
        let own = Setter::split(own).filter(|_| op == Op::Set).map_or(own, |(_, value)| value);
        let starts = ["", "https:", "https://a.example/", "https://", "https://a.example/?"];
        let mut patterns = starts.into_iter().map(|start| Pattern {
            prefix: [start.as_bytes(), own].concat()[..].into(),
            ..growth.pattern.clone()
        });
        patterns.find(|pattern| self.is_as_slow(Op::Parse, pattern, growth))
    }

    fn minimal(&mut self, op: Op, mut pattern: Pattern, growth: &Growth) -> Pattern {
        let equal = Pattern { distinct: false, ..pattern.clone() };
        if pattern.distinct && self.is_as_slow(op, &equal, growth) {
            pattern = equal;
        }
        let parts: [fn(&mut Pattern) -> &mut Vec<u8>; 3] =
            [|it| &mut it.suffix.0, |it| &mut it.prefix.0, |it| &mut it.repeat.0];
        for part in [parts[0], parts[1], parts[2], parts[1]] {
            let (start, mut tries) = (Case::new(Op::Parse, part(&mut pattern).clone()), 0);
            let minimal = minimize(start, |case| {
                let mut candidate = pattern.clone();
                part(&mut candidate).clone_from(&case.input);
                tries += 1;
                tries <= MOST_TRIES
                    && str::from_utf8(&case.input).is_ok()
                    && self.is_as_slow(op, &candidate, growth)
            });
            *part(&mut pattern) = minimal.input;
        }
        pattern
    }
}
