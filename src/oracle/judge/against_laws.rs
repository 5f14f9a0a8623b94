//! Holds a setter to three laws: what is put in comes out, no other component changes, and the result reads back.
//!
//! They are about meanings. Another spelling of the same component breaks none.

use std::cmp::Reverse;

use crate::model::{Component, Outcome, Reading, Request, Setter, Severity};
use crate::operations::{plain_split, set};
use crate::oracle::causes::{Cause, serialization, setter_laws};
use crate::oracle::{Leg, Observation, ParserId, Relation, Why, effect};
use crate::strict::parts::Parts;

/// The first two laws. `expected` is the base with the value in its place, as it is.
pub(in crate::oracle) fn judge_change(
    subject: ParserId,
    request: &Request<'_>,
    [before, expected, after]: [&Reading; 3],
    observations: &mut Vec<Observation>,
) {
    let Some((setter, value)) = Setter::split(request.input) else { return };
    let scheme = after.value(Component::Scheme);
    let is_unchanged = worst_change(before, after).is_none();
    for component in Component::OF_URL.into_iter().filter(|&component| after.exposed.contains(component)) {
        let [wanted, field] = [expected, after].map(|reading| reading.value(component).unwrap_or_default());
        let is_kept = effect::between(component, expected, after) == Severity::Info;
        let comes_out = |value, field| setter_laws::has_come_out(component, scheme, value, field);
        let lost = |value, field| setter_laws::of_lost_value(component, scheme, value, field, is_unchanged);
        let cause = match (setter, component) {
            (Setter::Username | Setter::Password, Component::Userinfo) => {
                let [old, new] = [before, after].map(|reading| set::credentials(reading.value(component)));
                let (own, is_other_kept) = if setter == Setter::Username {
                    (new.0, comes_out(old.1, new.1))
                } else {
                    (new.1, comes_out(old.0, new.0))
                };
                if is_other_kept && comes_out(value, own) {
                    continue;
                }
                lost(value, own).filter(|_| is_other_kept)
            }
            _ if is_kept => continue,
            // A parser has its own idea of whether a host has a port, and a query its `?`.
            _ if setter.component() == Some(component) && comes_out(value, field) => continue,
            (Setter::Host, Component::Port)
                if before.value(component) == after.value(component) && !value.ends_with(wanted) =>
            {
                continue;
            }
            (Setter::Host, Component::Port) | (Setter::Href, _) if comes_out(wanted, field) => continue,
            _ if setter.component() == Some(component) && comes_out(wanted, field) => continue,
            _ if setter.component() == Some(component) => lost(wanted, field),
            // The default port of the old scheme may have been filled in.
            _ if before.value(component) == after.value(component) && setter != Setter::Host => continue,
            _ => setter.component().and_then(|set| setter_laws::of_other_change(set, component, after)),
        };
        let severity = effect::between(component, expected, after).max(Severity::Low);
        let why = why(cause, component, expected, after);
        Observation { leg: Leg::Subject(subject), component, why, severity, rereading: None }
            .add_to(observations);
    }
}

/// The third law: the component in which the output reads back worst, why, and how much it matters.
pub(in crate::oracle) fn misread(
    setter: Setter,
    object: &Reading,
    again: &Reading,
) -> Option<(Component, Why, Severity)> {
    let output = object.value(Component::Serialized)?;
    let written = plain_split::reference(output);
    let miswritten = worst_change(object, &written);
    let (severity, component) = match again.outcome {
        Outcome::Skipped => return None,
        Outcome::Accepted => worst_change(object, again)?,
        // Another parser may well take it, and go by what is written.
        Outcome::Rejected => miswritten.unwrap_or((Severity::Low, setter.component()?)),
        Outcome::Crashed | Outcome::Hung => (Severity::High, Component::Crash),
    };
    let cause = match (miswritten, again.outcome) {
        _ if again.crash.is_some() => None,
        (None, Outcome::Accepted) => Some(&setter_laws::VALUE_NOT_NORMALIZED),
        (None, _) => Some(&setter_laws::VALUE_NOT_CHECKED),
        (Some(_), _) => serialization::cause_of_output(object, output)
            .or_else(|| serialization::cause_of_joining(object, output, component)),
    };
    Some((component, why(cause, component, object, again), severity))
}

/// The URL Standard prescribes how the components are written. Why they are written otherwise, if they are.
pub(in crate::oracle) fn miswritten(object: &Reading) -> Option<Why> {
    let (parts, output) = (object.parts(), object.value(Component::Serialized)?);
    if parts.recompose() == output {
        return None;
    }
    let is_guard_left = Parts { path: &[b"/.", parts.path].concat(), ..parts }.recompose() == output;
    Some(if is_guard_left {
        Why::Cause(&setter_laws::DOT_GUARD_LEFT)
    } else {
        Why::Unexplained(Relation::Other)
    })
}

/// Where a path has been written as if it were an authority, an object that looks at its own text reports an empty host.
pub(in crate::oracle) fn without_false_host(object: &Reading) -> Option<Reading> {
    if object.value(Component::Host) != Some(b"") {
        return None;
    }
    let without = object.clone().with(Component::Host, None::<&str>);
    serialization::cause_of_output(&without, object.value(Component::Serialized)?).map(|_| without)
}

/// The component whose meaning differs most, and of equals the host.
pub(in crate::oracle) fn worst_change(a: &Reading, b: &Reading) -> Option<(Severity, Component)> {
    let rated = a.differences(b).iter().map(|component| (effect::between(component, a, b), component));
    let changes = rated.filter(|&(severity, _)| severity > Severity::Info);
    changes.min_by_key(|&(severity, component)| (Reverse(severity), component != Component::Host))
}

fn why(cause: Option<&'static Cause>, component: Component, expected: &Reading, actual: &Reading) -> Why {
    let relation = || match actual.outcome {
        Outcome::Rejected => Relation::Rejects,
        _ => Relation::between(component, expected, actual),
    };
    cause.map_or_else(|| Why::Unexplained(relation()), Why::Cause)
}
