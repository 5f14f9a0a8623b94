//! Learns what the inputs that take a worker down have in common.

use std::collections::VecDeque;

use crate::model::{Reading, Request};
use crate::oracle::byte_classes::{self, Features};

const SURVIVORS_KEPT: usize = 1024;
const MOST_KINDS: usize = 64;

/// The features of an input, and those of its base.
type Traits = [Features; 2];

#[derive(Default)]
pub(super) struct Quarantine {
    /// For each kind of deadly input, the traits that all of them had.
    kinds: Vec<Traits>,
    survivors: VecDeque<Traits>,
    seen: usize,
}

impl Quarantine {
    pub(super) fn suspects(&self, request: &Request<'_>) -> bool {
        let traits = traits(request);
        self.kinds.iter().any(|kind| shared(kind, &traits) == *kind)
    }

    pub(super) fn learn(&mut self, request: &Request<'_>, reading: &Reading) {
        if reading.is_death() {
            return self.generalize(traits(request));
        }
        self.seen += 1;
        // Once there are enough, a trickle keeps them current.
        if self.survivors.len() < SURVIVORS_KEPT || self.seen.is_multiple_of(64) {
            self.survivors.push_front(traits(request));
            self.survivors.truncate(SURVIVORS_KEPT);
        }
    }

    /// Widens a kind to take the input in, unless it would then hold a twentieth of the harmless inputs.
    fn generalize(&mut self, deadly: Traits) {
        let harmless =
            |kind: &Traits| self.survivors.iter().filter(|traits| shared(kind, traits) == *kind).count();
        let widened = self.kinds.iter().map(|kind| shared(kind, &deadly)).enumerate();
        match widened.min_by_key(|(_, kind)| harmless(kind)) {
            Some((place, kind))
                if 20 * harmless(&kind) <= self.survivors.len() || self.kinds.len() == MOST_KINDS =>
            {
                self.kinds[place] = kind;
            }
            _ => self.kinds.push(deadly),
        }
    }
}

fn traits(request: &Request<'_>) -> Traits {
    [request.input, request.base].map(|text| byte_classes::features(request.op, text))
}

fn shared(a: &Traits, b: &Traits) -> Traits {
    [0, 1].map(|side| std::array::from_fn(|region| a[side][region] & b[side][region]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Crash, Op, Purpose};

    #[test]
    fn a_few_deaths_keep_out_most_deadly_inputs_and_few_others() {
        let is_deadly = |input: &[u8]| {
            crate::strict::split::reference(input).query.is_some_and(|query| query.contains(&b'['))
        };
        let (mut quarantine, mut deadly, mut deaths, mut wronged) = (Quarantine::default(), 0, 0, 0);
        for case in crate::test_support::cases(Op::Parse, 1).take(50_000) {
            let (request, dies) = (case.request(Purpose::Search), is_deadly(&case.input));
            deadly += usize::from(dies);
            if quarantine.suspects(&request) {
                wronged += usize::from(!dies);
            } else {
                deaths += usize::from(dies);
                quarantine.learn(
                    &request,
                    &if dies { Reading::crashed(Crash::Hang, "") } else { Reading::accepted() },
                );
            }
        }
        assert!(deadly > 1000 && deaths < 30 && wronged < 5000, "{deadly} {deaths} {wronged}");
    }
}
