//! No cause can hide a bug: a fault planted in a linked parser comes out as a new finding.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::model::Component::{self, *};
use crate::model::{Op, Purpose, Reading, Request};
use crate::oracle::byte_classes;
use crate::oracle::causes::Example;
use crate::oracle::causes::deviations::broken_rules;
use crate::oracle::{Leg, Observation, Oracle};
use crate::parsers::{self, Parser, Standard};
use crate::search::novelty::Novelty;
use crate::test_support::subject;
use crate::test_support::{Altered, baseline, cases, deviations_of, ids, linked, oracle_for, triage, worker};
use crate::whatwg::percent;

#[derive(Clone, Copy)]
enum Fault {
    /// Gives another value for a field that is present.
    Rewrites(Component, fn(&[u8]) -> Option<Vec<u8>>),
    /// Rejects if a field is so.
    Rejects(Component, fn(&[u8]) -> bool),
    Panics(Component, fn(&[u8]) -> bool),
    /// Reads an input that it would reject as if this byte were a letter.
    Tolerates(u8),
}

use Fault::*;

fn without(value: &[u8], byte: u8) -> Option<Vec<u8>> {
    Some(value.iter().copied().filter(|&other| other != byte).collect())
}

fn replaced(value: &[u8], from: &str, to: &str) -> Option<Vec<u8>> {
    Some(String::from_utf8_lossy(value).replace(from, to).into())
}

fn number(value: &[u8]) -> u64 {
    String::from_utf8_lossy(value).parse().unwrap_or(0)
}

const FAULTS: &[(&str, Fault)] = &[
    (
        "scheme cut at a plus",
        Rewrites(Scheme, |value| value.split(|&byte| byte == b'+').next().map(Vec::from)),
    ),
    ("https read as http", Rewrites(Scheme, |value| replaced(value, "https", "http"))),
    ("password dropped", Rewrites(Userinfo, |value| value.split(|&byte| byte == b':').next().map(Vec::from))),
    ("userinfo decoded", Rewrites(Userinfo, |value| Some(percent::decode(value).into()))),
    ("trailing dot dropped", Rewrites(Host, |value| Some(value.strip_suffix(b".").unwrap_or(value).into()))),
    ("brackets dropped", Rewrites(Host, |value| without(&without(value, b'[')?, b']'))),
    ("underscore dropped", Rewrites(Host, |value| without(value, b'_'))),
    ("long host cut", Rewrites(Host, |value| Some(value[..value.len().min(63)].into()))),
    ("port zero dropped", Rewrites(Port, |value| (value != b"0").then(|| value.into()))),
    (
        "port wraps at 15 bits",
        Rewrites(Port, |value| {
            Some(if number(value) > 32_767 {
                (number(value) % 32_768).to_string().into()
            } else {
                value.into()
            })
        }),
    ),
    ("slashes merged", Rewrites(Path, |value| replaced(value, "//", "/"))),
    ("escaped slash decoded", Rewrites(Path, |value| replaced(value, "%2f", "/"))),
    ("parameters cut", Rewrites(Path, |value| value.split(|&byte| byte == b';').next().map(Vec::from))),
    ("path lowercased", Rewrites(Path, |value| Some(value.to_ascii_lowercase()))),
    ("empty query dropped", Rewrites(Query, |value| (!value.is_empty()).then(|| value.into()))),
    ("plus read as a space", Rewrites(Query, |value| replaced(value, "+", "%20"))),
    (
        "query cut at a second question mark",
        Rewrites(Query, |value| value.split(|&byte| byte == b'?').next().map(Vec::from)),
    ),
    ("empty fragment dropped", Rewrites(Fragment, |value| (!value.is_empty()).then(|| value.into()))),
    ("fragment decoded", Rewrites(Fragment, |value| Some(percent::decode(value).into()))),
    ("tilde in a path refused", Rejects(Path, |value| value.contains(&b'~'))),
    ("port above 1024 refused", Rejects(Port, |value| (1025..65_536).contains(&number(value)))),
    ("scheme with a dot refused", Rejects(Scheme, |value| value.contains(&b'.'))),
    ("panic on an escaped NUL", Panics(Path, |value| value.windows(3).any(|three| three == b"%00"))),
    ("space accepted", Tolerates(b' ')),
    ("less-than accepted", Tolerates(b'<')),
];

