//! From the inputs that got through to a minimal witness and a readable one for each cause.

use std::ops::Range;

use super::bypass::{self, Bypass};
use super::diagnosis::diagnose;
use super::policies::{Breach, Input};
use super::search::Results;
use super::stack::{Pair, Stack};
use crate::model::{Case, Op};
use crate::search::minimize::minimize;
use crate::search::minimize::triggers;

/// Minimizations for one audit, shared among its pairs.
const MOST_MINIMIZED: usize = 96;

/// The bypasses of one pair, the plainest first. Once it is late, one is enough, and stays as it is.
pub(crate) fn bypasses(results: &Results<'_>, pair: Pair, is_late: &dyn Fn() -> bool) -> Vec<Bypass> {
    let stack = results.stack;
    let mut budget = (MOST_MINIMIZED / results.candidates.len().max(1)).max(2);
    let (mut bypasses, mut told) = (Vec::new(), Vec::<String>::new());
    // A mix of causes that have each been told says nothing new.
    let is_new =
        |told: &[String], key: &str| key.split('+').any(|part| told.iter().all(|known| known != part));
    let mut looked_into = Vec::new();
    for input in results.candidates.get(&pair).into_iter().flat_map(|kinds| kinds.values()).take(8 * budget) {
        if budget == 0 || is_late() && !bypasses.is_empty() {
            break;
        }
        // A check may not answer the same twice.
        let Some(breach) = stack.bypass(pair, input) else { continue };
        let first_look = diagnose(stack, pair, input).key();
        if !is_new(&told, &first_look) || looked_into.contains(&first_look) {
            continue;
        }
        budget -= 1;
        let witness = minimal(stack, pair, input, breach, &first_look, is_late);
        let diagnosis = diagnose(stack, pair, &witness);
        looked_into.push(first_look);
        if is_new(&told, &diagnosis.key()) {
            told.extend(diagnosis.key().split('+').map(str::to_owned));
            let example =
                if is_late() { witness.clone() } else { readable(stack, pair, &witness, &diagnosis.key()) };
            bypasses.extend(bypass::tell(stack, pair, witness, example, &diagnosis));
        }
    }
    bypasses
}

/// A rare cause must not shrink into a common one, so it brings in no new cause and no new kind of byte.
fn minimal(
    stack: &Stack,
    pair: Pair,
    input: &[u8],
    breach: Breach,
    key: &str,
    is_late: &dyn Fn() -> bool,
) -> Vec<u8> {
    let start = Case::new(Op::Parse, input);
    let stays_within = triggers::stays_within(&start);
    let is_as_explained = |input: &[u8]| {
        key.starts_with("unexplained")
            || diagnose(stack, pair, input).key().split('+').all(|part| key.split('+').any(|own| own == part))
    };
    let keeps = |case: &Case| {
        !is_late()
            && stays_within(case)
            && stack.bypass(pair, &case.input) == Some(breach)
            && is_as_explained(&case.input)
    };
    let minimal = minimize(start, keeps).input;
    // As a subdomain it would not get past a check for the exact name, so that form is the stronger.
    let subdomain = memchr::memmem::rfind(&minimal, format!(".{}", stack.goal.settings.allow[0]).as_bytes());
    let exact = subdomain.map(|dot| [&minimal[..dot], b"@", &minimal[dot + 1..]].concat());
    exact.filter(|exact| stack.bypass(pair, exact) == Some(breach)).unwrap_or(minimal)
}

/// The witness with a host or a value that a person would expect, where that has the same cause.
fn readable(stack: &Stack, pair: Pair, witness: &[u8], key: &str) -> Vec<u8> {
    let is_alike =
        |input: &Vec<u8>| stack.bypass(pair, input).is_some() && diagnose(stack, pair, input).key() == key;
    let mut plain = stack.goal.forbidden().into_iter().map(|host| format!("http://{host}/").into_bytes());
    if stack.goal.policy.rules().prefers_plain_urls
        && let Some(url) = plain.find(is_alike)
    {
        return url;
    }
    let wanted = stack.goal.forbidden()[0].as_bytes();
    let candidates: Vec<Vec<u8>> = match stack.goal.input() {
        // A dot that is doubled climbs out of a folder, which shows more than one that stays.
        Input::RequestTarget => {
            let dot = witness.strip_suffix(wanted).and_then(|start| start.strip_prefix(b"/"));
            dot.map(|dot| [b"/p/", dot, dot, wanted].concat()).into_iter().collect()
        }
        Input::Url | Input::Redirect | Input::Query => {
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
        let trial = Some(stack.try_out(pair, &candidate)).filter(|trial| trial.is_bypass())?;
        let place =
            stack.goal.place(&trial.used?).filter(|place| memchr::memmem::find(place, wanted).is_some())?;
        Some((place.len(), candidate))
    };
    let mut better: Vec<(usize, Vec<u8>)> = candidates.into_iter().filter_map(merit).collect();
    better.sort_by_key(|(length, _)| *length);
    let mut same_cause = better.into_iter().map(|(_, candidate)| candidate).take(4);
    same_cause.find(is_alike).unwrap_or(witness.to_vec())
}
