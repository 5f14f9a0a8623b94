//! An outer leg: a subject against its own reference.

use std::borrow::Cow;

use super::profile::Profile;
use super::remainder::Remainder;
use super::{Leg, Observation, Readings, Relation, Why};
use crate::causes::deviations::{ACCEPTS_INVALID, Mask};
use crate::causes::{Cause, Change};
use crate::effect;
use crate::model::{Component, ComponentSet, Outcome, Reading, Request, Severity};

pub(super) fn judge(
    index: usize,
    request: &Request<'_>,
    readings: Readings<'_>,
    observations: &mut Vec<Observation>,
) {
    let [reference, actual] = readings.oracle.ends(Leg::Subject(index)).map(|end| &readings.all[end]);
    if actual.outcome == Outcome::Skipped || reference.outcome == Outcome::Skipped && actual.crash.is_none() {
        return;
    }
    let differing = mismatch(reference, actual);
    if differing.is_empty() {
        return;
    }
    let profile = readings.oracle.profile(index);
    let judged = Judged { profile, request, actual };
    let (model, fired) = profile.closest(request, actual);
    let mut observe = |component, why, severity: Severity| {
        let severity = severity.min(severity_of(component, reference, actual, readings));
        Observation { leg: Leg::Subject(index), component, why, severity, rereading: None }
            .add_to(observations);
    };
    // What the known causes leave is measured from the model, so that none of them can hide it.
    let (left, mut unexplained) = (mismatch(&model, actual), ComponentSet::default());
    for component in left.iter() {
        let severity = severity_of(component, &model, actual, readings);
        match judged.remainder(&model, component) {
            Remainder::PassedOn => observe(component, Why::Cause(&ACCEPTS_INVALID), severity),
            Remainder::Respelled(changes) => {
                // To accept what is invalid is more than a spelling.
                let least = if model.invalid.contains(component) { Severity::Low } else { Severity::Info };
                for change in changes {
                    observe(component, Why::Cause(change.cause), change.severity.max(least).min(severity));
                }
            }
            Remainder::Unexplained => {
                unexplained.insert(component);
                observe(component, Why::Unexplained(Relation::between(component, &model, actual)), severity);
            }
        }
    }
    let changes = attribute(judged, reference, fired, differing.without(unexplained), left, readings);
    // A model that fits for no reason it can name explains nothing.
    for component in
        differing.without(left).without(changes.iter().map(|change| change.component).collect()).iter()
    {
        observe(component, Why::Unexplained(Relation::between(component, reference, actual)), Severity::High);
    }
    for (place, change) in changes.iter().enumerate() {
        // If nobody reads an invalid input as its plain split, how far a parser is from that is one story.
        let is_told = changes[..place].iter().any(|earlier| earlier.cause == change.cause);
        let is_moved = !reference.is_accepted()
            && [Component::Scheme, change.component]
                .iter()
                .any(|&part| reference.value(part) != model.value(part));
        if !(is_told && is_moved) || change.severity > Severity::Low {
            observe(change.component, Why::Cause(change.cause), change.severity);
        }
    }
}

/// The components in which a parser's reading is not the expected one. Accepting invalid input
/// counts in each component that is invalid; what `strict` refuses as its policy has none.
pub(super) fn mismatch(expected: &Reading, actual: &Reading) -> ComponentSet {
    match (expected.outcome, actual.outcome) {
        (_, Outcome::Crashed | Outcome::Hung) if expected.crash == actual.crash => ComponentSet::default(),
        (Outcome::Crashed, _) | (_, Outcome::Crashed | Outcome::Hung) => ComponentSet::of(Component::Crash),
        (Outcome::Accepted, Outcome::Accepted) => expected.differences(actual),
        (Outcome::Rejected, Outcome::Accepted) if !expected.exposed.is_empty() => {
            expected.invalid.or(expected.differences(actual))
        }
        (Outcome::Rejected, Outcome::Rejected) => ComponentSet::default(),
        _ => ComponentSet::of(Component::Acceptance),
    }
}

