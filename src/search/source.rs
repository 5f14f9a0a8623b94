//! The one source of inputs, for libFuzzer and for batches alike: seeds, the sweep, and mutants.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::ablation::Part;
use super::behaviour::hashed;
use super::corpus::Corpus;
use super::long_inputs;
use super::mutator::{self, ByteMutator, MAX_LENGTH};
use super::repeats::Repeats;
use super::sweep::{Share, Sweep};
use super::words::{self, Word, WordSweep};
use crate::model::{Case, Op, Request};
use crate::operations;

/// libFuzzer's parents are passed over the more often, the further they are above this length.
const USUAL_LENGTH: usize = 48;

pub(crate) struct Source {
    pub op: Op,
    /// Tried as they are before all else, the last one first.
    pub first: Vec<Case>,
    /// Also tried as they are, but between other inputs, as a slow parser may never get through them.
    pub later: Vec<Case>,
    pub sweep: Sweep,
    /// This search's share of the sweep. Its `first` moves on with each input that is taken.
    pub share: Share,
    /// How many of four inputs come from the sweep, until that is done.
    pub sweep_quarters: u8,
    /// Parents that are bred from even if they showed nothing new, such as `http://a.example@b.example/`.
    pub templates: Vec<Case>,
    /// Words that matter to the code under test, such as the host that a check allows.
    pub words: Vec<String>,
    /// The words of `--dict`, and those in the source of a subject that cannot be traced.
    pub own_words: WordSweep,
    pub trade_words: WordSweep,
    /// The probe of lengths, the next one last.
    pub long: Vec<Case>,
    /// How many inputs it has made.
    pub count: usize,
    /// The hashes of libFuzzer's parents, and of the last input that it was given.
    pub parents: FxHashSet<u64>,
    pub last: u64,
    pub repeats: Repeats,
    pub max_length: usize,
    pub without: Vec<Part>,
}

/// The ordinary inputs that every build carries.
pub(crate) fn seeds(op: Op) -> impl Iterator<Item = Case> {
    operations::of(op).seeds.lines().map(move |line| match line.split_once(' ') {
        Some((base, input)) if op.has_base() => Case { op, input: input.into(), base: base.into() },
        _ => Case::new(op, line),
    })
}

impl Source {
    pub(crate) fn new(op: Op, share: Share) -> Self {
        Self {
            op,
            first: Vec::new(),
            later: Vec::new(),
            sweep: Sweep::new(op),
            share,
            sweep_quarters: 1,
            templates: Vec::new(),
            words: Vec::new(),
            own_words: WordSweep::default(),
            trade_words: WordSweep::default(),
            long: Vec::new(),
            count: 0,
            parents: FxHashSet::default(),
            last: 0,
            repeats: Repeats::new(),
            max_length: MAX_LENGTH,
            without: Vec::new(),
        }
    }

    /// For `fuzz` and `diff`, which also try words and long inputs.
    pub(crate) fn wide(op: Op, share: Share, own_words: Vec<Word>, without: &[Part]) -> Self {
        let has_trade_words = !without.contains(&Part::TradeWords) && !without.contains(&Part::Mutator);
        Self {
            own_words: WordSweep::new(op, own_words),
            trade_words: WordSweep::new(op, words::of_the_trade().filter(|_| has_trade_words)),
            long: long_inputs::probe(op, share),
            without: without.to_vec(),
            ..Self::new(op, share)
        }
    }

    /// Puts a long input first, where a slow worker does not pass over it.
    pub(super) fn start_batch(&mut self) {
        self.first.extend(self.long.pop());
    }

    /// For a batch. A mutant's parent comes from the corpus.
    pub(super) fn next(&mut self, corpus: &Corpus, rng: &mut Rng) -> Case {
        self.unrepeated(|source| source.planned(rng).unwrap_or_else(|| source.mutant_in(corpus, rng)))
    }

    /// A repeat would teach nothing. The mutator never runs out of new inputs.
    fn unrepeated(&mut self, mut make: impl FnMut(&mut Self) -> Case) -> Case {
        loop {
            let case = make(self);
            if !self.repeats.is_repeat(&case) {
                return case;
            }
        }
    }

    fn mutant_in(&self, corpus: &Corpus, rng: &mut Rng) -> Case {
        let mut case = self.parent(corpus, rng);
        for _ in 0..rng.usize(1..=3) {
            self.mutate(&mut case, rng, None);
            case.input.truncate(self.max_length);
            case.base.truncate(self.max_length);
        }
        // The spool keeps a case in the fuzzer's format, so it must be one that the format can hold.
        Request::from_fuzz_input(self.op, &case.to_fuzz_input()).to_case()
    }

