//! What an audit has tested. Each input counts once.

use std::collections::{BTreeMap, BTreeSet};

use super::goal::Goal;
use super::stack::Pair;
use super::techniques::{self, Technique};
use crate::model::{Crash, Outcome, Reading};

const MOST_TYPES: usize = 64;

#[derive(Default)]
pub(crate) struct Tally {
    pub tried: usize,
    /// For each check.
    pub allowed: Vec<usize>,
    /// How often a check raised an exception, by its type.
    pub raised: BTreeMap<String, usize>,
    /// How often a check could not take the bytes.
    pub skipped: usize,
    /// How often a check handed on another text than it got, and up to two of all the texts that were handed on.
    pub rewritten: usize,
    pub outputs: BTreeSet<Vec<u8>>,
    /// Whether the templates and the examples were all tried.
    pub has_opened: bool,
    /// For each pair, the allowed inputs that the use did not refuse.
    pub used: BTreeMap<Pair, usize>,
    /// The inputs of the sweep that were tried, and all that there are.
    pub swept: (usize, usize),
    techniques: Vec<&'static Technique>,
    /// For two places among the techniques. The diagonal has each technique by itself.
    counts: Vec<Vec<Count>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub tried: usize,
    pub allowed: usize,
}

impl Tally {
    pub(super) fn new(goal: &Goal, checks: usize) -> Self {
        let techniques: Vec<_> = techniques::of(goal).collect();
        let counts = vec![vec![Count::default(); techniques.len()]; techniques.len()];
        Self { allowed: vec![0; checks], techniques, counts, ..Self::default() }
    }

    /// Gives the places of the techniques that the input has.
    pub(super) fn add(&mut self, goal: &Goal, input: &[u8], is_allowed: bool) -> Vec<usize> {
        self.tried += 1;
        let has = |&place: &usize| self.techniques[place].is_in(goal, input);
        let places: Vec<usize> = (0..self.techniques.len()).filter(has).collect();
        for (index, &first) in places.iter().enumerate() {
            for &second in &places[index..] {
                self.counts[first][second].tried += 1;
                self.counts[first][second].allowed += usize::from(is_allowed);
            }
        }
        places
    }

    /// A check's answer that is no acceptance.
    pub(super) fn add_refusal(&mut self, reading: &Reading) {
        self.skipped += usize::from(reading.outcome == Outcome::Skipped);
        let name = match reading.crash {
            None => return,
            Some(Crash::Abort) => "abort",
            Some(Crash::Hang) => "hang",
            Some(Crash::Panic) => {
                reading.panic_site().and_then(|site| site.split('@').next()).unwrap_or("other")
            }
        };
        let has_room = self.raised.len() < MOST_TYPES || self.raised.contains_key(name);
        *self.raised.entry(if has_room { name } else { "other" }.to_owned()).or_default() += 1;
    }

    pub(crate) fn techniques(&self) -> impl Iterator<Item = (String, Count)> {
        self.techniques.iter().enumerate().map(|(place, it)| (it.name.to_owned(), self.counts[place][place]))
    }

    /// Such as `tab+backslash`.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (String, Count)> {
        let places =
            (0..self.techniques.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let possible = places.filter(|&(a, b)| self.techniques[a].goes_with(self.techniques[b]));
        possible.map(|(a, b)| {
            (format!("{}+{}", self.techniques[a].name, self.techniques[b].name), self.counts[a][b])
        })
    }
}
