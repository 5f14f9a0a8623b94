//! Where libFuzzer's next input comes from: the seeds, the sweep or the mutator.

use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;

use crate::model::{Case, Op, Request};
use crate::search::aid::Aid;
use crate::search::job::Job;
use crate::search::sweep::Sweep;
use crate::search::{dictionary, mutator, progress};

const USUAL_LENGTH: usize = 48;

type ByteMutator = fn(&mut [u8], usize, usize) -> usize;

pub(super) struct Supply {
    /// The seeds and the sweep reach libFuzzer as mutations, so they need no files and get feedback.
    seeds: Vec<Case>,
    sweep: Sweep,
    sweep_step: usize,
    without: Vec<Aid>,
}

impl Supply {
    pub(super) fn new(op: Op, job: Option<&Job>) -> Self {
        let sweep = Sweep::new(op);
        progress::SWEEP_LENGTH.store(sweep.len(), Relaxed);
        Self {
            seeds: dictionary::seeds(op).filter(|_| job.is_none_or(|job| job.use_seeds)).collect(),
            sweep,
            sweep_step: job.map_or(1, |job| job.sweep_step),
            without: job.map(|job| job.without.clone()).unwrap_or_default(),
        }
    }

    /// `None` leaves it to libFuzzer.
    pub(super) fn next(
        &mut self,
        parent: Request<'_>,
        rng: &mut Rng,
        byte_mutator: ByteMutator,
    ) -> Option<Case> {
        let planned = self.seeds.pop().or_else(|| (rng.u8(..4) == 0).then(|| self.next_of_sweep())?);
        planned.or_else(|| (!self.without.contains(&Aid::Mutator)).then(|| mutant(parent, rng, byte_mutator)))
    }

    fn next_of_sweep(&self) -> Option<Case> {
        let case = self
            .sweep
            .get(progress::SWEEP_NEXT.load(Relaxed))
            .filter(|_| !self.without.contains(&Aid::Sweep))?;
        progress::SWEEP_NEXT.fetch_add(self.sweep_step, Relaxed);
        Some(case)
    }
}

/// libFuzzer mutates a mutant again and again, so any parent makes way for a fresh input now and then. It
/// also picks a long parent as often as a short one, which is passed over in proportion to its length.
fn mutant(parent: Request<'_>, rng: &mut Rng, byte_mutator: ByteMutator) -> Case {
    if rng.u8(..4) == 0 || rng.usize(..=parent.input.len() + parent.base.len()) > USUAL_LENGTH {
        return mutator::fresh(parent.op, rng);
    }
    let mut case = parent.to_case();
    mutator::mutate(&mut case, rng, &mut |text| {
        let length = text.len();
        text.resize(length + 16, 0);
        let length = byte_mutator(text, length, length + 16);
        text.truncate(length);
    });
    case
}