    /// For libFuzzer, which has its own corpus and chooses the parent. `None` leaves the mutation to it too.
    pub(crate) fn next_from(
        &mut self,
        parent: Request<'_>,
        rng: &mut Rng,
        bytes: ByteMutator<'_>,
    ) -> Option<Case> {
        if self.own_words.is_empty() {
            return self.planned_or_mutant(parent, rng, bytes);
        }
        // libFuzzer has kept any parent that is not the last mutant, because it reached something new.
        let hash = hashed((parent.input, parent.base));
        if hash != self.last && self.parents.insert(hash) {
            self.own_words.add_parent(&parent.to_case(), None);
        }
        let case = self.planned_or_mutant(parent, rng, bytes)?;
        self.last = hashed((&case.input[..], &case.base[..]));
        Some(case)
    }

    fn planned_or_mutant(
        &mut self,
        parent: Request<'_>,
        rng: &mut Rng,
        bytes: ByteMutator<'_>,
    ) -> Option<Case> {
        if self.count % 256 == 255 {
            self.start_batch();
        }
        let planned = self.planned(rng);
        if planned.is_some() || self.without.contains(&Part::Mutator) {
            return planned;
        }
        Some(self.unrepeated(|source| source.mutant_of(parent, rng, bytes)))
    }

    fn mutant_of(&self, parent: Request<'_>, rng: &mut Rng, bytes: ByteMutator<'_>) -> Case {
        // libFuzzer mutates a mutant again and again, and picks a long parent as often as a short one.
        if rng.u8(..4) == 0 || rng.usize(..=parent.input.len() + parent.base.len()) > USUAL_LENGTH {
            return mutator::fresh(self.op, rng);
        }
        let mut case = parent.to_case();
        self.mutate(&mut case, rng, Some(bytes));
        case.input.truncate(self.max_length);
        case.base.truncate(self.max_length);
        case
    }

    /// An input that is not left to chance, if it is the turn of one.
    fn planned(&mut self, rng: &mut Rng) -> Option<Case> {
        self.count += 1;
        if let Some(case) = self.first.pop() {
            return Some(case);
        }
        let word = match self.count % 16 {
            0 => self.trade_words.next(rng),
            turn if turn % 2 == 1 => self.own_words.next(rng),
            _ => None,
        };
        if word.is_some() {
            return word;
        }
        match rng.u8(..4) {
            turn if turn < self.sweep_quarters => self.next_of_sweep(),
            3 => None,
            _ => self.later.pop(),
        }
    }

    fn next_of_sweep(&mut self) -> Option<Case> {
        if self.without.contains(&Part::Sweep) {
            return None;
        }
        let case = self.sweep.get(self.share.first)?;
        self.share.first += self.share.step;
        Some(case)
    }

    /// The shorter of two, as short inputs are quicker to run and to minimize.
    fn parent(&self, corpus: &Corpus, rng: &mut Rng) -> Case {
        let takes_template = !self.templates.is_empty() && (corpus.cases().is_empty() || rng.u8(..3) == 0);
        let parents = if takes_template { &self.templates } else { corpus.cases() };
        let shorter =
            [(); 2].map(|()| rng.choice(parents)).into_iter().flatten().min_by_key(|case| case.len());
        shorter.cloned().unwrap_or_else(|| mutator::generate(self.op, &[]))
    }

    /// `bytes` is libFuzzer's own mutator, which only works inside its loop.
    fn mutate(&self, case: &mut Case, rng: &mut Rng, bytes: Option<ByteMutator<'_>>) {
        if self.without.contains(&Part::Mutator) {
            let text = if case.op.has_base() && rng.bool() { &mut case.base } else { &mut case.input };
            return mutator::mutate_bytes(text, rng);
        }
        for (words, rarity) in [(&self.own_words, 8), (&self.trade_words, 128)] {
            if !words.is_empty()
                && rng.u8(..rarity) == 0
                && let Some(mutant) = words.random(case, rng)
            {
                *case = mutant;
                return;
            }
        }
        if !self.words.is_empty() {
            match rng.u8(..8) {
                0 => {
                    return mutator::insert_word(
                        &mut case.input,
                        &self.words[rng.usize(..self.words.len())],
                        rng,
                    );
                }
                1 | 2 => return mutator::escape_run(&mut case.input, rng),
                _ => {}
            }
        }
        match bytes {
            Some(bytes) => mutator::mutate(case, rng, bytes),
            None => {
                let mut own = rng.fork();
                mutator::mutate(case, rng, &mut |text| mutator::mutate_bytes(text, &mut own));
            }
        }
    }
}
