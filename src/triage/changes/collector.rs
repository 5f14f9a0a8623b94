//! Boils the changed inputs of a search down to one minimal witness for each change.

use std::collections::BTreeMap;

use super::change::{Change, Changed, Direction, changed_components, sides};
use crate::model::{Case, Component, Op, Purpose, Standard};
use crate::oracle::{Examination, Oracle, Relation};
use crate::search::behaviour::{first_difference, hashed};
use crate::search::minimize::{Difference, Memo, is_simpler};
use crate::search::revisit_schedule::Revisits;

/// Changes are told apart as findings are: by their cause, or else by their triggers.
type Key = (Direction, Op, Component, String);

#[derive(Default)]
pub(crate) struct Changes {
    found: BTreeMap<Key, Change>,
    revisits: Revisits,
    memo: Memo,
}

impl Changes {
    pub(crate) fn add(&mut self, oracle: &Oracle, case: &Case, examination: &Examination) {
        let [old, new] = sides(oracle).map(|side| &examination.readings[side]);
        for changed @ Changed { component, direction, cause, .. } in changed_components(oracle, examination) {
            let is_due = match cause {
                Some(cause) if self.found.contains_key(&(direction, case.op, component, cause.into())) => {
                    false
                }
                Some(_) => self.revisits.is_due(hashed((case.op, changed))),
                None => {
                    self.revisits.is_due(hashed((case.op, changed, first_difference(component, old, new))))
                }
            };
            if is_due {
                self.follow_up(oracle, case, component);
            }
        }
    }

    fn follow_up(&mut self, oracle: &Oracle, case: &Case, component: Component) {
        // The search goes without serializations of the references, and with little patience.
        let seen = changes_on(oracle, case, Purpose::Reread);
        let Some(changed) = seen.into_iter().find(|seen| seen.component == component) else { return };
        let difference = BetweenSides { oracle, memo: &self.memo, changed };
        let minimal = difference.minimize(case);
        // A change in parsing shows again in all that starts with parsing, and is told once.
        if let Some((text, component)) = difference.in_parsing(&minimal) {
            return self.follow_up(oracle, &text, component);
        }
        let examination = oracle.examine(&minimal.request(Purpose::Reread));
        if changed_components(oracle, &examination).contains(&changed) {
            let name = match (changed.cause, changed.relation) {
                (Some(cause), _) => cause.to_owned(),
                (None, Some(Relation::Panic(Some(site)))) => site.to_string(),
                (None, _) => difference.name(&minimal),
            };
            let changed = if is_side_effect(oracle, &minimal, changed) {
                Changed { direction: Direction::Neither, ..changed }
            } else {
                changed
            };
            let change = Change::of(oracle, &minimal, &examination, changed);
            self.keep((changed.direction, case.op, component, name), change);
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

/// Only a witness of at most so many bytes is taken apart.
const SHORT: usize = 24;

/// Whether an input is newly accepted only by way of a change that is no regression, which a part of it shows.
/// urllib3 took `:\` for a bad port until a security fix made the backslash end the host.
fn is_side_effect(oracle: &Oracle, minimal: &Case, changed: Changed) -> bool {
    let input = &minimal.input;
    if (changed.direction, changed.component) != (Direction::Regressed, Component::Acceptance)
        || input.len() > SHORT
    {
        return false;
    }
    let is_accepted =
        oracle.examine(&minimal.request(Purpose::Reread)).readings[sides(oracle)[1]].is_accepted();
    let mut cuts = (0..input.len()).flat_map(|start| (start + 1..=input.len()).map(move |end| (start, end)));
    is_accepted
        && cuts.any(|(start, end)| {
            let part = Case { input: [&input[..start], &input[end..]].concat(), ..minimal.clone() };
            let changes = changes_on(oracle, &part, Purpose::Reread);
            !changes.is_empty() && changes.iter().all(|it| it.direction != Direction::Regressed)
        })
}

fn changes_on(oracle: &Oracle, case: &Case, purpose: Purpose) -> Vec<Changed> {
    // Serializations are compared too, which a plain search leaves out.
    let purpose = if purpose == Purpose::Search { Purpose::Reread } else { purpose };
    changed_components(oracle, &oracle.examine(&case.request(purpose)))
}

struct BetweenSides<'a> {
    oracle: &'a Oracle,
    memo: &'a Memo,
    changed: Changed,
}

impl BetweenSides<'_> {
    /// The first of a case's texts that is parsed differently, and the component in which it is.
    fn in_parsing(&self, case: &Case) -> Option<(Case, Component)> {
        if !case.op.starts_with_parsing() {
            return None;
        }
        case.parsed_texts().into_iter().map(|text| Case::new(Op::Parse, text)).find_map(|text| {
            let component = changes_on(self.oracle, &text, self.purpose()).first()?.component;
            Some((text, component))
        })
    }
}

impl Difference for BetweenSides<'_> {
    fn standard(&self) -> Standard {
        sides(self.oracle)[1].standard
    }

    fn unexplained(&self) -> Option<Relation> {
        self.changed.relation
    }

    fn shows_for(&self, case: &Case, purpose: Purpose) -> bool {
        let ask = || changes_on(self.oracle, case, purpose).contains(&self.changed);
        self.memo.get_or((case, self.changed, purpose), ask)
    }

    fn shows_in_parsing(&self, case: &Case) -> bool {
        self.memo.get_or((case, self.purpose()), || self.in_parsing(case).is_some())
    }
}