const BY_OPERATION: &[(Op, &[(&str, Fault)])] = &[
    (Op::Parse, FAULTS),
    (
        Op::Roundtrip,
        &[("the output loses an escape", Rewrites(Serialized, |value| replaced(value, "%3f", "?")))],
    ),
    (
        Op::Normalize,
        &[
            ("escaped slash decoded", Rewrites(Path, |value| replaced(value, "%2F", "/"))),
            (
                "the output loses an empty query",
                Rewrites(Serialized, |value| Some(value.strip_suffix(b"?").unwrap_or(value).into())),
            ),
        ],
    ),
    (
        Op::Target,
        &[("plus in a segment read as a space", Rewrites(Segments, |value| replaced(value, "+", " ")))],
    ),
    (
        Op::Query,
        &[
            ("pairs decoded twice", Rewrites(Pairs, |value| replaced(value, "%20", " "))),
            ("the chosen value is trimmed", Rewrites(Chosen, |value| replaced(value, " \"]", "\"]"))),
            ("nested keys lowercased", Rewrites(Nested, |value| Some(value.to_ascii_lowercase()))),
        ],
    ),
    (
        Op::Percent,
        &[
            ("cut at NUL", Rewrites(Decoded, |value| value.split(|&byte| byte == 0).next().map(Vec::from))),
            ("ampersand left raw", Rewrites(Encoded, |value| replaced(value, "%26", "&"))),
        ],
    ),
];

fn plant(name: &str, fault: Fault) -> Box<dyn Parser> {
    let original = linked(name);
    Box::new(Altered(linked(name), move |request: &Request<'_>, reading: Reading| match fault {
        Rewrites(field, rewrite) => match reading.value(field).map(rewrite) {
            Some(value) => reading.with(field, value),
            None => reading,
        },
        Rejects(field, applies) if reading.value(field).is_some_and(applies) => {
            Reading::rejected(request, "planted")
        }
        Panics(field, applies) if reading.value(field).is_some_and(applies) => panic!("planted"),
        Tolerates(byte) if !reading.is_accepted() && request.input.contains(&byte) => {
            let swap = |text: &[u8], from, to| {
                text.iter().map(|&other| if other == from { to } else { other }).collect::<Vec<u8>>()
            };
            let lenient = original.read(&Request { input: &swap(request.input, byte, b'z'), ..*request });
            let fields =
                lenient.present.iter().map(|field| (field, swap(lenient.value(field).unwrap(), b'z', byte)));
            fields.fold(lenient.clone(), |reading, (field, value)| reading.with(field, Some(value)))
        }
        _ => reading,
    }))
}

/// Each fault goes the whole way: generated inputs, the hot path's filter, then triage.
#[test]
fn the_search_finds_every_fault_in_every_parser() {
    let known: BTreeSet<&str> = baseline().map(|finding| finding.id.as_str()).collect();
    for (parser, &(op, faults)) in
        parsers::linked().iter().flat_map(|parser| BY_OPERATION.iter().map(move |entry| (parser, entry)))
    {
        let sample = if op == Op::Target { "/" } else { "http://a.example/" };
        let exposed = parsers::ask(&**parser, &Request::new(op.primitive(), sample.as_bytes())).exposed;
        for &(description, fault) in faults.iter().filter(|_| !exposed.is_empty()) {
            if matches!(fault, Rewrites(field, _) if !exposed.contains(field)) {
                continue;
            }
            let oracle = oracle_for(plant(parser.name(), fault));
            let (mut triage, mut novelty) = (triage(&oracle), Novelty::default());
            let mut kept = cases(op, 4).take(100_000).filter(|case| {
                let request = case.request(Purpose::Search);
                let examination = oracle.examine(&request);
                // Only an input on which the fault acts can count.
                novelty.is_worth_keeping(&oracle, &examination, &byte_classes::features(case.op, &case.input))
                    && {
                        let (faulty, original) = (
                            &examination.readings[subject(&oracle)],
                            parsers::ask(&**parser, &Request { op: op.primitive(), ..request }),
                        );
                        op.rereads()
                            || faulty.outcome != original.outcome
                            || !faulty.differences(&original).is_empty()
                    }
            });
            let is_new_and_blames_it =
                |id: &String| !known.contains(id.as_str()) && id.split('.').nth(2) == Some(parser.name());
            assert!(
                kept.any(|case| ids(&mut triage, &case).iter().any(is_new_and_blames_it)),
                "{}: {description}",
                parser.name()
            );
        }
    }
}

