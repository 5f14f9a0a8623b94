//! Panics that a fuzz target saw, and that need its debug assertions.

use super::identity::panic_key;
use super::{Effect, Finding, Side, Triage, Verdict, Witness, story};
use crate::model::{Case, Component, Crash, Reading, Severity};
use crate::oracle::Leg;

impl Triage<'_> {
    /// Ids do not depend on the build: where this build reads the minimal witness wrongly instead of
    /// panicking, that finding is the fault, and the panic is marked on it.
    pub(crate) fn add_debug_panic(&mut self, parser: &str, message: &str, minimal: &Case) {
        let (examination, sightings) = self.add(minimal);
        let Some(index) =
            self.oracle.index_of(parser).filter(|&index| examination.readings[index].crash.is_none())
        else {
            return;
        };
        let effect =
            Effect { witness: Witness::of(minimal), text: story::crash_story(parser, Crash::Panic, message) };
        let wrong_readings =
            sightings.iter().filter(|sighting| sighting.observation.leg == Leg::Subject(index));
        let wrong_ids: Vec<&String> = wrong_readings.map(|sighting| &sighting.id).collect();
        if let [id] = wrong_ids[..]
            && let Some(finding) = self.found.get_mut(id)
        {
            finding.with_debug_assertions.get_or_insert(effect);
            return;
        }
        let panic = Reading::crashed(Crash::Panic, message);
        let id = format!("{}.crash.{parser}.{}", minimal.op, panic_key(&panic));
        let reference = self.oracle.ends(Leg::Subject(index))[0];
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
                self.oracle.parser(reference).name(),
                &examination.readings[reference],
                Component::Crash,
            ),
            actual: Side::of(parser, &panic, Component::Crash),
            effect: effect.clone(),
            with_debug_assertions: Some(effect),
            audit: None,
        };
        self.found.entry(id).or_insert(finding);
    }
}
