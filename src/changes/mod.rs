//! What two parsers read differently, and which of them it brings closer to the standard.
//!
//! The oracle must have just these two subjects: the old one, then the new one.

mod search;

use serde::Serialize;

pub(crate) use search::Changes;

use crate::causes::Stance;
use crate::model::{Case, Component, ComponentSet, Outcome, named_enum};
use crate::oracle::{Examination, FIRST_SUBJECT, Leg, Observation, Oracle, Relation};
use crate::parsers::Standard;
use crate::triage::{Side, Witness};

const SIDES: [usize; 2] = [FIRST_SUBJECT, FIRST_SUBJECT + 1];

named_enum! {
    /// What a change does to a parser's standing with its reference.
    pub(crate) enum Direction("direction") {
        /// Only the new one is wrong.
        Regressed = "regressed",
        /// Both are right, as with two spellings that the standard permits, or both are wrong.
        Neither = "neither",
        /// Only the old one is wrong.
        Fixed = "fixed",
    }
}

/// One change on one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Difference {
    component: Component,
    direction: Direction,
    /// That of the deviation which came or went.
    cause: Option<&'static str>,
    /// Set where there is no cause, to keep one change from shrinking into another.
    relation: Option<Relation>,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub change: Direction,
    pub op: crate::model::Op,
    pub component: Component,
    pub cause: Option<&'static str>,
    #[serde(flatten)]
    pub witness: Witness,
    pub old: Side,
    pub new: Side,
    /// Where the input stands, if it is the user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// The serialization counts only if no field has changed, as it would say the same again.
pub(crate) fn differences(oracle: &Oracle, examination: &Examination) -> Vec<Difference> {
    let [old, new] = SIDES.map(|side| &examination.readings[side]);
    let serialized = ComponentSet::of(Component::Serialized).and(old.exposed).and(new.exposed);
    let components = match (old.outcome, new.outcome) {
        (Outcome::Skipped, _) | (_, Outcome::Skipped) => ComponentSet::default(),
        _ if old.crash != new.crash => ComponentSet::of(Component::Crash),
        _ if old.outcome != new.outcome => ComponentSet::of(Component::Acceptance),
        _ if old.differences(new).is_empty()
            && old.value(Component::Serialized) != new.value(Component::Serialized) =>
        {
            serialized
        }
        _ => old.differences(new),
    };
    let judge = |component| {
        let [before, after] = SIDES.map(|side| faults(oracle, examination, side, component));
        let only = |these: &[Option<&'static str>], others: &[_]| {
            these.iter().copied().find(|fault| !others.contains(fault))
        };
        let (direction, cause) = match (only(&before, &after), only(&after, &before)) {
            (Some(cause), None) => (Direction::Fixed, cause),
            (None, Some(cause)) => (Direction::Regressed, cause),
            _ => (Direction::Neither, None),
        };
        let relation = cause
            .is_none()
            .then(|| Relation::between(component, old, if old.crash.is_some() { old } else { new }));
        Difference { component, direction, cause, relation }
    };
    components.iter().map(judge).collect()
}

/// The causes for which this side is wrong in a component. `None` stands for a fault that has none.
fn faults(
    oracle: &Oracle,
    examination: &Examination,
    side: usize,
    component: Component,
) -> Vec<Option<&'static str>> {
    let [reference, reading] = oracle.ends(Leg::Subject(side)).map(|end| &examination.readings[end]);
    if component == Component::Serialized {
        let is_prescribed =
            oracle.parser(side).standard() == Standard::Whatwg && reference.present.contains(component);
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
    pub(crate) fn of(
        oracle: &Oracle,
        case: &Case,
        examination: &Examination,
        difference: Difference,
    ) -> Self {
        let Difference { component, direction, cause, .. } = difference;
        let [old, new] =
            SIDES.map(|side| Side::of(oracle.parser(side).name(), &examination.readings[side], component));
        Self {
            change: direction,
            op: case.op,
            component,
            cause,
            witness: Witness::of(case),
            old,
            new,
            source: None,
        }
    }
}
