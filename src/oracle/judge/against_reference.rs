//! Judges a subject against the reference for its own standard. Any difference is the subject's fault.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};

use super::context::Context;
use crate::model::{Component, ComponentSet, Outcome, Reading, Request, Severity};
use crate::oracle::causes::deviations::{Mask, broken_rules};
use crate::oracle::causes::{Cause, Change, Stance};
use crate::oracle::mismatch;
use crate::oracle::profile::{Fit, Profile, Remainder};
use crate::oracle::{Leg, Observation, ParserId, Relation, Why, effect};
use crate::strict::split;

pub(in crate::oracle) fn judge(
    subject: ParserId,
    request: &Request<'_>,
    context: Context<'_>,
    observations: &mut Vec<Observation>,
) {
    let (reference, actual) = (&context.readings[subject.reference()], &context.readings[subject]);
    if actual.outcome == Outcome::Skipped || reference.outcome == Outcome::Skipped && actual.crash.is_none() {
        return;
    }
    let differing = mismatch(reference, actual);
    if differing.is_empty() {
        return;
    }
    let mut add = |component, why, severity| {
        Observation { leg: Leg::Subject(subject), component, why, severity, rereading: None }
            .add_to(observations);
    };
    if actual.is_accepted() && broken_rules::has_relative_base(subject.standard, request) {
        return add(Component::Scheme, Why::Cause(&broken_rules::RELATIVE_BASE_ACCEPTED), Severity::Low);
    }
    let profile = context.profile(subject);
    let judged = Judged { profile, request, actual };
    let (model, fit) = profile.closest(request, actual);
    let mut observe = |component, why, severity: Severity| {
        // Causes that undo each other do no more harm than is left in the end.
        let severity = severity.min(context.distance(component, reference, actual));
        let is_leak = component == Component::Userinfo
            && severity > Severity::Info
            && leaks_credentials(request, actual);
        add(component, why, if is_leak { Severity::High } else { severity });
    };
    // What the known causes leave is measured from the model, so that none of them can hide it.
    let (left, mut unexplained) = (mismatch(&model, actual), ComponentSet::default());
    for component in left.iter() {
        let severity = context.severity(component, &model, actual, reference);
        let broken_rule = broken_rules::in_component(component, &model);
        match judged.remainder(&model, component) {
            Remainder::PassedOn => {
                observe(
                    component,
                    Why::Cause(broken_rule.unwrap_or(&broken_rules::ACCEPTS_INVALID)),
                    severity,
                );
            }
            Remainder::Respelled(changes) => {
                // To accept what is invalid is more than a spelling.
                let least = if model.invalid.contains(component) { Severity::Low } else { Severity::Info };
                for change in changes {
                    observe(component, Why::Cause(change.cause), change.severity.max(least).min(severity));
                }
                if let Some(rule) = broken_rule
                    && least == Severity::Low
                    && broken_rules::is_still_broken(rule, component, actual)
                {
                    observe(component, Why::Cause(rule), Severity::Low);
                }
            }
            Remainder::Unexplained => {
                unexplained.insert(component);
                observe(component, Why::Unexplained(Relation::between(component, &model, actual)), severity);
            }
        }
    }
    let changes = attribute(judged, [reference, &model], fit, differing.without(unexplained), left, context);
    // A model that fits for no reason it can name explains nothing.
    for component in
        differing.without(left).without(changes.iter().map(|change| change.component).collect()).iter()
    {
        let severity = context.severity(component, reference, actual, reference);
        observe(component, Why::Unexplained(Relation::between(component, reference, actual)), severity);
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

/// Whether the result has the base's credentials with another host: `//b.example` on `http://u:p@a.example/`.
fn leaks_credentials(request: &Request<'_>, actual: &Reading) -> bool {
    let base = split::reference(request.base);
    let host = actual.value(Component::Host).unwrap_or_default();
    let is_same =
        |component, own, value| effect::of_values(component, base.scheme, own, value) == Severity::Info;
    // A reference with credentials of its own may just have the same ones.
    split::reference(request.input).userinfo.is_none_or(<[u8]>::is_empty)
        && base.userinfo.is_some_and(|userinfo| !userinfo.is_empty())
        && is_same(Component::Userinfo, base.userinfo, actual.value(Component::Userinfo))
        && !host.is_empty()
        && !is_same(Component::Host, base.host, Some(host))
}

/// Where the reference rejects, it has no fields to compare. A model that accepts still tells which
/// deviation has shaped one.
pub(super) fn behind_acceptance(
    profile: &Profile,
    request: &Request<'_>,
    actual: &Reading,
    component: Component,
) -> Option<&'static Cause> {
    let (model, fit) = profile.closest(request, actual);
    let shapes_it = |&(bit, _): &(Mask, _)| {
        let without = profile.without(request, fit, bit);
        without.is_accepted() && without.differences(actual).contains(component)
    };
    if !mismatch(&model, actual).is_empty() {
        return None;
    }
    profile.members(fit.fired).find(shapes_it).map(|(_, cause)| cause)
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
        self.profile.remainder(self.request.op, component, model, self.actual)
    }
}

