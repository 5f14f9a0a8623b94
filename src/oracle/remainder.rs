//! What is left in a component where a parser's reading is not its model's.

use super::deviation::mismatch;
use super::profile::Profile;
use crate::causes::{Change, field_rewrites};
use crate::model::{Component, Op, Reading};
use crate::parsers::Standard;

pub(super) enum Remainder {
    /// The field is invalid, and given as it is.
    PassedOn,
    Respelled(Vec<Change>),
    Unexplained,
}

impl Remainder {
    /// The component must be one of [`mismatch`].
    pub(super) fn of(
        profile: &Profile,
        op: Op,
        component: Component,
        model: &Reading,
        actual: &Reading,
    ) -> Self {
        // The URL Standard and a normal form fix every spelling, so there another one is a fault of its own.
        let has_leeway = profile.standard != Standard::Whatwg && op != Op::Normalize;
        let is_text = Component::OF_URL.contains(&component) || component == Component::Encoded;
        if !actual.is_accepted() || component == Component::Acceptance {
            Self::Unexplained
        } else if model.invalid.contains(component) && !model.differences(actual).contains(component) {
            Self::PassedOn
        } else if has_leeway && is_text {
            field_rewrites::explain(component, model, actual)
                .filter(|changes| changes.iter().all(|change| !profile.lacks.contains(&change.cause)))
                .map_or(Self::Unexplained, Self::Respelled)
        } else {
            Self::Unexplained
        }
    }

    /// How much a model leaves to be explained. At 0 no other model can do better.
    pub(super) fn distance(profile: &Profile, op: Op, model: &Reading, actual: &Reading) -> u32 {
        let cost = |component| match (component, Self::of(profile, op, component, model, actual)) {
            // Lenient parsers pass so much on that it is not worth a search for a model that passes less.
            (_, Self::PassedOn) => u32::from(profile.standard != Standard::Rfc3986),
            (_, Self::Respelled(_)) => 1,
            // A wrong outcome says nothing about any field.
            (Component::Acceptance | Component::Crash, _) => 32 * Self::UNEXPLAINED,
            _ => Self::UNEXPLAINED,
        };
        mismatch(model, actual).iter().map(cost).sum()
    }

    /// The least distance at which something is unexplained.
    pub(super) const UNEXPLAINED: u32 = 16;
}
