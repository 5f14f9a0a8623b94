//! What the old side of a `diff` can do and the new one cannot. That is never compared, so it could pass for "no change".

use std::collections::BTreeSet;

use crate::cli::completeness;
use crate::model::{Case, ComponentSet, Outcome, Purpose, safe_text};
use crate::oracle::{Examination, Oracle};
use crate::parsers::ask;
use crate::triage::changes::sides;

#[derive(Default)]
pub(super) struct LostAbilities {
    fields: ComponentSet,
    /// Where only the new side has not answered.
    unanswered: usize,
    skipped: Option<Vec<u8>>,
}

impl LostAbilities {
    pub(super) fn add(&mut self, oracle: &Oracle, case: &Case, examination: &Examination) {
        let [old, new] = sides(oracle).map(|side| &examination.readings[side]);
        if old.is_accepted() && new.is_accepted() {
            self.fields = self.fields.or(old.exposed.without(new.exposed));
        } else if old.outcome != Outcome::Skipped && new.outcome == Outcome::Skipped && self.skipped.is_none()
        {
            // A search also spares a slow parser some inputs, so now and then it is asked in earnest.
            self.unanswered += 1;
            let again = || ask(oracle.parser(sides(oracle)[1]), &case.request(Purpose::Reread));
            if self.unanswered.is_power_of_two() && again().outcome == Outcome::Skipped {
                self.skipped = Some(case.input.clone());
            }
        }
    }

    pub(super) fn report(all: &[Self], new: &str) {
        let fields: BTreeSet<&str> =
            all.iter().flat_map(|it| it.fields.iter()).map(|field| field.name()).collect();
        if !fields.is_empty() {
            completeness::gap(format_args!("{new} does not expose {}", Vec::from_iter(fields).join(", ")));
        }
        if let Some(input) = all.iter().find_map(|it| it.skipped.as_ref()) {
            completeness::gap(format_args!(
                "only {new} skips inputs such as {}",
                safe_text::clipped(input, 60)
            ));
        }
    }
}
