//! Works out the findings that each input shows, and collects them.

use std::collections::BTreeMap;

use super::effect_text;
use super::finding::{Effect, Finding, Side, Verdict, Witness};
use super::finding_id::{Identified, Namer};
use super::inherited_faults::faults_in_parsing;
use super::readable_witness::readable;
use super::recheck::Recheck;
use super::root_fault::Shown;
use super::variant;
use crate::model::{Case, Component, Purpose, Severity};
use crate::oracle::{Examination, Leg, Observation, Oracle};

const MOST_ROUNDS: usize = 3;

pub(crate) struct Triage<'a> {
    namer: Namer<'a>,
    /// Findings from earlier runs. Their witnesses are kept where they still hold, so that the same
    /// finding is the same bytes everywhere.
    earlier: BTreeMap<String, Finding>,
    pub(super) found: BTreeMap<String, Finding>,
}

/// A finding as one input shows it.
pub(crate) struct Sighting {
    pub id: String,
    pub observation: Observation,
}

impl<'a> Triage<'a> {
    pub(crate) fn new(oracle: &'a Oracle, earlier: BTreeMap<String, Finding>) -> Self {
        Self { namer: Namer::new(Recheck::new(oracle)), earlier, found: BTreeMap::new() }
    }

    /// For inputs that may hold secrets: none becomes a witness as it is.
    pub(super) fn discreet(mut self) -> Self {
        self.namer.recheck.is_discreet = true;
        self
    }

    /// From now on, it spends no more than this on making hangs minimal.
    pub(crate) fn limit_time_for_hangs(&self, time: std::time::Duration) {
        self.namer.recheck.time_for_hangs.set(time);
    }

