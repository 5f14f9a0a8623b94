//! Whom the oracle asks, and what it keeps of the answers.

use crate::model::{Case, Component, Crash, Op, Outcome, Purpose, Reading, Request};
use crate::oracle::{Oracle, ParserId, Why};
use crate::parsers::{Parser, Standard};
use crate::test_support::subject;
use crate::test_support::{Altered, cases, linked, oracle_for};

#[test]
fn a_batch_gets_the_verdicts_that_its_inputs_get_alone() {
    let oracle = oracle_for(linked("url"));
    for &op in Op::ALL {
        let batch: Vec<Case> = cases(op, 5).take(100).collect();
        let requests: Vec<Request<'_>> = batch.iter().map(|case| case.request(Purpose::Search)).collect();
        let together = oracle.examine_all(&requests).into_iter().map(|examined| examined.observations);
        assert!(together.eq(requests.iter().map(|request| oracle.examine(request).observations)), "{op}");
    }
}

#[test]
fn a_subject_that_is_not_wanted_is_not_asked() {
    for op in [Op::Parse, Op::Roundtrip] {
        let oracle = oracle_for(linked("url"));
        let examination = oracle.examine_with(&Request::new(op, b"ws:a"), |_| false);
        let again = examination.rereadings.iter().map(|again| &again.readings);
        assert!(
            again.chain([&examination.readings]).all(|all| all[subject(&oracle)].outcome == Outcome::Skipped)
        );
    }
}

#[test]
fn the_output_of_an_echoing_parser_is_read_by_others_only_to_be_shown() {
    let oracle = Oracle::new(vec![linked("uriparse"), linked("url")]);
    let is_read_by_url = |op, purpose| {
        let examination = oracle.examine(&Request { purpose, ..Request::new(op, b"x://a:01") });
        let again = examination.rereadings.iter().find(|again| again.writers.contains(&subject(&oracle)));
        again.unwrap().readings[oracle.subjects().last().unwrap()].is_accepted()
    };
    assert!(is_read_by_url(Op::Roundtrip, Purpose::Display));
    assert!(
        !is_read_by_url(Op::Roundtrip, Purpose::Search) && !is_read_by_url(Op::Normalize, Purpose::Display)
    );
}

#[test]
fn a_difference_on_an_output_leads_to_that_output() {
    let examination = Oracle::new(Vec::new()).examine(&Request::new(Op::Roundtrip, b"A:["));
    let [seen] = &examination.observations[..] else { panic!("{:?}", examination.observations) };
    assert_eq!(examination.rereading(seen).unwrap().output, b"a:[");
    assert_eq!(examination.context(seen)[ParserId::STRICT].value(Component::Scheme), Some(&b"a"[..]));
}

#[test]
fn an_abort_is_told_from_a_hang() {
    for (crash, name) in [(Crash::Abort, "abort"), (Crash::Hang, "hang")] {
        let oracle = oracle_for(Box::new(Altered(linked("url"), move |_: &Request<'_>, _| {
            Reading::crashed(crash, "")
        })));
        let seen = oracle.examine(&Request::new(Op::Parse, b"a:")).observations;
        assert!(matches!(seen[0].why, Why::Unexplained(relation) if relation.name() == name));
    }
}

#[test]
fn a_parser_that_has_failed_ends_the_run() {
    struct Gone;
    impl Parser for Gone {
        fn name(&self) -> &str {
            "gone"
        }
        fn version(&self) -> &str {
            "1"
        }
        fn standard(&self) -> Standard {
            Standard::Rfc3986
        }
        fn read(&self, _: &Request<'_>) -> Reading {
            Reading::skipped()
        }
        fn failure(&self) -> Option<String> {
            Some("it has gone".to_owned())
        }
    }
    assert_eq!(Oracle::new(vec![linked("url")]).failure(), None);
    let oracle = Oracle::new(vec![linked("url"), Box::new(Gone)]);
    assert_eq!(oracle.failure().as_deref(), Some("it has gone"));
    assert_eq!(
        Vec::from_iter(oracle.parsers_of(Op::Parse).map(|(_, it)| it.name())),
        ["strict", "whatwg", "url", "gone"]
    );
    assert_eq!(oracle.find("gone"), Some(oracle.subjects().last().unwrap()));
}
