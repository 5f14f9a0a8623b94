//! From the inputs that got through to a minimal witness and a readable one for each cause.

use std::ops::Range;

use super::bypass::{self, Bypass};
use super::diagnosis::{Diagnosis, Reason, diagnose};
use super::policies::{Input, hosts};
use super::search::Results;
use super::stack::{Pair, Stack};
use super::starting_inputs;
use crate::model::{Case, Op};
use crate::search::minimize::minimize;
use crate::search::minimize::triggers;

/// The inputs that are diagnosed in one audit, shared among its pairs. The first of each breach always is.
const MOST_DIAGNOSED: usize = 2048;

/// How far a listing goes.
#[derive(Clone, Copy)]
pub(crate) struct Listing<'a> {
    /// Once it is late, each breach is still listed, but as it was found.
    pub is_late: &'a dyn Fn() -> bool,
    /// For a cause. An accepted bypass stands for no other.
    pub is_accepted: &'a dyn Fn(&str) -> bool,
}

/// The bypasses of one pair, the plainest first, and whether others are left for when these are fixed.
pub(crate) fn bypasses(results: &Results<'_>, pair: Pair, listing: Listing<'_>) -> (Vec<Bypass>, bool) {
    let stack = results.stack;
    let mut listed = Vec::<Diagnosis>::new();
    let mut budget = (MOST_DIAGNOSED / results.candidates.len().max(1).pow(2)).max(4);
    for (kind, input) in results.candidates.get(&pair).into_iter().flatten() {
        let is_first = listed.iter().all(|known| known.breach.name != kind.breach);
        if !is_first && (budget == 0 || (listing.is_late)()) {
            continue;
        }
        if listed.iter().any(|known| known.breach.name == kind.breach && is_open_door(known, listing)) {
            continue;
        }
        if listed.iter().any(|known| needs_its_technique(stack, pair, input, kind.breach, known)) {
            continue;
        }
        budget = budget.saturating_sub(1);
        // A check may not answer the same twice.
        listed.extend(diagnose(stack, pair, input).filter(|diagnosis| is_new(&listed, diagnosis)));
    }
    let mut minimized: Vec<Diagnosis> = Vec::new();
    for diagnosis in &listed {
        if listed.iter().any(|other| stands_for(other, diagnosis, listing)) {
            continue;
        }
        minimized
            .extend(minimal(stack, pair, diagnosis, listing.is_late).filter(|it| is_new(&minimized, it)));
    }
    let told = minimized
        .iter()
        .filter(|it| minimized.iter().all(|other| !stands_for(other, it, listing)))
        .filter_map(|minimal| {
            let better = if (listing.is_late)() { None } else { readable(stack, pair, minimal) };
            bypass::tell(stack, pair, minimal.input.clone(), better.as_ref().unwrap_or(minimal))
        });
    (told.collect(), listed.iter().any(|it| is_open_door(it, listing)))
}

/// A mix of causes that have each been told says nothing new, unless it does a harm that has an id of its own.
fn is_new(listed: &[Diagnosis], diagnosis: &Diagnosis) -> bool {
    let harm = |it: &Diagnosis| (it.breach.has_own_id.then_some(it.breach.name), it.domain.clone());
    let told: Vec<String> =
        listed.iter().filter(|known| harm(known) == harm(diagnosis)).flat_map(Diagnosis::names).collect();
    diagnosis.names().iter().any(|name| !told.contains(name))
}

fn is_open_door(diagnosis: &Diagnosis, listing: Listing<'_>) -> bool {
    matches!(diagnosis.reason, Reason::Plain)
        && diagnosis.domain.is_none()
        && !(listing.is_accepted)(&diagnosis.key())
}

/// If the plain form gets through, its disguises are no news. Nor is `data:` beside `javascript:`.
fn stands_for(plainer: &Diagnosis, other: &Diagnosis, listing: Listing<'_>) -> bool {
    let is_worse = other.breach.worse == Some(plainer.breach.name);
    let is_plain = matches!(other.reason, Reason::Plain);
    if is_open_door(plainer, listing) {
        return is_worse || plainer.breach == other.breach && (!is_plain || other.domain.is_some());
    }
    // One technique that lets any scheme through is one flaw, which its worst harm tells.
    let harm = |it: &Diagnosis| {
        (
            it.breach.has_own_id,
            it.breach.worse.is_none(),
            std::cmp::Reverse(it.breach.name != "javascript-scheme"),
            it.breach.name,
        )
    };
    !is_plain
        && hosts::is_about_scheme(plainer.breach)
        && hosts::is_about_scheme(other.breach)
        && plainer.names() == other.names()
        && harm(plainer) > harm(other)
        && !(listing.is_accepted)(&plainer.key())
}

