//! The deviations that one parser is known to have, and the model that has them.

use super::remainder::Remainder;
use crate::causes::deviations::{self, Mask, Switches};
use crate::causes::{Cause, field_rewrites};
use crate::model::{Reading, Request};
use crate::parsers::Standard;

/// A parser may show a known deviation on fewer inputs than its model does. So many ways of
/// leaving some out are tried.
const MAX_TRIES: usize = 48;

pub(super) struct Profile {
    pub standard: Standard,
    pub causes: Vec<&'static Cause>,
    /// The respellings that need a habit, and that it shows on no plain input.
    pub lacks: Vec<&'static Cause>,
}

impl Profile {
    pub(super) fn of(standard: Standard, causes: impl IntoIterator<Item = &'static Cause>) -> Self {
        Self { standard, causes: causes.into_iter().collect(), lacks: Vec::new() }
    }

    pub(super) fn named(standard: Standard, names: &[String]) -> Self {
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

    pub(super) fn names(&self) -> Vec<String> {
        let lacking = self.lacks.iter().map(|cause| format!("!{}", cause.name));
        self.causes.iter().map(|cause| cause.name.to_owned()).chain(lacking).collect()
    }

    /// The model's reading with these causes switched on, and those of them that fired.
    pub(super) fn predict(&self, request: &Request<'_>, on: Mask) -> (Reading, Mask) {
        let mut switches = Switches::new(&self.causes, on);
        (deviations::predict(self.standard, request, &mut switches), switches.fired)
    }

    /// The prediction that leaves least unexplained, and the causes that fired in it.
    pub(super) fn closest(&self, request: &Request<'_>, actual: &Reading) -> (Reading, Mask) {
        let distance = |model: &Reading| Remainder::distance(self, request.op, model, actual);
        let mut best = self.predict(request, Mask::MAX);
        let mut least = distance(&best.0);
        if least == 0 {
            return best;
        }
        let mut tries: Vec<Mask> = self.members(best.1).map(|(bit, _)| !bit).collect();
        let mut next = 0;
        while least > 0 && next < tries.len().min(MAX_TRIES) {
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
                (least, best) = (distance, (model, fired));
            }
        }
        best
    }

    /// Each cause in the mask, with its bit.
    pub(super) fn members(&self, mask: Mask) -> impl DoubleEndedIterator<Item = (Mask, &'static Cause)> {
        let all = self.causes.iter().enumerate().map(|(index, &cause)| (1 << index, cause));
        all.filter(move |(bit, _)| mask & bit != 0)
    }
}
