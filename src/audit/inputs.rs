//! Makes inputs that have both what the check wants to see and what the policy forbids.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::terms::Terms;
use crate::model::{Case, Op};
use crate::search::mutator;
use crate::search::sweep::Sweep;
use crate::strict::percent::escape;

const LARGEST_CORPUS: usize = 4096;
const LONGEST: usize = 1024;

pub(super) struct Inputs {
    op: Op,
    rng: Rng,
    /// Tried first, as they are.
    pub waiting: Vec<Vec<u8>>,
    shapes: Vec<Vec<u8>>,
    sweep: Sweep,
    swept: usize,
    pieces: Vec<String>,
    /// Inputs that a check has allowed.
    corpus: Vec<Vec<u8>>,
    behaviours: FxHashSet<u64>,
}

impl Inputs {
    pub(super) fn new(terms: &Terms, starts: &[Vec<u8>], seed: u64) -> Self {
        let forbidden = terms.forbidden();
        let mut shapes: Vec<Vec<u8>> = forbidden.iter().flat_map(|place| terms.shapes(place)).collect();
        shapes.extend(
            starts
                .iter()
                .flat_map(|start| terms.shapes_like(&String::from_utf8_lossy(start), forbidden[0]))
                .map(String::into_bytes),
        );
        shapes.dedup();
        let is_swept = |shape: &&Vec<u8>| {
            !shape.starts_with(b"http://") && memchr::memmem::find(shape, forbidden[0].as_bytes()).is_some()
        };
        let swept = shapes.iter().filter(is_swept).map(|shape| (Vec::new(), shape.clone())).collect();
        let op = Some(terms.policy.subject().0).filter(|op| !op.has_base()).unwrap_or(Op::Parse);
        let own = [&terms.allow[0], &terms.parameter].map(String::as_str);
        Self {
            op,
            rng: Rng::with_seed(seed),
            waiting: shapes.iter().chain(starts).cloned().chain([terms.ordinary().into()]).collect(),
            sweep: Sweep::over(op, swept),
            swept: 0,
            shapes,
            pieces: forbidden.into_iter().chain(own).map(str::to_owned).collect(),
            corpus: Vec::new(),
            behaviours: FxHashSet::default(),
        }
    }

    pub(super) fn next(&mut self) -> Vec<u8> {
        self.waiting
            .pop()
            .or_else(|| self.rng.bool().then(|| self.next_of_sweep())?)
            .unwrap_or_else(|| self.mutant())
    }

    fn next_of_sweep(&mut self) -> Option<Vec<u8>> {
        let case = self.sweep.get(self.swept)?;
        self.swept += 1;
        Some(case.input)
    }

    /// Breeds from an allowed input if any of its behaviours is new.
    pub(super) fn learn(&mut self, input: &[u8], behaviours: impl Iterator<Item = u64>) {
        if behaviours.filter(|&behaviour| self.behaviours.insert(behaviour)).count() > 0 {
            if self.corpus.len() == LARGEST_CORPUS {
                self.corpus.swap_remove(self.rng.usize(..LARGEST_CORPUS));
            }
            self.corpus.push(input.to_vec());
        }
    }

    fn mutant(&mut self) -> Vec<u8> {
        let parents =
            if self.corpus.is_empty() || self.rng.u8(..3) == 0 { &self.shapes } else { &self.corpus };
        let parent = [(); 2]
            .map(|()| &parents[self.rng.usize(..parents.len())])
            .into_iter()
            .min_by_key(|parent| parent.len());
        let mut case = Case { op: self.op, input: parent.cloned().unwrap_or_default(), base: Vec::new() };
        for _ in 0..self.rng.usize(1..=3) {
            let text = &mut case.input;
            let at = mutator::position(text, &mut self.rng);
            match self.rng.u8(..8) {
                0 => {
                    let marks = [(); 2].map(|()| {
                        self.rng
                            .choice(["", "", "/", "@", ".", "?", "#", ":", "&", "=", ";", "\\"])
                            .unwrap_or_default()
                    });
                    let piece = &self.pieces[self.rng.usize(..self.pieces.len())];
                    text.splice(at..at, [marks[0], piece, marks[1]].concat().into_bytes());
                }
                // A byte with its equals beside it, so that `..` is escaped whole.
                1 | 2 if at < text.len() => {
                    let length = text[at..].iter().take_while(|&&byte| byte == text[at]).count();
                    let [_, high, low] = escape(text[at]).map(|byte| byte.to_ascii_lowercase());
                    let escaped = [&b"%"[..], &b"25".repeat(self.rng.usize(..2)), &[high, low]].concat();
                    text.splice(at..at + length, escaped.repeat(length));
                }
                _ => mutator::mutate_alone(&mut case, &mut self.rng),
            }
            case.input.truncate(LONGEST);
        }
        case.input
    }
}
