//! Searches for the fewest rewrites that turn the model's value of a field into the parser's.

use super::byte_by_byte::{self, Rewrite};
use super::whole_field::{self, Field, Step, Value};
use crate::model::{Component, Reading};
use crate::oracle::causes::{Cause, Change};
use crate::oracle::effect;

pub(crate) fn all() -> impl Iterator<Item = &'static Cause> {
    whole_field::ALL.iter().chain(byte_by_byte::ALL).copied()
}

/// The fewest causes that turn one reading's field into the other's, if any do. The parser `lacks` some habits.
pub(crate) fn explain(
    component: Component,
    from: &Reading,
    to: &Reading,
    lacks: &[&Cause],
) -> Option<Vec<Change>> {
    let field = Field { component, around: from, goal: to.value(component) };
    let available: Vec<Step> =
        whole_field::of(component).iter().copied().filter(|(cause, _)| !lacks.contains(cause)).collect();
    let start = from.value(component).map(<[u8]>::to_vec);
    let rewrites = (0..=available.len()).find_map(|most| search(&field, &start, &available, most))?;
    let change = |Rewrite { cause, before, after }| {
        let severity =
            effect::of_values(component, to.value(Component::Scheme), before.as_deref(), after.as_deref());
        Change { cause, component, severity }
    };
    Some(rewrites.into_iter().map(change).collect())
}

/// Takes exactly `count` of the steps, in their order.
fn search(field: &Field<'_>, value: &Value, steps: &[Step], count: usize) -> Option<Vec<Rewrite>> {
    if count == 0 {
        return match (value.as_deref(), field.goal) {
            (value, goal) if value == goal => Some(Vec::new()),
            (Some(value), Some(goal)) => byte_by_byte::between(field.component, value, goal),
            _ => None,
        };
    }
    (0..(steps.len() + 1).saturating_sub(count)).find_map(|place| {
        let (cause, apply) = steps[place];
        let after = apply(field, value.as_deref()).filter(|after| after != value)?;
        let mut rewrites = search(field, &after, &steps[place + 1..], count - 1)?;
        rewrites.insert(0, Rewrite { cause, before: value.clone(), after });
        Some(rewrites)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Component::{Host, Path, Query};

    #[test]
    fn each_byte_is_named_by_what_it_is_in_its_own_field() {
        for (component, from, to, expected) in [
            (Host, "\u{C0}%aA", "\u{E0}%aA", "unicode-host-lowercased"),
            (Host, "\u{C0}%aA", "\u{E0}%aa", "unicode-host-lowercased escape-case-changed"),
            (Host, "a:", "a%3A", "stray-byte-escaped"),
            (Path, "a:", "a%3A", "allowed-byte-escaped"),
            (Query, "a%26", "a&", "delimiter-decoded"),
            (Path, "a%26", "a&", "escape-decoded"),
            (Query, "a%20", "a+", "space-as-plus"),
            (Path, "a%20", "a+", ""),
        ] {
            let [from, to] = [from, to].map(|value| Reading::accepted().with(component, Some(value)));
            let changes = explain(component, &from, &to, &[]).unwrap_or_default();
            assert_eq!(Vec::from_iter(changes.iter().map(|change| change.cause.name)).join(" "), expected);
        }
    }
}
