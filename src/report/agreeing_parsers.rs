//! Who reads an input alike.

use crate::model::{Component, Op, Outcome, Reading, safe_text};
use crate::oracle::{Oracle, ParserId, Readings};

/// The groups of parsers that give the same `key`. Those that skip the input are left out.
pub(super) fn grouped_by<'a, K: PartialEq>(
    oracle: &Oracle,
    op: Op,
    readings: &'a Readings,
    key: impl Fn(&'a Reading) -> K,
) -> Vec<(K, Vec<ParserId>)> {
    let mut groups: Vec<(K, Vec<ParserId>)> = Vec::new();
    for (id, _) in oracle.parsers_of(op).filter(|&(id, _)| readings[id].outcome != Outcome::Skipped) {
        let key = key(&readings[id]);
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, members)) => members.push(id),
            None => groups.push((key, vec![id])),
        }
    }
    groups
}

pub(super) fn names(oracle: &Oracle, members: &[ParserId]) -> String {
    safe_text::prose(&members.iter().map(|&id| oracle.name(id)).collect::<Vec<_>>().join(", "))
}

/// What a reading says about a component, in a few characters.
pub(super) fn value(reading: &Reading, component: Component, width: usize) -> String {
    match reading.is_accepted() && Component::FIELDS.contains(&component) {
        true => field(reading, component, width),
        false => format!("‹{}›", reading.outcome),
    }
}

/// A rejection by `strict` has fields too: its plain split.
pub(super) fn field(reading: &Reading, component: Component, width: usize) -> String {
    match reading.value(component) {
        _ if !reading.exposed.contains(component) => "‹n/a›".to_owned(),
        Some(value) => safe_text::clipped(value, width),
        None => "‹none›".to_owned(),
    }
}
