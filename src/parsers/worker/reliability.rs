//! Counts what a worker answers, and what it does not do a second time.
//!
//! A finding must repeat. So a worker that dies now and then, or gives a wrong host once in a hundred times, has none,
//! and would pass for a correct one unless somebody counts.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A run fails if more than one in so many answers does not repeat. One such answer alone never fails it.
pub(crate) const TOLERANCE: usize = 1000;

/// All processes of one worker share these.
#[derive(Debug, Default)]
pub(crate) struct Reliability {
    pub asked: Counter,
    /// Those that it did not skip.
    pub answered: Counter,
    /// Aborts and stalls that a fresh process did not repeat.
    pub lapses: Counter,
    /// Requests that were put a second time, as a sample.
    pub asked_again: Counter,
    /// Those of them that got another answer.
    pub contradicted: Counter,
    /// How it broke the protocol when it was asked to trace.
    pub broken_tracing: OnceLock<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Counter(AtomicUsize);

impl Counter {
    pub(crate) fn add(&self, count: usize) {
        self.0.fetch_add(count, Relaxed);
    }

    pub(crate) fn get(&self) -> usize {
        self.0.load(Relaxed)
    }
}

pub(crate) fn is_too_often(unrepeated: usize, of: usize) -> bool {
    unrepeated > 1 && unrepeated * TOLERANCE > of
}

impl Reliability {
    pub(crate) fn is_unstable(&self) -> bool {
        is_too_often(self.lapses.get(), self.asked.get())
            || is_too_often(self.contradicted.get(), self.asked_again.get())
    }
}
