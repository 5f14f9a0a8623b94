//! From the inputs that got through to a minimal witness and a readable one for each cause.

use std::ops::Range;

use super::search::Search;
use super::stack::{Pair, Stack};
use super::terms::Policy;
use crate::minimize::minimize;
use crate::model::{Case, Op};
use crate::trigger;

/// Minimizations for one audit, shared among its pairs.
const MOST_MINIMIZED: usize = 96;

/// An input that the check allows, and with which the use breaks the policy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bypass {
    /// The name of its cause, which starts with `unexplained` if there is none.
    pub cause: String,
    /// The simplest such input that was reached.
    pub witness: Vec<u8>,
    /// One for people, which the sentences are about.
    pub example: Vec<u8>,
    /// What the check saw.
    pub saw: String,
    /// What the use did.
    pub did: String,
    /// Why the two differ.
    pub why: String,
    /// How to stop it.
    pub fix: String,
    /// The host, path or value of each side in the witness.
    pub(crate) places: [Option<Vec<u8>>; 2],
}

impl Search<'_> {
    /// The bypasses of one pair, the plainest first. Once it is late, one is enough, and stays as it is.
    pub(crate) fn bypasses(&self, pair: Pair, is_late: &dyn Fn() -> bool) -> Vec<Bypass> {
        let stack = self.stack;
        let mut budget = (MOST_MINIMIZED / self.candidates.len().max(1)).max(2);
        let (mut bypasses, mut told) = (Vec::new(), Vec::<String>::new());
        // A mix of causes that have each been told says nothing new.
        let is_new =
            |told: &[String], key: &str| key.split('+').any(|part| told.iter().all(|known| known != part));
        let mut looked_into = Vec::new();
        for input in self.candidates.get(&pair).into_iter().flat_map(|kinds| kinds.values()).take(8 * budget)
        {
            if budget == 0 || is_late() && !bypasses.is_empty() {
                break;
            }
            // A check may not answer the same twice.
            let Some(breach) = stack.bypass(pair, input) else { continue };
            let first_look = stack.diagnose(pair, input).key();
            if !is_new(&told, &first_look) || looked_into.contains(&first_look) {
                continue;
            }
            budget -= 1;
            let witness = stack.minimal(pair, input, breach, &first_look, is_late);
            let diagnosis = stack.diagnose(pair, &witness);
            looked_into.push(first_look);
            if is_new(&told, &diagnosis.key()) {
                told.extend(diagnosis.key().split('+').map(str::to_owned));
                let example = if is_late() {
                    witness.clone()
                } else {
                    stack.readable(pair, &witness, &diagnosis.key())
                };
                bypasses.extend(stack.tell(pair, [witness, example], &diagnosis));
            }
        }
        bypasses
    }
}

impl Stack {
    /// A rare cause must not shrink into a common one, so it brings in no new cause and no new kind of byte.
    fn minimal(
        &self,
        pair: Pair,
        input: &[u8],
        breach: &str,
        key: &str,
        is_late: &dyn Fn() -> bool,
    ) -> Vec<u8> {
        let start = Case { op: Op::Parse, input: input.to_vec(), base: Vec::new() };
        let stays_within = trigger::stays_within(&start);
        let is_as_explained = |input: &[u8]| {
            key.starts_with("unexplained")
                || self
                    .diagnose(pair, input)
                    .key()
                    .split('+')
                    .all(|part| key.split('+').any(|own| own == part))
        };
        let keeps = |case: &Case| {
            !is_late()
                && stays_within(case)
                && self.bypass(pair, &case.input) == Some(breach)
                && is_as_explained(&case.input)
        };
        let minimal = minimize(start, keeps).input;
        // As a subdomain it would not get past a check for the exact name, so that form is the stronger.
        let subdomain = memchr::memmem::rfind(&minimal, format!(".{}", self.terms.allow[0]).as_bytes());
        let exact = subdomain.map(|dot| [&minimal[..dot], b"@", &minimal[dot + 1..]].concat());
        exact.filter(|exact| self.bypass(pair, exact) == Some(breach)).unwrap_or(minimal)
    }

    /// The witness with a host or a value that a person would expect, where that has the same cause.
    fn readable(&self, pair: Pair, witness: &[u8], key: &str) -> Vec<u8> {
        let is_alike =
            |input: &Vec<u8>| self.bypass(pair, input).is_some() && self.diagnose(pair, input).key() == key;
        let mut direct =
            self.terms.forbidden().into_iter().map(|host| format!("http://{host}/").into_bytes());
        if let Some(direct) = direct.find(|url| self.terms.policy == Policy::PublicAddress && is_alike(url)) {
            return direct;
        }
        let wanted = self.terms.forbidden()[0].as_bytes();
        let candidates: Vec<Vec<u8>> = match self.terms.policy {
            // A dot that is doubled climbs out of a folder, which shows more than one that stays.
            Policy::PathPrefix => {
                let dot = witness.strip_suffix(wanted).and_then(|start| start.strip_prefix(b"/"));
                dot.map(|dot| [b"/p/", dot, dot, wanted].concat()).into_iter().collect()
            }
            _ => {
                let ranges = (0..=witness.len().min(200)).flat_map(|at| [1, 0].map(|length| at..at + length));
                let pieces = [wanted.to_vec(), [b"=", wanted].concat()];
                let put = |range: Range<usize>| {
                    pieces
                        .each_ref()
                        .map(|piece| [&witness[..range.start], piece, &witness[range.end..]].concat())
                };
                ranges.filter(|range| range.end <= witness.len()).flat_map(put).collect()
            }
        };
        // The shorter the place that has it, the less else is in there.
        let merit = |candidate: Vec<u8>| {
            let trial = Some(self.try_out(pair, &candidate)).filter(|trial| trial.is_bypass())?;
            let place = self
                .terms
                .place(&trial.used?)
                .filter(|place| memchr::memmem::find(place, wanted).is_some())?;
            Some((place.len(), candidate))
        };
        let mut better: Vec<(usize, Vec<u8>)> = candidates.into_iter().filter_map(merit).collect();
        better.sort_by_key(|(length, _)| *length);
        let mut same_cause = better.into_iter().map(|(_, candidate)| candidate).take(4);
        same_cause.find(is_alike).unwrap_or(witness.to_vec())
    }
}