pub(super) fn severity_of(
    component: Component,
    expected: &Reading,
    actual: &Reading,
    readings: Readings<'_>,
) -> Severity {
    let severity = match component {
        Component::Crash => return Severity::High,
        _ if !actual.exposed.contains(component) => return Severity::Low,
        _ if expected.invalid.contains(component) => {
            effect::between(component, expected, actual).max(Severity::Low)
        }
        _ => effect::between(component, expected, actual),
    };
    // It takes two readers to be led apart.
    let is_read = expected.is_accepted()
        || expected.present.contains(component) && readings.is_read(component, expected);
    if is_read { severity } else { severity.min(Severity::Low) }
}

/// Where the reference rejects, it has no fields to compare. A model that accepts still tells which
/// deviation has shaped one.
pub(super) fn behind_acceptance(
    profile: &Profile,
    request: &Request<'_>,
    actual: &Reading,
    component: Component,
) -> Option<&'static Cause> {
    let (model, fired) = profile.closest(request, actual);
    let shapes_it = |&(bit, _): &(Mask, _)| {
        let (without, _) = profile.predict(request, fired & !bit);
        without.is_accepted() && without.differences(actual).contains(component)
    };
    let found = mismatch(&model, actual).is_empty().then(|| profile.members(fired).find(shapes_it))?;
    found.map(|(_, cause)| cause)
}

/// One reading of one subject.
#[derive(Clone, Copy)]
struct Judged<'a> {
    profile: &'a Profile,
    request: &'a Request<'a>,
    actual: &'a Reading,
}

impl Judged<'_> {
    fn remainder(&self, model: &Reading, component: Component) -> Remainder {
        Remainder::of(self.profile, self.request.op, component, model, self.actual)
    }
}

/// Says which of the fired causes each explained component is due to.
/// In those that the model has `left` to others, a cause counts if they could not do without it.
fn attribute(
    judged @ Judged { profile, request, actual }: Judged<'_>,
    reference: &Reading,
    fired: Mask,
    explained: ComponentSet,
    left: ComponentSet,
    readings: Readings<'_>,
) -> Vec<Change> {
    let predict = |on: Mask| {
        if on == 0 { Cow::Borrowed(reference) } else { Cow::Owned(profile.predict(request, on).0) }
    };
    let without_each: Vec<_> =
        profile.members(fired).map(|(bit, cause)| (bit, cause, predict(fired & !bit))).collect();
    let mut changes = Vec::new();
    for component in explained.iter() {
        let is_wrong = |prediction: &Reading| {
            mismatch(prediction, actual).contains(component)
                && (!left.contains(component)
                    || matches!(judged.remainder(prediction, component), Remainder::Unexplained))
        };
        let change = |cause, without: &Reading| Change {
            cause,
            component,
            severity: severity_of(component, without, actual, readings),
        };
        let needed: Vec<_> = without_each.iter().filter(|(_, _, without)| is_wrong(without)).collect();
        // A cause that only opens the way for a later one is not blamed for what that one does.
        for (place, (bit, cause, without)) in needed.iter().enumerate() {
            let acts_alone = || {
                let alone = predict(*bit);
                let changed = mismatch(reference, &alone).or(reference.differences(&alone));
                without.invalid.contains(component) || changed.contains(component)
            };
            if place + 1 == needed.len() || acts_alone() {
                changes.push(change(cause, without));
            }
        }
        // Where either of two causes would do, neither is needed. Take them away in turn.
        let mut on = fired;
        let mut in_turn = profile.members(fired).rev().filter(|_| needed.is_empty()).map(|(bit, cause)| {
            on &= !bit;
            (cause, predict(on))
        });
        changes.extend(
            in_turn.find(|(_, without)| is_wrong(without)).map(|(cause, without)| change(cause, &without)),
        );
    }
    changes
}