/// One question spares a whole diagnosis: what cannot do without a known technique is stopped by that one's fix.
fn needs_its_technique(stack: &Stack, pair: Pair, input: &[u8], breach: &str, known: &Diagnosis) -> bool {
    let Reason::Techniques(techniques, _) = &known.reason else { return false };
    let ([technique], true) = (&techniques[..], known.breach.name == breach) else { return false };
    technique.undone(&stack.goal, input).is_some_and(|plain| stack.bypass(pair, &plain).is_none())
}

/// A rare cause must not shrink into a common one, so it brings in no new cause and no new kind of byte.
fn minimal(stack: &Stack, pair: Pair, found: &Diagnosis, is_late: &dyn Fn() -> bool) -> Option<Diagnosis> {
    let (start, names) = (Case::new(Op::Parse, found.input.clone()), found.names());
    let stays_within = triggers::stays_within(&start);
    let is_as_explained = |input: &[u8]| {
        let is_alike = |it: Diagnosis| {
            it.input == input
                && it.domain == found.domain
                && it.names().iter().all(|name| names.contains(name))
        };
        stack.bypass(pair, input) == Some(found.breach)
            && (matches!(found.reason, Reason::Unexplained(_))
                || diagnose(stack, pair, input).is_some_and(is_alike))
    };
    let minimal =
        minimize(start, |case| !is_late() && stays_within(case) && is_as_explained(&case.input)).input;
    // As a subdomain it would not get past a check for the exact name, so that form is the stronger.
    let subdomain = memchr::memmem::rfind(&minimal, format!(".{}", stack.goal.allowed_host()).as_bytes());
    let exact = subdomain.map(|dot| [&minimal[..dot], b"@", &minimal[dot + 1..]].concat());
    diagnose(stack, pair, &exact.filter(|exact| is_as_explained(exact)).unwrap_or(minimal))
}

/// The witness with a host or a value that a person would expect, where that has the same cause.
fn readable(stack: &Stack, pair: Pair, minimal: &Diagnosis) -> Option<Diagnosis> {
    let witness = &minimal.input[..];
    let alike = |input: Vec<u8>| {
        diagnose(stack, pair, &input).filter(|it| it.key() == minimal.key() && it.domain == minimal.domain)
    };
    let is_plain = matches!(minimal.reason, Reason::Plain);
    // A template shows a scheme or a prefix as it would be used, with all that follows.
    if is_plain
        && minimal.domain.is_none()
        && (minimal.breach.has_own_id
            || stack.goal.input() != Input::Url && stack.goal.input() != Input::Redirect)
    {
        let mut templates = starting_inputs::templates(&stack.goal).into_iter().map(Vec::from);
        if let Some(input) = templates
            .find(|input| stack.bypass(pair, input) == Some(minimal.breach) && alike(input.clone()).is_some())
        {
            return Some(Diagnosis { input, breach: minimal.breach, reason: Reason::Plain, domain: None });
        }
    }
    let urls = stack
        .goal
        .forbidden()
        .into_iter()
        .flat_map(|host| ["http", "https"].map(|scheme| format!("{scheme}://{host}/")));
    if stack.goal.policy.rules().prefers_plain_urls
        && let Some(url) = urls.map(Vec::from).find_map(alike)
    {
        return Some(url);
    }
    let wanted = stack.goal.forbidden()[0].as_bytes();
    let candidates: Vec<Vec<u8>> = match stack.goal.input() {
        // A dot that is doubled climbs out of a folder, which shows more than one that stays.
        Input::RequestTarget => {
            let dot = witness.strip_suffix(wanted).and_then(|start| start.strip_prefix(b"/"));
            let mut capital = wanted.to_vec();
            capital.iter_mut().take(2).for_each(u8::make_ascii_uppercase);
            dot.map(|dot| [b"/p/", dot, dot, wanted].concat()).into_iter().chain([capital]).collect()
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
        let trial = Some(stack.try_out(pair, &candidate)).filter(|trial| trial.is_bypass())?;
        let place =
            stack.goal.place(&trial.used?).filter(|place| memchr::memmem::find(place, wanted).is_some())?;
        Some((place.len(), candidate))
    };
    let mut better: Vec<(usize, Vec<u8>)> = candidates.into_iter().filter_map(merit).collect();
    better.sort_by_key(|(length, _)| *length);
    better.into_iter().take(4).find_map(|(_, candidate)| alike(candidate))
}
