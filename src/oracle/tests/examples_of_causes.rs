//! The causes against their own examples, and the models against the references.

use std::collections::BTreeSet;

use crate::model::{Op, Purpose};
use crate::oracle::causes::deviations::{self, Switches, broken_rules};
use crate::oracle::causes::{self, Cause, Stance};
use crate::oracle::{Leg, Observation, Oracle};
use crate::parsers::{Standard, linked, references};
use crate::test_support::bundled_parsers;
use crate::test_support::{baseline, cases, ids, splitter, triage, worker};

#[test]
fn every_example_of_the_linked_crates_shows_its_cause_and_nothing_unexplained() {
    let of_linked: Vec<&Cause> = baseline().filter_map(|finding| finding.known_cause()).collect();
    check_examples(&[], |cause| of_linked.contains(&cause));
}

#[test]
#[ignore = "needs every bundled worker"]
fn every_example_shows_its_cause_in_some_parser() {
    let workers: Vec<Oracle> =
        bundled_parsers().map(|bundled| Oracle::new(vec![worker(bundled.name)])).collect();
    check_examples(&workers, |_| true);
}

fn check_examples(workers: &[Oracle], must_be_shown: impl Fn(&Cause) -> bool) {
    let own = [Oracle::new(linked()), Oracle::new(vec![splitter()])];
    let mut unshown = Vec::new();
    for cause in causes::all() {
        assert!(!cause.examples.is_empty() && !cause.clauses.is_empty(), "{}", cause.name);
        for example in cause.examples {
            let case = example.case();
            let examine = |oracle: &Oracle| oracle.examine(&case.request(Purpose::Search)).observations;
            let is_explained =
                |seen: &Vec<Observation>| seen.iter().all(|observation| observation.cause().is_some());
            let seen: Vec<_> = own.iter().flat_map(examine).collect();
            assert!(is_explained(&seen), "{example:?}: {seen:?}");
            let mut seen = seen.into_iter().chain(workers.iter().map(examine).filter(is_explained).flatten());
            match seen.find(|observation| observation.cause() == Some(cause)) {
                Some(shown) => assert_eq!(
                    matches!(shown.leg, Leg::Standards(_)),
                    cause.stance == Stance::StandardsDiffer,
                    "{}",
                    cause.name
                ),
                // Such a result is not judged, but the example still tells whether a parser has the habit.
                None if broken_rules::has_relative_base(
                    Standard::Rfc3986,
                    &case.request(Purpose::Search),
                ) => {}
                None => unshown.extend(must_be_shown(cause).then_some((cause.name, example))),
            }
        }
    }
    assert!(unshown.is_empty(), "{unshown:#?}");
}

#[test]
fn a_refusal_by_policy_hides_no_deviation() {
    let oracle = Oracle::new(linked());
    let found = ids(&mut triage(&oracle), &causes::Example::Of(Op::Query, "k=1&&k=2").case());
    assert!(found.iter().any(|id| id == "query.chosen.serde-qs.last-duplicate-wins"), "{found:?}");
}

#[test]
fn each_size_limit_explains_only_its_own_parser_and_only_past_it() {
    let oracle = Oracle::new(linked());
    let refusals = |slashes| {
        let case = causes::Example::Repeated(Op::Parse, "http://a.example", "/", slashes).case();
        let seen = oracle.examine(&case.request(Purpose::Search)).observations;
        seen.iter().map(|observation| observation.cause().map(|cause| cause.name)).collect::<Vec<_>>()
    };
    assert_eq!(refusals(65_535), [Some("long-input-refused")]);
    assert_eq!(refusals(65_536), [Some("long-input-refused"), Some("many-segments-refused")]);
}

#[test]
fn no_model_recurses_as_deep_as_its_input_is_long() {
    for standard in Standard::ALL.iter().copied() {
        for cause in deviations::of(standard) {
            let mut case = causes::Example::Repeated(Op::Query, "a=", "[b", 2000).case();
            case.input.extend(b"]=1");
            let model = deviations::predict(
                standard,
                &case.request(Purpose::Search),
                &mut Switches::new(&[cause], 1),
            );
            assert!(
                model.value(crate::Component::Nested).is_none_or(|tree| !tree.starts_with(br#"{"a=":{"#))
            );
        }
    }
}

#[test]
fn a_cause_says_where_it_is_written_down() {
    let cause = causes::named("large-port-refused").unwrap();
    assert!(cause.documented_by("uriparse@0.6.3").unwrap().contains("PortError::Overflow"));
    assert_eq!(cause.documented_by("url"), None);
    assert_eq!(cause.clauses[0].to_string(), "RFC 3986, section 3.2.3");
    assert_eq!(cause.clauses[0].link(), "https://www.rfc-editor.org/rfc/rfc3986#section-3.2.3");
}

#[test]
fn only_the_broad_causes_of_parsing_are_told_once_for_all_operations() {
    let names = ["tabs-dropped", "escape-decoded", "accepts-invalid", "base-port-kept", "signed-port"];
    let are_broad = names.map(|name| causes::is_lenient_parsing(causes::named(name).unwrap()));
    assert_eq!(are_broad, [true, true, true, false, false]);
}

#[test]
fn names_are_unique_and_fit_an_id() {
    let mut names = BTreeSet::new();
    for cause in causes::all() {
        assert!(names.insert(cause.name), "{}", cause.name);
        assert!(
            cause.name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        );
    }
}

#[test]
fn a_model_without_deviations_is_the_reference() {
    for (&standard, &op) in
        Standard::ALL.iter().flat_map(|standard| Op::ALL.iter().map(move |op| (standard, op)))
    {
        let reference = references::of(standard);
        for case in cases(op, 1).take(20_000).filter(|_| reference.supports(op)) {
            let request = case.request(Purpose::Search);
            let (expected, model) = (
                reference.read(&request),
                deviations::predict(standard, &request, &mut Switches::new(&[], 0)),
            );
            let is_policy = expected.error.is_some() && expected.invalid.is_empty();
            assert!(
                model.invalid == expected.invalid && (model.outcome == expected.outcome || is_policy),
                "{standard} {case:?}"
            );
            assert!(model.differences(&expected).is_empty(), "{standard} {case:?}");
        }
    }
}

#[test]
fn both_witnesses_of_each_committed_finding_give_it() {
    let oracle = Oracle::new(linked());
    let mut triage = triage(&oracle);
    assert!(baseline().count() > 100);
    for finding in baseline() {
        assert!(finding.known_cause().is_some(), "{}", finding.id);
        for witness in [&finding.witness, &finding.effect.witness] {
            assert!(ids(&mut triage, &witness.to_case(finding.op)).contains(&finding.id), "{}", finding.id);
        }
        let today = &triage.found()[&finding.id];
        assert_eq!(
            (today.severity, &today.expected, &today.actual),
            (finding.severity, &finding.expected, &finding.actual)
        );
    }
}
