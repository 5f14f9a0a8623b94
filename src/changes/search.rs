//! Boils the changed inputs of a search down to one minimal witness for each change.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Change, Difference, Direction, SIDES, differences};
use crate::anatomy::Class;
use crate::minimize::{is_simpler, minimize};
use crate::model::{Case, Component, Op, Purpose};
use crate::oracle::{Examination, Oracle, Relation};
use crate::search::novelty::first_difference;
use crate::trigger;

/// Changes are told apart as findings are: by their cause, or else by their triggers.
type Key = (Direction, Op, Component, String);

#[derive(Default)]
pub(crate) struct Changes {
    found: BTreeMap<Key, Change>,
    hits: FxHashMap<(Op, Difference, Option<Class>), u64>,
}

impl Changes {
    /// Two changes can look alike at first, so each look is followed up on its hits 1, 4, 16 and so on.
    pub(crate) fn add(&mut self, oracle: &Oracle, case: &Case, examination: &Examination) {
        for difference in differences(oracle, examination) {
            let [old, new] = SIDES.map(|side| &examination.readings[side]);
            let detail = difference
                .cause
                .is_none()
                .then(|| first_difference(difference.component, old, new))
                .flatten();
            let hits = self.hits.entry((case.op, difference, detail)).or_default();
            *hits += 1;
            let is_known =
                difference.cause.is_some() && self.found.contains_key(&key(case.op, difference, String::new));
            if !is_known && hits.is_power_of_two() && hits.trailing_zeros().is_multiple_of(2) {
                self.follow_up(oracle, case, difference.component);
            }
        }
    }

    fn follow_up(&mut self, oracle: &Oracle, case: &Case, component: Component) {
        let seen_with = |case: &Case, purpose| differences(oracle, &oracle.examine(&case.request(purpose)));
        // The search goes without serializations of the references, and with little patience.
        let Some(difference) =
            seen_with(case, Purpose::Reread).into_iter().find(|seen| seen.component == component)
        else {
            return;
        };
        let purpose =
            if difference.relation == Some(Relation::Hang) { Purpose::ShrinkHang } else { Purpose::Reread };
        let shows = |case: &Case| seen_with(case, purpose).contains(&difference);
        // A change in parsing shows again in all that starts with parsing, and is told once.
        let changed_in_parsing = |case: &Case| {
            let mut cases =
                case.parsed_texts().into_iter().map(|input| Case { op: Op::Parse, input, base: Vec::new() });
            let follows_parsing = case.op.starts_with_parsing();
            cases.find_map(|text| {
                Some((follows_parsing.then(|| seen_with(&text, purpose))?.first()?.component, text))
            })
        };
        let standard = oracle.parser(SIDES[1]).standard();
        let (adds_no_trigger, is_own) =
            (trigger::adds_none(standard, case), changed_in_parsing(case).is_none());
        let minimal = minimize(case.clone(), |candidate| {
            adds_no_trigger(candidate)
                && shows(candidate)
                && (!is_own || changed_in_parsing(candidate).is_none())
        });
        if let Some((component, text)) = changed_in_parsing(&minimal) {
            return self.follow_up(oracle, &text, component);
        }
        let examination = oracle.examine(&minimal.request(Purpose::Reread));
        if differences(oracle, &examination).contains(&difference) {
            let triggers = || {
                trigger::key(
                    difference.relation.unwrap_or(Relation::Other),
                    trigger::find(standard, &minimal, shows),
                )
            };
            self.keep(
                key(case.op, difference, triggers),
                Change::of(oracle, &minimal, &examination, difference),
            );
        }
    }

    fn keep(&mut self, key: Key, change: Change) {
        let case = |change: &Change| change.witness.to_case(change.op);
        if self.found.get(&key).is_none_or(|known| is_simpler(&case(&change), &case(known))) {
            self.found.insert(key, change);
        }
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        other.found.into_iter().for_each(|(key, change)| self.keep(key, change));
        self
    }

    pub(crate) fn into_list(self) -> Vec<Change> {
        self.found.into_values().collect()
    }
}

fn key(op: Op, difference: Difference, triggers: impl FnOnce() -> String) -> Key {
    let name = match (difference.cause, difference.relation) {
        (Some(cause), _) => cause.to_owned(),
        (None, Some(Relation::Panic(Some(site)))) => site.to_string(),
        _ => triggers(),
    };
    (difference.direction, op, difference.component, name)
}
