//! A cause is named only if the effect goes when the cause is taken away. Every committed finding is held to that.

use crate::catalog;
use crate::model::{Case, Component, Purpose};
use crate::oracle::{Leg, Oracle};
use crate::parsers::linked;
use crate::test_support::bundled_parsers;
use crate::test_support::{baseline, worker};
use crate::triage::Finding;
use crate::triage::stored_findings::{Successor, observation_of, successor};

#[test]
fn no_finding_of_a_linked_crate_blames_a_bystander() {
    check(&Oracle::new(linked()), baseline(), 200, "");
}

#[test]
#[ignore = "needs every bundled worker"]
fn no_finding_of_a_worker_blames_a_bystander() {
    let workers = bundled_parsers().map(|bundled| worker(bundled.name));
    let oracle = Oracle::new(linked().into_iter().chain(workers).collect());
    let findings = catalog::under_tested_runtimes()
        .map(|record| &record.finding)
        .filter(|it| !it.needs_debug_assertions());
    check(&oracle, findings, 1000, include_str!("../../../tests/verdicts/possible_bystanders.txt"));
}

/// `known` lists the findings that still fail. It must be exact, so it cannot grow unseen.
fn check<'a>(oracle: &Oracle, findings: impl Iterator<Item = &'a Finding>, least: usize, known: &str) {
    for id in oracle.subjects() {
        assert!(oracle.known_deviations(id).len() < 100, "{} nears the bits of a mask", oracle.name(id));
    }
    let blaming: Vec<_> = findings.filter(|it| it.at_fault.is_some() && it.cause.is_some()).collect();
    let told =
        |finding: &&Finding| Some(format!("{}: {}", finding.id, stays_without_its_cause(oracle, finding)?));
    let bystanders: Vec<String> = blaming.iter().filter_map(told).collect();
    assert!(blaming.len() > least);
    assert!(bystanders.iter().eq(known.lines()), "today:\n{}", bystanders.join("\n"));
}

/// A cause that is a switch of the parser's model is switched off. Any other is taken out of the input, by making one
/// byte a plain letter.
fn stays_without_its_cause(oracle: &Oracle, finding: &Finding) -> Option<String> {
    let case = finding.witness.to_case(finding.op);
    let request = case.request(Purpose::Search);
    let examination = oracle.examine(&request);
    let Some(seen) = observation_of(oracle, finding, &examination) else {
        // An id that has been replaced is kept for its acceptance, and is never reported.
        return (!matches!(successor(oracle, finding), Successor::Renamed(_)))
            .then(|| "it is not shown".into());
    };
    let (component, [expected, actual]) = (seen.component, examination.sides(seen));
    let profile = oracle.participants[seen.leg.judged().place()].profile();
    if matches!(seen.leg, Leg::Subject(_)) && seen.rereading.is_none() {
        let (model, fit) = profile.closest(&request, actual);
        if let Some((bit, _)) = profile.members(fit.fired).find(|&(_, cause)| Some(cause) == seen.cause()) {
            let without = profile.without(&request, fit, bit);
            let is_alike = without.outcome == model.outcome
                && without.invalid.contains(component) == model.invalid.contains(component)
                && without.value(component) == model.value(component);
            return is_alike.then(|| "its model does the same without it".into());
        }
    }
    // A rejection or a crash has no value by which to know it again, and of two causes in one field each has its share.
    let causes = examination.observations.iter().filter(|it| (it.leg, it.component) == (seen.leg, component));
    if !Component::FIELDS.contains(&component) || causes.count() > 1 {
        return None;
    }
    // Without a delimiter it would be another URL.
    (0..case.input.len()).filter(|&place| !b":/?#@".contains(&case.input[place])).find_map(|place| {
        let mut plain: Case = case.clone();
        plain.input[place] = b'a';
        let other = oracle.examine_with(&plain.request(Purpose::Search), |id| id == seen.leg.judged());
        let is_gone = other.observations.iter().all(|it| it.cause() != seen.cause());
        let stays = other.observations.iter().any(|it| {
            let [other_expected, other_actual] = other.sides(it);
            (it.leg, it.component) == (seen.leg, component)
                && [other_expected.outcome, other_actual.outcome] == [expected.outcome, actual.outcome]
                && other_actual.value(component) == actual.value(component)
        });
        (is_gone && stays).then(|| format!("{} fails alike", plain.input.escape_ascii()))
    })
}
