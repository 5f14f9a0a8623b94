//! Makes inputs, has them examined, and breeds from those that behave in a new way.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::anatomy::{self, Features};
use crate::model::{Case, Op, Outcome, Purpose, Request};
use crate::oracle::{Examination, FIRST_SUBJECT, Oracle};
use crate::search::aid::Aid;
use crate::search::feedback::{self, hashed};
use crate::search::mutator::{self, MAX_LENGTH};
use crate::search::sweep::{Share, Sweep};
use crate::search::{dictionary, generator};

const LARGEST_BATCH: usize = 256;
const LARGEST_CORPUS: usize = 16_384;

pub(crate) struct Explorer {
    op: Op,
    rng: Rng,
    /// Seeds and witnesses that have not had their turn.
    waiting: Vec<Case>,
    sweep: Sweep,
    pub sweep_next: usize,
    sweep_step: usize,
    corpus: Vec<Case>,
    /// For each behaviour, the length of the shortest input that was kept for it.
    shortest: FxHashMap<u64, usize>,
    batch_size: usize,
    pub without: Vec<Aid>,
}

/// An input that some subject has read.
pub(crate) struct Explored {
    pub case: Case,
    pub examination: Examination,
    pub features: Features,
}

impl Explorer {
    /// Each share of the sweep also gets random inputs of its own.
    pub(crate) fn new(op: Op, seed: u64, share: Share) -> Self {
        Self {
            op,
            rng: Rng::with_seed(hashed((seed, share.first))),
            waiting: Vec::new(),
            sweep: Sweep::new(op),
            sweep_next: share.first,
            sweep_step: share.step,
            corpus: Vec::new(),
            shortest: FxHashMap::default(),
            batch_size: 1,
            without: Vec::new(),
        }
    }

    /// Starts from the seeds, and from these cases after them.
    pub(crate) fn sow(&mut self, cases: impl IntoIterator<Item = Case>) {
        self.waiting.extend(cases.into_iter().chain(dictionary::seeds(self.op)));
    }

    pub(crate) fn corpus(&self) -> &[Case] {
        &self.corpus
    }

    /// Runs one batch of at most `most` inputs.
    pub(crate) fn explore(&mut self, oracle: &Oracle, most: usize) -> Vec<Explored> {
        let cases: Vec<Case> = (0..self.batch_size.min(most)).map(|_| self.next_case()).collect();
        let requests: Vec<Request<'_>> = cases.iter().map(|case| case.request(Purpose::Search)).collect();
        let examinations = oracle.examine_all(&requests);
        let is_read = |(_, examination): &(Case, Examination)| {
            examination.readings[FIRST_SUBJECT..].iter().any(|reading| reading.outcome != Outcome::Skipped)
        };
        let explored: Vec<Explored> = (cases.into_iter().zip(examinations).filter(is_read))
            .map(|(case, examination)| Explored {
                features: anatomy::features(case.op, &case.input),
                case,
                examination,
            })
            .collect();
        // Inputs that not even the fastest subject has time for would be wasted.
        self.batch_size = LARGEST_BATCH.min(explored.len() * 3 / 2 + 4);
        explored.iter().for_each(|explored| self.learn(explored));
        explored
    }

    fn next_case(&mut self) -> Case {
        let planned = match self.rng.u8(..4) {
            0 if self.without.contains(&Aid::Sweep) => None,
            0 => self.sweep.get(self.sweep_next).inspect(|_| self.sweep_next += self.sweep_step),
            1 | 2 => self.waiting.pop(),
            _ => None,
        };
        planned.unwrap_or_else(|| self.mutant())
    }

    fn mutant(&mut self) -> Case {
        // Short inputs are quicker to run, and to minimize.
        let parents = [(); 2].map(|()| self.rng.choice(&self.corpus));
        let parent = parents.into_iter().flatten().min_by_key(|case| case.len());
        let mut case = parent.cloned().unwrap_or_else(|| generator::case(self.op, &[]));
        for _ in 0..self.rng.usize(1..=3) {
            match self.without.contains(&Aid::Mutator) {
                true if case.op.has_base() && self.rng.bool() => {
                    mutator::mutate_bytes(&mut case.base, &mut self.rng)
                }
                true => mutator::mutate_bytes(&mut case.input, &mut self.rng),
                false => mutator::mutate_alone(&mut case, &mut self.rng),
            }
            case.input.truncate(MAX_LENGTH);
            case.base.truncate(MAX_LENGTH);
        }
        // The spool keeps a case in the fuzzer's format, so it must be one that the format can hold.
        Request::from_fuzz_input(self.op, &case.to_fuzz_input()).to_case()
    }

    fn learn(&mut self, Explored { case, examination, features }: &Explored) {
        let subjects = &examination.readings[FIRST_SUBJECT..];
        // Most mutants of an input that takes a worker down would do so too.
        if subjects.iter().any(|reading| reading.is_death()) || self.without.contains(&Aid::Feedback) {
            return;
        }
        let mut is_new = false;
        let mut mark = |behaviour| {
            let shortest = self.shortest.entry(behaviour).or_insert(usize::MAX);
            if case.len() < *shortest / 2 {
                (*shortest, is_new) = (case.len(), true);
            }
        };
        feedback::behaviours(examination, features, &mut mark);
        let is_valid = examination.readings[0].is_accepted();
        for (index, reading) in subjects.iter().enumerate() {
            mark(hashed((index, reading.outcome, reading.present, is_valid)));
        }
        if is_new && self.corpus.len() == LARGEST_CORPUS {
            self.corpus.swap_remove(self.rng.usize(..LARGEST_CORPUS));
        }
        self.corpus.extend(is_new.then(|| case.clone()));
    }
}
