//! Panics that a fuzz target saw, and that need its debug assertions.

use super::collector::Triage;
use super::effect_text;
use super::finding::{Effect, Finding, Side, Verdict, Witness};
use super::finding_id::panic_key;
use crate::model::{Case, Component, Crash, Reading, Severity};
use crate::oracle::Leg;

/// Ids do not depend on the build: where this build reads the minimal witness wrongly instead of
/// panicking, that finding is the fault, and the panic is marked on it.
pub(crate) fn add_debug_panic(triage: &mut Triage<'_>, parser: &str, message: &str, minimal: &Case) {
    let (examination, sightings) = triage.add(minimal);
    let Some(subject) = triage.oracle().find(parser).filter(|&id| examination.readings[id].crash.is_none())
    else {
        return;
    };
    let effect =
        Effect { witness: Witness::of(minimal), text: effect_text::of_crash(parser, Crash::Panic, message) };
    let wrong_readings =
        sightings.iter().filter(|sighting| sighting.observation.leg == Leg::Subject(subject));
    let wrong_ids: Vec<&String> = wrong_readings.map(|sighting| &sighting.id).collect();
    if let [id] = wrong_ids[..]
        && let Some(finding) = triage.found.get_mut(id)
    {
        finding.with_debug_assertions.get_or_insert(effect);
        return;
    }
    let panic = Reading::crashed(Crash::Panic, message);
    let id = format!("{}.crash.{parser}.{}", minimal.op, panic_key(&panic));
    let reference = subject.reference();
    let finding = Finding {
        id: id.clone(),
        op: minimal.op,
        component: Component::Crash,
        verdict: Verdict::Crash,
        at_fault: Some(parser.to_owned()),
        cause: None,
        severity: Severity::High,
        witness: Witness::of(minimal),
        expected: Side::of(
            triage.oracle().name(reference),
            &examination.readings[reference],
            Component::Crash,
        ),
        actual: Side::of(parser, &panic, Component::Crash),
        effect: effect.clone(),
        growth: None,
        variant_of: None,
        with_debug_assertions: Some(effect),
        audit: None,
    };
    triage.found.entry(id).or_insert(finding);
}