/// For each committed finding, a fault that acts only on inputs which show it, in the same component.
#[test]
fn a_fault_behind_a_known_cause_is_still_new() {
    let mut planted = 0;
    for finding in baseline() {
        let case = finding.effect.witness.to_case(finding.op);
        for parser in parsers::linked().iter().filter(|parser| parser.supports(case.op)) {
            let reading = parsers::ask(&**parser, &case.request(Purpose::Search));
            let is_involved = finding.at_fault.as_deref().is_none_or(|name| name == parser.name());
            // Behind a cause of acceptance, the host is what could go wrong unseen.
            let field = if finding.component == Acceptance { Host } else { finding.component };
            // The cause of a broken law says how the result is wrong, and predicts no value.
            let is_by_law = case.op == Op::Set
                && (parser.standard() != Standard::Whatwg || finding.id.contains(".again."));
            if !is_involved || is_by_law || !reading.is_accepted() || !reading.exposed.contains(field) {
                continue;
            }
            // What a setter makes of a URL that was misread is not judged, beyond what a cause accounts for.
            if case.op == Op::Set {
                let parse = Request { op: Op::Parse, input: &case.base, base: b"", purpose: Purpose::Reread };
                let own = linked(parser.name().split('+').next().unwrap()).read(&parse);
                if !parsers::references::of(parser.standard()).read(&parse).differences(&own).is_empty() {
                    continue;
                }
            }
            let (watcher, cause, component) =
                (oracle_for(linked(parser.name())), finding.known_cause(), finding.component);
            let shows_cause = move |request: &Request<'_>| {
                let observations = watcher.examine(request).observations;
                observations.iter().any(|seen| seen.cause() == cause && seen.component == component)
            };
            let acts = shows_cause(&case.request(Purpose::Search));
            let oracle = oracle_for(Box::new(Altered(
                linked(parser.name()),
                move |request: &Request<'_>, reading: Reading| {
                    let wrong = [reading.value(field).unwrap_or_default(), b"9"].concat();
                    if shows_cause(request) && reading.is_accepted() {
                        reading.with(field, Some(wrong))
                    } else {
                        reading
                    }
                },
            )));
            let observations = oracle.examine(&case.request(Purpose::Search)).observations;
            let is_caught = observations.iter().any(|seen| {
                seen.leg == Leg::Subject(subject(&oracle))
                    && seen.component == field
                    && seen.cause().is_none()
            });
            assert_eq!(is_caught, acts, "{} behind {}", parser.name(), finding.id);
            planted += usize::from(acts);
        }
    }
    assert!(planted > 200, "{planted}");
}

