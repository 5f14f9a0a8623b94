//! Steers a search by what it reaches inside a subject, and by the words in the subject's source.
//!
//! Tracing is several times slower than parsing. It is spent on the inputs that are likely to reach something: those
//! made from the subject's words, those that behaved in a new way, and a sample of the rest.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::behaviour::hashed;
use super::corpus::Corpus;
use super::fields;
use super::mutator::MAX_LENGTH;
use super::source::Source;
use super::words::{self, WordSweep};
use crate::model::{Case, Op};
use crate::parsers::worker::Tracer;

const SAMPLE_EVERY: usize = 32;
const LONGEST_TRACED: usize = 10_000;
/// After so many traced inputs without news, it takes less of the search.
const PATIENCE: usize = 40_000;

pub(crate) struct Guide {
    tracer: Tracer,
    sweep: WordSweep,
    /// The inputs on which each word of the subject is tried.
    pub ordinary: Vec<Case>,
    /// So many inputs are all traced, before it takes only a sample.
    pub unsampled: usize,
    /// The hashes of the inputs that it has made for the next batch.
    made: FxHashSet<u64>,
    seen: FxHashSet<u64>,
    /// The inputs of the last batch that were the first to reach some place.
    pub pioneers: Vec<Case>,
    since_news: usize,
    /// After a stall, it leaves out `pause` batches. The next pause is longer.
    pause: usize,
    next_pause: usize,
}

impl Guide {
    pub(crate) fn new(tracer: Tracer, op: Op) -> Self {
        let (sweep, made, seen, pioneers) = Default::default();
        let ordinary = fields::ordinary(op).into();
        Self {
            tracer,
            sweep,
            ordinary,
            unsampled: 0,
            made,
            seen,
            pioneers,
            since_news: 0,
            pause: 0,
            next_pause: 64,
        }
    }

    pub(super) fn begin(&mut self) {
        self.tracer.forget();
        self.tracer.own_files().iter().for_each(|file| self.read_words(file));
    }

    pub(crate) fn finish(mut self) -> Tracer {
        self.tracer.update_coverage();
        self.tracer
    }

    fn read_words(&mut self, file: &str) {
        if !self.sweep.knows_file(file) {
            let literals = self.tracer.launch.coverage().0.get(file).map(|source| words::scan(&source.text));
            self.sweep.add_file(file, literals.unwrap_or_default(), &self.ordinary);
        }
    }

    /// `kept` are the hashes of the inputs of the batch that behaved in a new way.
    pub(super) fn learn(&mut self, batch: &[Case], kept: &FxHashSet<u64>, corpus: &mut Corpus) {
        let made = std::mem::take(&mut self.made);
        self.pioneers.clear();
        if self.pause > 0 {
            self.pause -= 1;
            return;
        }
        let is_wanted = |&(place, case): &(usize, &Case)| {
            let hash = hashed(case);
            case.len() <= LONGEST_TRACED
                && (self.unsampled > 0
                    || place % SAMPLE_EVERY == 0
                    || made.contains(&hash)
                    || kept.contains(&hash))
        };
        let mut cases: Vec<&Case> =
            batch.iter().enumerate().filter(is_wanted).map(|(_, case)| case).collect();
        // Of those that reach a point, the shortest gets the credit.
        cases.sort_by_key(|case| case.len());
        let Some(traces) = self.tracer.trace(&cases) else {
            (self.pause, self.next_pause) = (self.next_pause, 4 * self.next_pause);
            return;
        };
        self.since_news += cases.len();
        self.unsampled = self.unsampled.saturating_sub(cases.len());
        for (case, mut points) in cases.into_iter().zip(traces) {
            points.retain(|point| self.seen.insert(hashed(point)));
            let Some(last) = points.last() else { continue };
            points.iter().for_each(|point| self.read_words(&point.file));
            self.since_news = 0;
            self.pioneers.push(case.clone());
            self.sweep.add_parent(case, Some((&last.file, last.line)));
            corpus.offer(case, &[hashed(last)]);
        }
    }

    /// Adds up to `room` inputs to the next batch.
    pub(super) fn feed(&mut self, room: usize, source: &mut Source, corpus: &Corpus, rng: &mut Rng) {
        let mut room = if self.since_news < PATIENCE && self.pause == 0 { room } else { room.div_ceil(4) };
        while room > 0 {
            let case = self.sweep.next(rng).or_else(|| {
                room = room.saturating_sub(7);
                self.sweep.random(rng.choice(corpus.cases())?, rng)
            });
            let Some(mut case) = case else { return };
            // An audit tries no long inputs.
            if source.max_length < MAX_LENGTH {
                case.input.truncate(source.max_length);
            }
            self.made.insert(hashed(&case));
            source.first.push(case);
            room = room.saturating_sub(1);
        }
    }
}