/// A cause that has changed the model's reading.
struct Fired<'a> {
    bit: Mask,
    cause: &'static Cause,
    /// The reading with all the others.
    without: Cow<'a, Reading>,
    alone: OnceCell<Reading>,
}

impl Fired<'_> {
    /// The reading with none of the others.
    fn alone(&self, judged: Judged<'_>) -> &Reading {
        self.alone.get_or_init(|| judged.profile.predict(judged.request, self.bit).0)
    }

    /// A scheme in lowercase may open the way for what happens to the path, but is no reason for it.
    fn only_respells_another(&self, judged: Judged<'_>, component: Component, plain: &Reading) -> bool {
        let alone = self.alone(judged);
        let respelt = plain.differences(alone);
        let is_harmless =
            |other| other != component && effect::between(other, plain, alone) == Severity::Info;
        !respelt.is_empty() && respelt.iter().all(is_harmless)
    }
}

/// Says which of the fired causes each explained component is due to.
/// In those that the model has `left` to others, a cause counts if they could not do without it.
fn attribute(
    judged @ Judged { profile, request, actual }: Judged<'_>,
    [reference, model]: [&Reading; 2],
    fit: Fit,
    explained: ComponentSet,
    left: ComponentSet,
    context: Context<'_>,
) -> Vec<Change> {
    let predict = |on: Mask| {
        if on == 0 { Cow::Borrowed(reference) } else { Cow::Owned(profile.without(request, fit, !on)) }
    };
    let fired: Vec<_> = profile
        .members(fit.fired)
        .map(|(bit, cause)| Fired { bit, cause, without: predict(fit.fired & !bit), alone: OnceCell::new() })
        .collect();
    let plain = LazyCell::new(|| profile.predict(request, 0).0);
    let mut changes = Vec::new();
    // A field that is passed on as it is written needs no other cause, whatever the model did to it on the way.
    let as_written = actual.exposed.and(reference.exposed).without(reference.differences(actual));
    for component in explained.without(left.and(as_written)).iter() {
        let is_wrong = |prediction: &Reading| {
            mismatch(prediction, actual).contains(component)
                && (!left.contains(component)
                    || matches!(judged.remainder(prediction, component), Remainder::Unexplained))
        };
        let change = |cause, without: &Reading| Change {
            cause,
            component,
            severity: context.severity(component, without, actual, reference),
        };
        let mut needed: Vec<_> = fired.iter().filter(|it| is_wrong(&it.without)).collect();
        // If all that is wrong is that an invalid field passes, what lets it pass is the whole cause.
        let would_refuse = |it: &&Fired<'_>| it.without.invalid.contains(component);
        if as_written.contains(component) && needed.iter().any(would_refuse) {
            needed.retain(would_refuse);
        }
        if needed.len() > 1 {
            let (bystanders, others): (Vec<_>, Vec<_>) = needed.into_iter().partition(|it| {
                it.cause.stance == Stance::Permitted && it.only_respells_another(judged, component, &plain)
            });
            needed = if others.is_empty() { bystanders } else { others };
        }
        // A cause that only opens the way for a later one is not blamed for what that one does.
        for (place, it) in needed.iter().enumerate() {
            let acts_alone = || {
                let alone = it.alone(judged);
                let changed = mismatch(reference, alone).or(reference.differences(alone));
                would_refuse(it) && model.value(component).is_some() || changed.contains(component)
            };
            if place + 1 == needed.len() || acts_alone() {
                changes.push(change(it.cause, &it.without));
            }
        }
        if !needed.is_empty() || !is_wrong(reference) {
            continue;
        }
        // Where either of two causes would do, neither is needed. Name one that does it alone, or take them away in turn.
        // A refusal gets no field wrong, and accounts for none.
        let is_enough = |alone: &Reading| {
            !is_wrong(alone)
                && (alone.is_accepted() || !actual.is_accepted() || alone.exposed.contains(component))
        };
        if let Some(enough) = fired.iter().find(|it| is_enough(it.alone(judged))) {
            changes.push(change(enough.cause, reference));
        } else {
            let mut on = fit.fired;
            let mut in_turn: Vec<_> = profile.members(fit.fired).rev().collect();
            // The last to go takes the blame for what they only do together.
            in_turn.sort_by_key(|(_, cause)| cause.stance != Stance::Permitted);
            for (bit, cause) in in_turn {
                on &= !bit;
                let without = predict(on);
                if is_wrong(&without) {
                    changes.push(change(cause, &without));
                    break;
                }
            }
        }
    }
    changes
}
