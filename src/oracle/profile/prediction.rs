//! Predicts a parser's reading from the deviations that it is known to have, and says what that leaves.

use crate::model::Standard;
use crate::model::{Component, Op, ReadAgain, Reading, Request};
use crate::oracle::causes::deviations::{self, Mask, Switches};
use crate::oracle::causes::{Cause, Change, field_rewrites};
use crate::oracle::mismatch;

/// A parser may show a known deviation on fewer inputs than its model does. So many ways of
/// leaving some out are tried.
const MAX_TRIES: usize = 48;

/// The least [`Profile::distance`] at which something is unexplained.
pub(super) const UNEXPLAINED: u32 = 16;

/// What is left in a component where a parser's reading is not the predicted one.
pub(in crate::oracle) enum Remainder {
    /// The field is invalid, and given as it is.
    PassedOn,
    Respelled(Vec<Change>),
    Unexplained,
}

/// The causes of one prediction.
#[derive(Clone, Copy)]
pub(in crate::oracle) struct Fit {
    on: Mask,
    /// Those of them that changed something.
    pub fired: Mask,
}

pub(in crate::oracle) struct Profile {
    pub standard: Standard,
    pub causes: Vec<&'static Cause>,
    /// The respellings that need a habit, and that it shows on no plain input.
    pub lacks: Vec<&'static Cause>,
}

impl Profile {
    pub(in crate::oracle) fn of(
        standard: Standard,
        causes: impl IntoIterator<Item = &'static Cause>,
    ) -> Self {
        Self { standard, causes: causes.into_iter().collect(), lacks: Vec::new() }
    }

    pub(in crate::oracle) fn named(standard: Standard, names: &[String]) -> Self {
        let is_named =
            |prefix, cause: &Cause| names.iter().any(|name| name.strip_prefix(prefix) == Some(cause.name));
        Self {
            lacks: field_rewrites::NEED_A_HABIT
                .iter()
                .copied()
                .filter(|cause| is_named("!", cause))
                .collect(),
            ..Self::of(standard, deviations::of(standard).filter(|cause| is_named("", cause)))
        }
    }

    pub(in crate::oracle) fn names(&self) -> Vec<String> {
        let lacking = self.lacks.iter().map(|cause| format!("!{}", cause.name));
        self.causes.iter().map(|cause| cause.name.to_owned()).chain(lacking).collect()
    }

    /// The model's reading with these causes switched on, and those of them that fired.
    pub(in crate::oracle) fn predict(&self, request: &Request<'_>, on: Mask) -> (Reading, Mask) {
        let mut switches = Switches::new(&self.causes, on);
        (deviations::predict(self.standard, request, &mut switches), switches.fired)
    }

    /// The model's reading with some of the causes that `fired` taken away, and all else as it was.
    pub(in crate::oracle) fn without(
        &self,
        request: &Request<'_>,
        Fit { on, fired }: Fit,
        taken: Mask,
    ) -> Reading {
        let mut switches = Switches::new(&self.causes, fired & !taken);
        switches.standing = on & !fired;
        deviations::predict(self.standard, request, &mut switches)
    }

    /// The prediction that leaves least unexplained, and the causes that fired in it.
    pub(in crate::oracle) fn closest(&self, request: &Request<'_>, actual: &Reading) -> (Reading, Fit) {
        // Of two that are as close, one may need a respelling only to undo a deviation that the parser did not make.
        let distance = |model: &Reading| self.costs(request.op, model, actual);
        let (model, fired) = self.predict(request, Mask::MAX);
        let mut best = (model, Fit { on: Mask::MAX, fired });
        let mut least = distance(&best.0);
        if least.0 == 0 {
            return best;
        }
        let mut tries: Vec<Mask> = self.members(fired).map(|(bit, _)| !bit).collect();
        let mut next = 0;
        while least.0 > 0 && next < tries.len().min(MAX_TRIES) {
            let on = tries[next];
            next += 1;
            let (model, fired) = self.predict(request, on);
            let distance = distance(&model);
            // What has helped is followed up first.
            let place = if distance < least { next } else { tries.len() };
            let further: Vec<Mask> = self
                .members(fired)
                .map(|(bit, _)| on & !bit)
                .filter(|fewer| !tries.contains(fewer))
                .collect();
            tries.splice(place..place, further);
            if distance < least {
                (least, best) = (distance, (model, Fit { on, fired }));
            }
        }
        best
    }

    /// The component must be one of [`mismatch`].
    pub(in crate::oracle) fn remainder(
        &self,
        op: Op,
        component: Component,
        model: &Reading,
        actual: &Reading,
    ) -> Remainder {
        // The URL Standard and a normal form fix every spelling, so there another one is a fault of its own.
        let has_leeway = self.standard != Standard::Whatwg
            && op.read_again() != ReadAgain::ByItsWriter
            && op != Op::Relative;
        let is_text = Component::OF_URL.contains(&component) || component == Component::Encoded;
        if !actual.is_accepted() || component == Component::Acceptance {
            Remainder::Unexplained
        } else if model.invalid.contains(component) && !model.differences(actual).contains(component) {
            Remainder::PassedOn
        } else if has_leeway && is_text {
            field_rewrites::explain(component, model, actual, &self.lacks)
                .map_or(Remainder::Unexplained, Remainder::Respelled)
        } else {
            Remainder::Unexplained
        }
    }

    /// How much a model leaves to be explained. At 0 no other model can do better.
    pub(in crate::oracle) fn distance(&self, op: Op, model: &Reading, actual: &Reading) -> u32 {
        self.costs(op, model, actual).0
    }

    /// The distance, and the number of respellings in it.
    fn costs(&self, op: Op, model: &Reading, actual: &Reading) -> (u32, usize) {
        let (mut distance, mut respellings) = (0, 0);
        for component in mismatch(model, actual).iter() {
            distance += match (component, self.remainder(op, component, model, actual)) {
                // Lenient parsers pass so much on that it is not worth a search for a model that passes less.
                (_, Remainder::PassedOn) => u32::from(self.standard != Standard::Rfc3986),
                (_, Remainder::Respelled(changes)) => {
                    respellings += changes.len();
                    1
                }
                // A wrong outcome says nothing about any field.
                (Component::Acceptance | Component::Crash, _) => 32 * UNEXPLAINED,
                _ => UNEXPLAINED,
            };
        }
        (distance, respellings)
    }

    /// Each cause in the mask, with its bit.
    pub(in crate::oracle) fn members(
        &self,
        mask: Mask,
    ) -> impl DoubleEndedIterator<Item = (Mask, &'static Cause)> {
        let all = self.causes.iter().enumerate().map(|(index, &cause)| (1 << index, cause));
        all.filter(move |(bit, _)| mask & bit != 0)
    }
}
