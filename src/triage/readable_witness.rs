//! Turns a minimal witness into one that looks like a URL, with hosts that can be told apart.

use super::finding_id::Namer;
use crate::model::{Case, Component, Op, Purpose};
use crate::oracle::{Observation, Relation, Why};
use crate::search::minimize::minimize;
use crate::strict::split;

const HOSTS: [&str; 2] = ["a.example", "b.example"];
const BASES: [&str; 3] = ["https://a.example/x/y", "x://a.example/x/y", "file://a.example/x/y"];

/// A case for people, with an effect as bad as the one that was observed on `source`.
pub(super) fn readable(
    namer: &Namer<'_>,
    id: &str,
    observation: &Observation,
    source: &Case,
    witness: &Case,
) -> Case {
    if matches!(observation.why, Why::Unexplained(Relation::Hang | Relation::Abort)) {
        return witness.clone();
    }
    let recheck = &namer.recheck;
    let needs_others = !recheck.shows_alone(source, observation);
    let hosts_read = |case: &Case| {
        // Most candidates lose the difference, which is quicker to tell without the other parsers.
        if !needs_others && !recheck.shows_alone(case, observation) {
            return None;
        }
        let examination = recheck.oracle.examine(&case.request(Purpose::Search));
        let as_bad =
            |other: &Observation| other.is_like(observation) && other.severity >= observation.severity;
        let hosts = examination.readings.all().iter().filter_map(|reading| reading.value(Component::Host));
        examination.observations.iter().any(as_bad).then(|| hosts.map(<[u8]>::to_vec).collect())
    };
    let examples = observation.cause().into_iter().flat_map(|cause| cause.examples);
    let mut examples = examples.map(|example| for_op(source.op, example.case()));
    if let Some(example) = examples.find(|example| example.op == source.op && hosts_read(example).is_some()) {
        return example;
    }
    let small = match hosts_read(witness) {
        Some(_) => witness.clone(),
        None => minimize(source.clone(), |candidate| hosts_read(candidate).is_some()),
    };
    let dressed = dress(small.clone(), hosts_read);
    // Without a cause, the same relation does not prove the same fault.
    if namer.identify(&dressed, observation).iter().any(|fault| fault.id == id) {
        dressed
    } else if recheck.is_discreet {
        small
    } else {
        source.clone()
    }
}

/// `hosts_read` gives the hosts that are read in a case, or `None` if the case has lost the effect.
fn dress(mut case: Case, mut hosts_read: impl FnMut(&Case) -> Option<Vec<Vec<u8>>>) -> Case {
    let mut adopt = |case: &mut Case, candidates: Vec<Case>, host: Option<&str>| {
        let names_it =
            |hosts: Vec<Vec<u8>>| host.is_none_or(|host| hosts.iter().any(|read| contains(read, host)));
        if let Some(better) =
            candidates.into_iter().find(|candidate| hosts_read(candidate).is_some_and(names_it))
        {
            *case = better;
        }
    };
    for respell in [with_usual_scheme, with_usual_base] {
        let candidates = respell(&case);
        adopt(&mut case, candidates, None);
    }
    for host in HOSTS {
        if !contains(&case.base, host) {
            let candidates = with_host_planted(&case, host);
            adopt(&mut case, candidates, Some(host));
        }
    }
    case
}

fn contains(text: &[u8], host: &str) -> bool {
    memchr::memmem::find(text, host.as_bytes()).is_some()
}

fn with_usual_scheme(case: &Case) -> Vec<Case> {
    let respell = |text: &[u8], start: &str| match split::scheme(text) {
        (Some(b"a" | b"ws"), rest) if !(start.ends_with('/') && rest.starts_with(b"/")) => {
            [start.as_bytes(), rest].concat()
        }
        _ => text.to_vec(),
    };
    let respelled =
        |start| Case { op: case.op, input: respell(&case.input, start), base: respell(&case.base, start) };
    ["http://", "http:", "x:"].map(respelled).into_iter().filter(|candidate| candidate != case).collect()
}

fn with_usual_base(case: &Case) -> Vec<Case> {
    let bases = if case.op.has_base() { &BASES[..] } else { &[] };
    bases.iter().map(|&base| Case { base: base.into(), ..case.clone() }).collect()
}

/// The host in place of each lone `a`, and then after each delimiter that a host can follow.
fn with_host_planted(case: &Case, host: &str) -> Vec<Case> {
    let plantings = |text: &[u8]| -> Vec<Vec<u8>> {
        let is_word = |at: usize| {
            text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'%')
        };
        let is_lone = |&at: &usize| text[at] == b'a' && !is_word(at + 1) && (at == 0 || !is_word(at - 1));
        let is_gap = |&at: &usize| {
            !is_word(at) && !text[at..].starts_with(b"//") && (at == 0 || b"/\\@:[]".contains(&text[at - 1]))
        };
        let places = (0..text.len())
            .filter(is_lone)
            .map(|at| at..at + 1)
            .chain((0..=text.len()).filter(is_gap).map(|at| at..at));
        places
            .take(32)
            .map(|place| [&text[..place.start], host.as_bytes(), &text[place.end..]].concat())
            .collect()
    };
    let bases = if case.op.has_base() { plantings(&case.base) } else { Vec::new() };
    let in_base = bases.into_iter().map(|base| Case { base, ..case.clone() });
    in_base.chain(plantings(&case.input).into_iter().map(|input| Case { input, ..case.clone() })).collect()
}

/// The same input for another operation, with the usual base if that needs one.
fn for_op(op: Op, case: Case) -> Case {
    if op.comes_after_parsing() {
        case
    } else if case.op == Op::Parse && op.has_base() {
        Case { op, input: case.input, base: BASES[0].into() }
    } else if case.op.has_base() {
        case
    } else {
        Case { op, ..case }
    }
}
