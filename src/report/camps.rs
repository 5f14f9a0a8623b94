//! Who reads an input alike.

use crate::model::{Component, Op, Outcome, Reading, text};
use crate::oracle::Oracle;

/// Parsers, by their places, that give the same `key`. Those that skip the input are left out.
pub(super) fn by<'a, K: PartialEq>(
    oracle: &Oracle,
    op: Op,
    readings: &'a [Reading],
    key: impl Fn(&'a Reading) -> K,
) -> Vec<(K, Vec<usize>)> {
    let mut camps: Vec<(K, Vec<usize>)> = Vec::new();
    for (index, _) in oracle.parsers_of(op).filter(|&(index, _)| readings[index].outcome != Outcome::Skipped)
    {
        let key = key(&readings[index]);
        match camps.iter_mut().find(|(known, _)| *known == key) {
            Some((_, members)) => members.push(index),
            None => camps.push((key, vec![index])),
        }
    }
    camps
}

pub(super) fn names(oracle: &Oracle, members: &[usize]) -> String {
    text::prose(&members.iter().map(|&index| oracle.parser(index).name()).collect::<Vec<_>>().join(", "))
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
        Some(value) => text::clipped(value, width),
        None => "‹none›".to_owned(),
    }
}
