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
    let field = |reading: &Reading, component| reading.value(component).unwrap_or_default().to_vec();
    // An API may have no port in its host, and no `?` before its query.
    let is_taken_whole = setter.component().is_some_and(|own| {
        own != Component::Userinfo && setter_laws::has_come_out(own, scheme, value, &field(after, own))
    });
    let output = after.value(Component::Serialized).unwrap_or_default();
    let written = plain_split::reference(output);
    for component in Component::OF_URL.into_iter().filter(|&component| after.exposed.contains(component)) {
        let (wanted, given) = (field(expected, component), field(after, component));
        let comes_out =
            |value: &[u8], given: &[u8]| setter_laws::has_come_out(component, scheme, value, given);
        let lost = |value: &[u8], given: &[u8]| {
            setter_laws::of_lost_value(component, scheme, value, given, is_unchanged)
        };
        let is_own = setter.component().is_none_or(|own| own == component);
        let is_port_of_host = (setter, component) == (Setter::Host, Component::Port)
            && (!is_taken_whole || comes_out(&wanted, &given));
        let cause = if is_own && component == Component::Userinfo && setter != Setter::Href {
            let [old, new] = [before, after].map(|reading| set::credentials(reading.value(component)));
            let (own, old, other) =
                if setter == Setter::Username { (new.0, old.1, new.1) } else { (new.1, old.0, new.0) };
            match (comes_out(value, own), comes_out(old, other)) {
                (true, true) => continue,
                _ if value.contains(&b':') && given.starts_with(value) => {
                    Some(&setter_laws::COLON_LEFT_IN_USER)
                }
                (_, is_other_kept) => lost(value, own).filter(|_| is_other_kept),
            }
        } else if is_own || is_port_of_host {
            if is_taken_whole || comes_out(&wanted, &given) {
                continue;
            }
            let as_it_is = plain_split::reference(&expected.parts().recompose());
            // Two absent fields are equal too, though the output may lack the value altogether.
            let is_written = before.value(Component::Serialized) != Some(output)
                && written.value(component) == as_it_is.value(component)
                && (written.value(component).is_some() || memchr::memmem::find(output, value).is_some());
            let is_misread = is_written && !value.contains(&b'#');
            let cause = lost(&wanted, &given).or_else(|| lost(value, &given).filter(|_| is_own));
            if is_misread { Some(&setter_laws::VALUE_MISREAD) } else { cause }
        } else if effect::between(component, before, after) == Severity::Info {
            continue;
        } else {
            setter.component().and_then(|own| setter_laws::of_other_change(own, component, after))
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
        Outcome::Skipped => miswritten?,
        Outcome::Accepted => worst_change(object, again)?,
        // Another parser may well take it, and go by what is written.
        Outcome::Rejected => miswritten.unwrap_or((Severity::Low, setter.component()?)),
        Outcome::Crashed | Outcome::Hung => (Severity::High, Component::Crash),
    };
    let cause = match (miswritten, again.outcome) {
        _ if again.crash.is_some() => None,
        (None, Outcome::Accepted) => Some(&setter_laws::VALUE_NOT_NORMALIZED),
        (None, _) => Some(&setter_laws::VALUE_NOT_CHECKED),
        (Some(_), _) => cause_of_writing(object, &written, component),
    };
    Some((component, why(cause, component, object, again), severity))
}

fn cause_of_writing(object: &Reading, written: &Reading, component: Component) -> Option<&'static Cause> {
    let output = object.value(Component::Serialized)?;
    let is_kept_or_lost = |part| {
        effect::between(part, object, written) == Severity::Info
            || written.value(part).unwrap_or_default().is_empty()
    };
    let is_in_output =
        object.value(component).is_none_or(|field| memchr::memmem::find(output, field).is_some());
    let joining = |object: &Reading| serialization::cause_of_joining(object, output, component);
    let has_nil = |text: &[u8]| memchr::memmem::find(text, b"(nil)").is_some();
    if has_nil(output) && !has_nil(&object.parts().recompose()) {
        return Some(&setter_laws::NULL_WRITTEN_AS_TEXT);
    }
    if let Some(cause) = serialization::cause_of_output(object, output) {
        return Some(cause);
    }
    if object.differences(written).iter().all(is_kept_or_lost)
        && (written.value(Component::Host).is_some() || !is_in_output)
        && written.value(Component::Scheme).is_some()
    {
        return Some(&setter_laws::COMPONENT_NOT_WRITTEN);
    }
    // Some getters do not tell an empty host from none, or give a host without its brackets. Neither is the cause.
    let host = object.value(Component::Host);
    let as_written = host.map_or(Vec::new(), |host| [b"[", host, b"]"].concat());
    let other = object.clone().with(Component::Host, Some(as_written));
    let has_root = object.parts().path.first().is_none_or(|&byte| byte == b'/');
    joining(&other)
        .filter(|cause| has_root && **cause == serialization::FIELDS_RUN_TOGETHER)
        .or_else(|| joining(object))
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
