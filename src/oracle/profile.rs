//! The deviations that one parser is known to have.
//!
//! A cause is only offered for a parser that shows it on the cause's own examples. Otherwise an
//! input with a large port and an unknown fault could get the parser accused of refusing large ports.

use std::cell::OnceCell;

use super::deviation::mismatch;
use super::remainder::Remainder;
use crate::causes::Cause;
use crate::causes::deviations::{self, Mask, Switches};
use crate::model::{Case, Outcome, Purpose, Reading, Request};
use crate::parsers::{Parser, Standard, guard};

pub(super) struct Profile {
    pub standard: Standard,
    pub causes: Vec<&'static Cause>,
}

impl Profile {
    pub(super) fn measure(parser: &dyn Parser) -> Self {
        let standard = parser.standard();
        // An example is only put to the parser when it is needed, as a worker may be slow.
        let examples = |cause: &'static Cause| {
            let cases =
                cause.examples.iter().map(|example| example.case()).filter(|case| parser.supports(case.op));
            (cause, cases.map(|case| (case, OnceCell::new())).collect::<Vec<_>>())
        };
        let mut candidates: Vec<_> =
            deviations::of(standard).map(examples).filter(|(_, cases)| !cases.is_empty()).collect();
        let mut shown: Vec<&'static Cause> = Vec::new();
        // An example may need another cause as well, so go round until nothing is added.
        loop {
            let before = shown.len();
            candidates.retain(|(cause, cases)| {
                let is_shown = shown.len() < Mask::BITS as usize
                    && cases.iter().all(|(case, answer)| {
                        let actual =
                            answer.get_or_init(|| guard::read(parser, &case.request(Purpose::Search)));
                        [&shown[..], &[]].iter().any(|others| needs(standard, case, actual, cause, others))
                    });
                shown.extend(is_shown.then_some(*cause));
                !is_shown
            });
            if shown.len() == before {
                return Self {
                    standard,
                    causes: deviations::of(standard).filter(|cause| shown.contains(cause)).collect(),
                };
            }
        }
    }

    pub(super) fn named(standard: Standard, names: &[String]) -> Self {
        Self {
            standard,
            causes: deviations::of(standard)
                .filter(|cause| names.iter().any(|name| name == cause.name))
                .collect(),
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.causes.iter().map(|cause| cause.name.to_owned()).collect()
    }

    /// The model's reading with these causes switched on, and those of them that fired.
    pub(super) fn predict(&self, request: &Request<'_>, on: Mask) -> (Reading, Mask) {
        let mut switches = Switches::new(&self.causes, on);
        (deviations::predict(self.standard, request, &mut switches), switches.fired)
    }

    /// Each cause in the mask, with its bit.
    pub(super) fn members(&self, mask: Mask) -> impl DoubleEndedIterator<Item = (Mask, &'static Cause)> {
        let all = self.causes.iter().enumerate().map(|(index, &cause)| (1 << index, cause));
        all.filter(move |(bit, _)| mask & bit != 0)
    }
}

/// Whether the model accounts for this reading with the cause, and less well without it.
fn needs(
    standard: Standard,
    case: &Case,
    actual: &Reading,
    cause: &'static Cause,
    others: &[&'static Cause],
) -> bool {
    let offered = [others, &[cause]].concat();
    let [without, with] = [others, &offered].map(|causes| {
        let model = deviations::predict(
            standard,
            &case.request(Purpose::Search),
            &mut Switches::new(causes, Mask::MAX),
        );
        (Remainder::distance(standard, case.op, &model, actual), mismatch(&model, actual).len())
    });
    actual.outcome != Outcome::Skipped && with.0 < Remainder::UNEXPLAINED && with < without
}