    pub(super) fn oracle(&self) -> &'a Oracle {
        self.namer.recheck.oracle
    }

    pub(super) fn shows(&self, case: &Case, observation: &Observation) -> bool {
        self.namer.recheck.shows(case, observation)
    }

    /// All that the inputs so far have shown, by id.
    pub(crate) fn found(&self) -> &BTreeMap<String, Finding> {
        &self.found
    }

    /// Takes in what another triage with the same parsers has found.
    pub(crate) fn absorb(&mut self, found: BTreeMap<String, Finding>) {
        for (id, finding) in found {
            if self.found.get(&id).is_none_or(|known| known.severity < finding.severity) {
                self.found.insert(id, finding);
            }
        }
    }

    /// What a later triage should start from.
    pub(crate) fn into_earlier(mut self) -> BTreeMap<String, Finding> {
        self.earlier.extend(self.found);
        self.earlier
    }

    /// Examines a case, and works out each finding that it shows.
    pub(crate) fn add(&mut self, case: &Case) -> (Examination, Vec<Sighting>) {
        let examination = self.oracle().examine(&case.request(Purpose::Display));
        let mut sightings: Vec<Sighting> = Vec::new();
        for observation in &examination.observations {
            for id in self.take(case, observation) {
                // One fault can show in several components. The worst tells it best, and then the finding's own.
                let component = self.found.get(&id).map(|finding| finding.component);
                let merit = |seen: &Observation| (seen.severity, component == Some(seen.component));
                match sightings.iter_mut().find(|sighting| sighting.id == id) {
                    None => sightings.push(Sighting { id, observation: *observation }),
                    Some(known) if merit(observation) > merit(&known.observation) => {
                        known.observation = *observation;
                    }
                    Some(_) => {}
                }
            }
        }
        (examination, sightings)
    }

    /// Does what a later `replay` would, so that it finds nothing to change. A witness can show what the input that it
    /// came from did not: another finding, a worse effect, or that the fault belongs under another id.
    pub(crate) fn settle(&mut self) {
        let mut settled = self.earlier.clone();
        for _ in 0..MOST_ROUNDS {
            let is_fresh = |finding: &&Finding| {
                settled.get(&finding.id) != Some(finding) && !finding.needs_debug_assertions()
            };
            for finding in self.found.values().filter(is_fresh).cloned().collect::<Vec<_>>() {
                let witnesses = [&finding.witness, &finding.effect.witness].map(|it| it.to_case(finding.op));
                let shown: Vec<Sighting> = witnesses.iter().flat_map(|case| self.add(case).1).collect();
                let is_told_otherwise = |seen: &Sighting| {
                    self.found.get(&seen.id).is_some_and(|other| {
                        other.at_fault == finding.at_fault && other.severity >= finding.severity
                    })
                };
                if shown.iter().all(|seen| seen.id != finding.id) && shown.iter().any(is_told_otherwise) {
                    self.found.remove(&finding.id);
                }
                settled.insert(finding.id.clone(), finding);
            }
        }
    }

    /// Works out the findings behind one observation, and gives their ids.
    pub(crate) fn take(&mut self, case: &Case, observation: &Observation) -> Vec<String> {
        let mut ids = Vec::new();
        // What a parser does not say twice is no finding. Its worker counts how often that happens.
        if observation.cause().is_none() && !self.shows(case, observation) {
            return ids;
        }
        for Identified { id, source, root } in self.namer.identify(case, observation) {
            let inherited = match &root {
                Some(root) if root.case.op != source.op => vec![(root.case.clone(), root.observation)],
                Some(root) => faults_in_parsing(self.oracle(), &root.case, &root.observation),
                None => faults_in_parsing(self.oracle(), &source, observation),
            };
            if !inherited.is_empty() {
                ids.extend(inherited.iter().flat_map(|(text, fault)| self.take(text, fault)));
                continue;
            }
            if self.found.get(&id).is_none_or(|known| known.severity < observation.severity) {
                let variant_of = root.as_ref().and_then(|root| self.fault_behind(&id, root));
                let finding = Finding { variant_of, ..self.work_out(&id, observation, &source, root) };
                // A worker that broke the protocol on the way may have said anything.
                if observation.leg.at_fault().is_some_and(|id| self.oracle().parser(id).failure().is_some()) {
                    continue;
                }
                self.found.insert(id.clone(), finding);
            }
            ids.push(id);
        }
        ids
    }

    /// The fault that this finding is a [variant] of. That one is collected too.
    fn fault_behind(&mut self, id: &str, root: &Shown) -> Option<String> {
        let Shown { observation, case } = variant::plainer(self.oracle(), root)?;
        let plainer = self.take(&case, &observation).into_iter().find(|plainer| plainer != id)?;
        Some(self.found.get(&plainer)?.fault())
    }

    fn work_out(&self, id: &str, seen: &Observation, source: &Case, root: Option<Shown>) -> Finding {
        let op = source.op;
        // The witness is that of the root, and the effect that of what was seen.
        let observation = &root.as_ref().map_or(*seen, |root| root.observation);
        let earlier = self.found.get(id).or(self.earlier.get(id));
        let earlier_witness = earlier.map(|finding| finding.witness.to_case(op));
        let witness = earlier_witness
            .filter(|case| self.shows(case, observation))
            .or(root.map(|root| root.case))
            .unwrap_or_else(|| self.namer.recheck.minimal(source, observation));
        let earlier_effect =
            earlier.and_then(|finding| self.effect(&finding.effect.witness.to_case(op), seen));
        let (severity, effect) = earlier_effect
            .filter(|(severity, _)| *severity >= seen.severity)
            .or_else(|| self.effect(&readable(&self.namer, id, seen, source, &witness), seen))
            .unwrap_or_else(|| {
                let shown = if self.namer.recheck.is_discreet { &witness } else { source };
                let effect =
                    Effect { witness: Witness::of(shown), text: "seen once, and not again".to_owned() };
                (seen.severity, effect)
            });
        let ends = observation.leg.ends();
        let readings = self.namer.recheck.sides(&witness, observation);
        let [expected, actual] = [0, 1]
            .map(|side| Side::of(self.oracle().name(ends[side]), &readings[side], observation.component));
        let verdict = match (observation.leg, observation.component) {
            (Leg::Standards(_), _) => Verdict::StandardsDiffer,
            (_, Component::Crash) => Verdict::Crash,
            _ => Verdict::Deviates,
        };
        Finding {
            id: id.to_owned(),
            op,
            component: observation.component,
            verdict,
            at_fault: (verdict != Verdict::StandardsDiffer).then(|| actual.parser.clone()),
            cause: observation.cause().map(|cause| cause.name.to_owned()),
            severity,
            witness: Witness::of(&witness),
            expected,
            actual,
            effect,
            growth: None,
            variant_of: None,
            with_debug_assertions: None,
            audit: None,
        }
    }

    /// What this difference does on a case, if the case shows it.
    fn effect(&self, case: &Case, observation: &Observation) -> Option<(Severity, Effect)> {
        let examination = self.oracle().examine(&case.request(Purpose::Display));
        let seen = examination.find(observation)?;
        let text = effect_text::tell(self.oracle(), case.op, seen, &examination);
        Some((seen.severity, Effect { witness: Witness::of(case), text }))
    }
}
