//! What two parsers read differently in one input, and whether that is a fix or a regression.

use serde::Serialize;

use crate::model::{Case, Component, ComponentSet, Op, Outcome, Reading, Severity, Standard, named_enum};
use crate::oracle::causes::{Stance, field_rewrites};
use crate::oracle::{Examination, Leg, Observation, Oracle, ParserId, Relation};
use crate::search::growth::Growth;
use crate::triage::finding::{Side, Witness};

/// The old parser and the new one.
pub(crate) fn sides(oracle: &Oracle) -> [ParserId; 2] {
    let mut subjects = oracle.subjects();
    [(); 2].map(|()| subjects.next().expect("`diff` has two subjects"))
}

named_enum! {
    /// What a change does to a parser's standing with its reference.
    pub(crate) enum Direction("direction") {
        /// Only the new one is wrong.
        Regressed = "regressed",
        /// A validator denied the input, and now allows it; or it now hands on another URL.
        NewlyAllowed = "newly-allowed",
        /// A validator allowed the input, and now denies it.
        NewlyDenied = "newly-denied",
        /// Both are right, as with two spellings that the standard permits, or both are wrong.
        Neither = "neither",
        /// Only the old one is wrong.
        Fixed = "fixed",
    }
}

/// One component that has changed on one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Changed {
    pub component: Component,
    pub direction: Direction,
    /// That of the deviation which came or went.
    pub cause: Option<&'static str>,
    /// Set where there is no cause, to keep one change from shrinking into another.
    pub relation: Option<Relation>,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub change: Direction,
    pub op: Op,
    pub component: Component,
    pub cause: Option<&'static str>,
    #[serde(flatten)]
    pub witness: Witness,
    pub old: Side,
    pub new: Side,
    /// Where the input stands, if it is the user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// For the side that is slow, if only one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<Growth>,
}

/// The serialization counts only if no field has changed, as it would say the same again.
pub(crate) fn changed_components(oracle: &Oracle, examination: &Examination) -> Vec<Changed> {
    let [old, new] = sides(oracle).map(|side| &examination.readings[side]);
    let serialized = ComponentSet::of(Component::Serialized).and(old.exposed).and(new.exposed);
    let is_validator = oracle.parser(sides(oracle)[1]).is_validator();
    let components = match (old.outcome, new.outcome) {
        (Outcome::Skipped, _) | (_, Outcome::Skipped) => ComponentSet::default(),
        // To raise is to deny.
        _ if is_validator && old.is_accepted() != new.is_accepted() => {
            ComponentSet::of(Component::Acceptance)
        }
        _ if is_validator && !new.is_accepted() => ComponentSet::default(),
        _ if old.crash != new.crash => ComponentSet::of(Component::Crash),
        _ if old.outcome != new.outcome => ComponentSet::of(Component::Acceptance),
        _ if old.differences(new).is_empty()
            && old.value(Component::Serialized) != new.value(Component::Serialized) =>
        {
            serialized
        }
        _ => old.differences(new),
    };
    let reference = &examination.readings[sides(oracle)[1].reference()];
    let is_invalid = reference.outcome == Outcome::Rejected
        && (reference.exposed.is_empty() || !reference.invalid.is_empty());
    let is_invalid_accepted = is_invalid && new.outcome != Outcome::Rejected;
    let has_leeway = sides(oracle).iter().all(|side| side.standard != Standard::Whatwg);
    let judge = |component| {
        let [before, after] = sides(oracle).map(|side| faults(examination, side, component));
        let only = |these: &[Option<&'static str>], others: &[_]| {
            these.iter().copied().find(|fault| !others.contains(fault))
        };
        let (direction, cause) = match (only(&before, &after), only(&after, &before)) {
            // Another URL to hand on counts as allowed too, since either may be a fallback.
            _ if is_validator && new.is_accepted() => (Direction::NewlyAllowed, None),
            _ if is_validator => (Direction::NewlyDenied, None),
            // A known deviation may show in one permitted spelling, and not in another.
            (Some(Some(_)), None) | (None, Some(Some(_)))
                if has_leeway && is_respelling(component, old, new) =>
            {
                (Direction::Neither, None)
            }
            // Both were wrong to accept it, and a security fix often leaves the plain split.
            (None, Some(cause)) if is_invalid && old.is_accepted() && new.is_accepted() => {
                (Direction::Neither, cause)
            }
            // To drop a safety check brings a parser closer to the plain split, but fixes nothing.
            (Some(_), None) if is_invalid_accepted => (Direction::Neither, None),
            (Some(cause), None) => (Direction::Fixed, cause),
            (None, Some(cause)) => (Direction::Regressed, cause),
            _ => (Direction::Neither, None),
        };
        let relation = cause.is_none().then(|| {
            Relation::between(component, old, if old.crash.is_some() && !is_validator { old } else { new })
        });
        Changed { component, direction, cause, relation }
    };
    components.iter().map(judge).collect()
}

/// Whether two values are the same to RFC 3986, such as an empty userinfo and none.
fn is_respelling(component: Component, old: &Reading, new: &Reading) -> bool {
    let is_permitted = |(from, to)| {
        field_rewrites::explain(component, from, to, &[]).is_some_and(|changes| {
            changes.iter().all(|it| it.cause.stance == Stance::Permitted && it.severity == Severity::Info)
        })
    };
    Component::OF_URL.contains(&component) && [(old, new), (new, old)].into_iter().any(is_permitted)
}

/// The causes for which this side is wrong in a component. `None` stands for a fault that has none.
fn faults(examination: &Examination, side: ParserId, component: Component) -> Vec<Option<&'static str>> {
    let [reference, reading] = Leg::Subject(side).ends().map(|end| &examination.readings[end]);
    if component == Component::Serialized {
        let is_prescribed = side.standard == Standard::Whatwg && reference.present.contains(component);
        return Vec::from_iter(
            (is_prescribed && reference.value(component) != reading.value(component)).then_some(None),
        );
    }
    // A wrong acceptance is observed in the components that are invalid.
    let is_about = |seen: &&Observation| match component {
        Component::Acceptance => {
            seen.component == component || reading.is_accepted() && reference.invalid.contains(seen.component)
        }
        _ => seen.component == component,
    };
    let own = examination.observations.iter().filter(|seen| seen.leg == Leg::Subject(side)).filter(is_about);
    let causes = own
        .map(Observation::cause)
        .filter(|cause| cause.is_none_or(|cause| cause.stance != Stance::Permitted));
    causes.map(|cause| cause.map(|cause| cause.name)).collect()
}

impl Change {
    pub(crate) fn of(oracle: &Oracle, case: &Case, examination: &Examination, changed: Changed) -> Self {
        let Changed { component, direction, cause, .. } = changed;
        let [old, new] =
            sides(oracle).map(|side| Side::of(oracle.name(side), &examination.readings[side], component));
        Self {
            change: direction,
            op: case.op,
            component,
            cause,
            witness: Witness::of(case),
            old,
            new,
            source: None,
            growth: None,
        }
    }
}
