//! The one loop that drives a search in batches. The commands differ in what they ask of a batch.
//!
//! libFuzzer wants each answer before it makes the next input. A round trip through a pipe costs more than a
//! parse, so parsers in other processes are searched by this loop instead.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::behaviour::hashed;
use super::corpus::Corpus;
#[cfg(feature = "cli")]
use super::guide::Guide;
use super::source::Source;
use crate::model::Case;

const LARGEST_BATCH: usize = 256;
/// A batch that takes longer is followed by a smaller one, so that a slow subject does not hold up the end.
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(500);

/// A search ends as soon as any of these is reached.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget<'a> {
    /// With a count, the size of a batch does not depend on the clock, so a seed gives the same run again.
    pub runs: Option<usize>,
    pub deadline: Option<Instant>,
    pub stop: Option<&'a AtomicBool>,
}

impl Budget<'_> {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }

    pub(crate) fn is_over(&self) -> bool {
        self.is_stopped() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

pub(crate) struct Search {
    pub source: Source,
    pub corpus: Corpus,
    /// One for each subject that can be traced.
    #[cfg(feature = "cli")]
    pub guides: Vec<Guide>,
    rng: Rng,
}

impl Search {
    /// Each share of the sweep also gets random inputs of its own.
    pub(crate) fn new(source: Source, seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(hashed((seed, source.share.first))),
            source,
            corpus: Corpus::new(),
            #[cfg(feature = "cli")]
            guides: Vec::new(),
        }
    }

    /// `ask` gets each batch, offers the cases that taught it something to the corpus, and says how many of them
    /// were answered. There is a first batch even if the deadline has passed.
    pub(crate) fn run<E>(
        &mut self,
        budget: Budget<'_>,
        mut ask: impl FnMut(Vec<Case>, &mut Self) -> Result<usize, E>,
    ) -> Result<(), E> {
        let (mut size, mut left) = (1, budget.runs.unwrap_or(usize::MAX));
        #[cfg(feature = "cli")]
        self.guides.iter_mut().for_each(Guide::begin);
        while left > 0 && !budget.is_stopped() {
            self.source.start_batch();
            self.corpus.lately_kept.clear();
            let batch: Vec<Case> =
                (0..size.min(left)).map(|_| self.source.next(&self.corpus, &mut self.rng)).collect();
            #[cfg(feature = "cli")]
            let to_trace = if self.guides.is_empty() { Vec::new() } else { batch.clone() };
            let start = Instant::now();
            let answered = ask(batch, self)?;
            #[cfg(feature = "cli")]
            self.consult_guides(&to_trace);
            if budget.is_over() {
                break;
            }
            left -= answered.max(1);
            size = if budget.runs.is_none() && start.elapsed() > TIME_FOR_A_BATCH {
                size.div_ceil(2)
            } else {
                // Inputs that not even the fastest subject has time for would be wasted.
                LARGEST_BATCH.min(answered * 3 / 2 + 4)
            };
        }
        Ok(())
    }

    /// The guides share half of the next batch.
    #[cfg(feature = "cli")]
    fn consult_guides(&mut self, batch: &[Case]) {
        let kept = std::mem::take(&mut self.corpus.lately_kept);
        let room = if self.source.first.is_empty() { batch.len() / 2 / self.guides.len().max(1) } else { 0 };
        for guide in &mut self.guides {
            guide.learn(batch, &kept, &mut self.corpus);
            guide.feed(room, &mut self.source, &self.corpus, &mut self.rng);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Op;
    use crate::search::sweep::Share;

    fn tried(seed: u64, budget: Budget<'_>) -> Vec<Case> {
        let mut source = Source::new(Op::Resolve, Share::WHOLE);
        source.first.push(Case::new(Op::Resolve, "first"));
        let mut all = Vec::new();
        let ask = |batch: Vec<Case>, search: &mut Search| {
            batch.iter().for_each(|case| search.corpus.offer(case, &[case.len() as u64]));
            all.extend_from_slice(&batch);
            Ok::<_, ()>(batch.len())
        };
        Search::new(source, seed).run(budget, ask).unwrap();
        all
    }

    #[test]
    fn a_seed_and_a_count_give_the_same_inputs_again() {
        let budget = Budget { runs: Some(1000), ..Budget::default() };
        let inputs = tried(1, budget);
        assert_eq!((inputs.len(), &inputs[0].input[..]), (1000, &b"first"[..]));
        assert!(inputs == tried(1, budget) && inputs != tried(2, budget));
    }

    #[test]
    fn a_late_search_gets_one_batch_and_a_stopped_one_none() {
        assert_eq!(tried(1, Budget { deadline: Some(Instant::now()), ..Budget::default() }).len(), 1);
        assert_eq!(tried(1, Budget { stop: Some(&AtomicBool::new(true)), ..Budget::default() }).len(), 0);
    }
}
