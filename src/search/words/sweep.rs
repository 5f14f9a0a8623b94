//! Tries each word in each place of each parent.
//!
//! Say that a fault needs the scheme `ftp` and a host in `.corp`. `ftp` in an ordinary URL reaches the second test, and
//! so becomes a parent. `.corp` stands beside that test in the source, and so is tried on it first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::literals::Literal;
use super::placement;
use super::word::Word;
use crate::model::{Case, Op};
use crate::search::behaviour::hashed;
use crate::search::fields;

/// So many of its nearest words are tried on a parent.
const MOST_FOR_A_PARENT: usize = 160;
/// A word is near a line if it is among the nearest so many.
const NEAR: usize = 4;
const MOST_WORDS: usize = 20_000;
const MOST_PARENTS: usize = 4096;
const LONGEST_PARENT: usize = 4096;

#[derive(Default)]
pub(crate) struct WordSweep {
    words: Vec<Word>,
    places: FxHashMap<u64, usize>,
    /// For each file, the line and the place of each word in it.
    in_files: FxHashMap<String, Vec<(u32, usize)>>,
    /// The parent that has had the fewest words comes first, and of those the latest.
    parents: BTreeMap<(usize, Reverse<usize>), Parent>,
    added: usize,
    ready: Vec<Case>,
}

struct Parent {
    case: Case,
    /// The places of the words that are left, the next one last.
    words: Vec<usize>,
    is_traced: bool,
}

impl WordSweep {
    pub(crate) fn new(op: Op, words: impl IntoIterator<Item = Word>) -> Self {
        let mut sweep = Self::default();
        sweep.add_words(words, &fields::ordinary(op));
        sweep
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(crate) fn knows_file(&self, file: &str) -> bool {
        self.in_files.contains_key(file)
    }

    pub(crate) fn add_file(&mut self, file: &str, literals: Vec<Literal>, parents: &[Case]) {
        let lines: Vec<u32> = literals.iter().map(|literal| literal.line).collect();
        let places = self.add_words(literals.into_iter().map(|literal| literal.word), parents);
        self.in_files.insert(file.to_owned(), lines.into_iter().zip(places).collect());
    }

    /// Each new word is tried on these parents. Gives the place of each word.
    pub(crate) fn add_words(
        &mut self,
        words: impl IntoIterator<Item = Word>,
        parents: &[Case],
    ) -> Vec<usize> {
        let (known, mut places) = (self.words.len(), Vec::new());
        for word in words.into_iter().take(MOST_WORDS.saturating_sub(known)) {
            let place = *self.places.entry(hashed(format!("{word:?}"))).or_insert(self.words.len());
            if place == self.words.len() {
                self.words.push(word);
            }
            places.push(place);
        }
        for case in parents {
            self.queue(Parent {
                case: case.clone(),
                words: (known..self.words.len()).rev().collect(),
                is_traced: false,
            });
        }
        places
    }

    /// An input that did something new. `reached` is the file and the line where it did, if that is known.
    pub(crate) fn add_parent(&mut self, case: &Case, reached: Option<(&str, u32)>) {
        let mut words = Vec::new();
        if let Some((file, line)) = reached {
            let mut in_file = self.in_files.get(file).cloned().unwrap_or_default();
            // What comes next in the code is what the input has not passed yet.
            in_file.sort_by_key(|&(own, _)| if own >= line { own - line } else { 3 * (line - own) });
            words.extend(in_file.into_iter().map(|(_, place)| place));
        }
        words.extend(0..self.words.len());
        let mut is_taken = vec![false; self.words.len()];
        words.retain(|&place| !std::mem::replace(&mut is_taken[place], true));
        words.truncate(MOST_FOR_A_PARENT);
        words.reverse();
        if self.parents.len() < MOST_PARENTS && case.len() <= LONGEST_PARENT {
            self.queue(Parent { case: case.clone(), words, is_traced: reached.is_some() });
        }
    }

    fn queue(&mut self, parent: Parent) {
        self.added += 1;
        self.parents.insert((0, Reverse(self.added)), parent);
    }

    /// `None` once every parent has had its words.
    pub(crate) fn next(&mut self, rng: &mut Rng) -> Option<Case> {
        while self.ready.is_empty() {
            let ((done, age), mut parent) = self.parents.pop_first()?;
            let Some(place) = parent.words.pop() else { continue };
            self.ready =
                placement::all(&parent.case, &self.words[place], parent.is_traced && done < NEAR, rng);
            self.parents.insert((done + 1, age), parent);
        }
        self.ready.pop()
    }

    /// Some word in some place.
    pub(crate) fn random(&self, parent: &Case, rng: &mut Rng) -> Option<Case> {
        let cases = placement::all(parent, rng.choice(&self.words)?, false, rng);
        rng.choice(cases)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::words::scan;

    #[test]
    fn a_new_parent_first_gets_the_word_beside_its_line_and_the_sweep_ends() {
        let (mut sweep, rng) = (WordSweep::default(), &mut Rng::with_seed(1));
        sweep.add_file("f", scan("'far'\n\n\n'near'"), &fields::ordinary(Op::Parse));
        sweep.add_parent(&Case::new(Op::Parse, "x:"), Some(("f", 3)));
        let inputs: Vec<Vec<u8>> = std::iter::from_fn(|| sweep.next(rng)).map(|case| case.input).collect();
        let place = |input: &str| inputs.iter().position(|other| other == input.as_bytes()).unwrap();
        assert!(place("x://near") < place("https://far/") && place("https://far/") < place("x://far"));
    }
}