/// The same for the broad causes of lenient parsers: on each witness, any field that is wrong besides.
#[test]
#[ignore = "needs every bundled worker"]
fn a_fault_behind_a_workers_known_cause_is_still_new() {
    let mut planted = 0;
    for bundled in crate::test_support::bundled_parsers() {
        let known = deviations_of(worker(bundled.name));
        let target = Arc::new(Mutex::new(Host));
        let field = Arc::clone(&target);
        let oracle = Oracle::new(vec![Box::new(Altered(
            worker(bundled.name),
            move |_: &Request<'_>, reading: Reading| {
                let field = *field.lock().unwrap();
                let wrong = [reading.value(field).unwrap_or_default(), b"z9"].concat();
                if reading.is_accepted() { reading.with(field, Some(wrong)) } else { reading }
            },
        ))]);
        oracle.assume_deviations(subject(&oracle), &known);
        let findings = crate::catalog::built_in().map(|record| &record.finding);
        for finding in findings
            .filter(|finding| finding.at_fault.as_deref() == Some(bundled.name) && !finding.op.rereads())
        {
            let case = finding.effect.witness.to_case(finding.op);
            // RFC 3986 has no answer there to hold a parser to.
            if broken_rules::has_relative_base(
                oracle.parser(subject(&oracle)).standard(),
                &case.request(Purpose::Search),
            ) {
                continue;
            }
            for field in Component::OF_URL.into_iter().filter(|&field| finding.op.fields().contains(field)) {
                *target.lock().unwrap() = field;
                let examination = oracle.examine(&case.request(Purpose::Search));
                let is_new =
                    |seen: &Observation| seen.leg == Leg::Subject(subject(&oracle)) && seen.cause().is_none();
                let acts = examination.readings[subject(&oracle)].is_accepted();
                assert!(
                    !acts || examination.observations.iter().any(is_new),
                    "{field} behind {}",
                    finding.id
                );
                planted += usize::from(acts);
            }
        }
    }
    assert!(planted > 3000, "{planted}");
}

/// A witness shows one way through a cause. These take the others, and those that make two causes share the blame.
#[test]
#[ignore = "needs every bundled worker"]
fn a_fault_in_a_corner_of_a_cause_is_still_new() {
    for (name, example) in [
        ("url", Example::On(Op::Set, "pathname=.//c|", "file:///")),
        ("url", Example::On(Op::Set, "pathname=pc:\tq", "file:///")),
        ("node-legacy", Example::Resolve(":\\", "httP:")),
        ("java-uri", Example::Resolve("///..", "http://a.example:")),
        ("php-whatwg", Example::Parse("file:%a/./a|")),
        ("php-whatwg", Example::Resolve("/a/..", "file:a:/")),
    ] {
        let start = || if name == "url" { linked(name) } else { worker(name) };
        let case = example.case();
        let causes = |oracle: &Oracle| -> Vec<_> {
            let observations = oracle.examine(&case.request(Purpose::Search)).observations;
            let is_of_path =
                |seen: &&Observation| seen.leg == Leg::Subject(subject(oracle)) && seen.component == Path;
            observations.iter().filter(is_of_path).map(Observation::cause).collect()
        };
        let known = causes(&Oracle::new(vec![start()]));
        assert!(!known.is_empty() && !known.contains(&None), "{example:?}: {known:?}");
        let faulty =
            Oracle::new(vec![Box::new(Altered(start(), |request: &Request<'_>, reading: Reading| {
                let wrong = [reading.value(Path).unwrap_or_default(), b"z9"].concat();
                if request.op == Op::Parse && request.purpose == Purpose::Reread {
                    reading
                } else {
                    reading.with(Path, Some(wrong))
                }
            }))]);
        faulty.assume_deviations(subject(&faulty), &deviations_of(start()));
        assert!(causes(&faulty).contains(&None), "{example:?}");
    }
}

/// The search cannot reach these sizes, so no committed finding stands for them.
#[test]
fn a_refusal_just_below_a_known_size_limit_is_still_new() {
    for (name, longest) in
        [("http", format!("/{}", "a".repeat(65_533))), ("uriparse", format!("a{}", "/".repeat(65_534)))]
    {
        let request = Request::new(Op::Parse, longest.as_bytes());
        let is_unexplained = |oracle: Oracle| {
            let observations = oracle.examine(&request).observations;
            observations
                .iter()
                .any(|seen| seen.leg == Leg::Subject(subject(&oracle)) && seen.cause().is_none())
        };
        let refuses = |request: &Request<'_>, _: Reading| Reading::rejected(request, "too long");
        assert!(!is_unexplained(oracle_for(linked(name))), "{name}");
        assert!(is_unexplained(oracle_for(Box::new(Altered(linked(name), refuses)))), "{name}");
    }
}
