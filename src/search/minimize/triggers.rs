//! The key of a difference that has no cause: what in its minimal witness could not be made plain.

use std::collections::BTreeSet;

use super::exact_word;
use crate::model::Standard;
use crate::model::{Case, Component};
use crate::oracle::Relation;
use crate::oracle::byte_classes::Class;
use crate::oracle::regions::{offset, regions};
use crate::strict::percent::escape_at;
use crate::whatwg::percent;

/// A minimal witness keeps a field this long only because its length matters.
pub(crate) const LONG: usize = 24;
const MOST_NAMED: usize = 3;

/// One byte of each class that can stand in a field without moving its borders.
const STAND_INS: &[u8] = b"-_~!$&'()*+,;=^|{}`\"<> \x01\0";

/// Each trigger is named with all that can take its place. A fault that many bytes set off is then
/// one finding, and one more byte makes it a new one.
pub(super) fn find(standard: Standard, witness: &Case, shows: impl Fn(&Case) -> bool) -> BTreeSet<String> {
    let mut triggers = BTreeSet::new();
    for (prefix, text) in [("", &witness.input), ("base-", &witness.base)] {
        for (region, field) in regions(witness.op, standard, text) {
            let shows_with = |at: usize, length: usize, with: &[u8]| {
                let start = offset(text, field) + at;
                let text = [&text[..start], with, &text[start + length..]].concat();
                let case = witness.clone();
                shows(&if prefix.is_empty() {
                    Case { input: text, ..case }
                } else {
                    Case { base: text, ..case }
                })
            };
            // A parser has the same rule for many schemes.
            let word = (region != Component::Scheme)
                .then(|| exact_word::find(field, |at, byte| shows_with(at, 1, &[byte])))
                .flatten();
            let (span, word) = word.unzip();
            let span = span.unwrap_or_default();
            if field.len() - span.len() >= LONG {
                triggers.insert(format!("long-{prefix}{region}"));
                continue;
            }
            let rest: Vec<u8> = field
                .iter()
                .enumerate()
                .map(|(at, &byte)| if span.contains(&at) { b'a' } else { byte })
                .collect();
            let others = if span.len() == field.len() && word.is_some() {
                Vec::new()
            } else {
                kinds(region, &rest, shows_with)
            };
            triggers.extend(others.into_iter().chain(word).map(|kind| format!("{kind}-in-{prefix}{region}")));
        }
    }
    triggers
}

/// Such as `underscore-in-host`, `rejects-long-path` or, with no trigger, the relation's name.
pub(super) fn key(relation: Relation, triggers: BTreeSet<String>) -> String {
    let is_outcome = matches!(
        relation,
        Relation::Accepts | Relation::Rejects | Relation::Panic(_) | Relation::Abort | Relation::Hang
    );
    let outcome = (is_outcome || triggers.is_empty()).then(|| relation.name().to_owned());
    let (words, bytes): (Vec<_>, Vec<_>) = triggers.into_iter().partition(|it| it.starts_with("word-"));
    outcome.into_iter().chain(words.into_iter().chain(bytes).take(MOST_NAMED)).collect::<Vec<_>>().join("-")
}

fn kinds(region: Component, field: &[u8], shows_with: impl Fn(usize, usize, &[u8]) -> bool) -> Vec<String> {
    if region == Component::Host && matches!(field, [b'[', .., b']']) {
        return vec!["ip-literal".to_owned()];
    }
    let mut kinds = Vec::new();
    let mut at = 0;
    while let Some(&byte) = field.get(at) {
        let escaped = escape_at(field, at);
        kinds.extend(match (region, byte) {
            _ if escaped.is_some() => {
                let others = b"a/.\0\xFF"
                    .iter()
                    .filter(|&&other| shows_with(at, 3, format!("%{other:02x}").as_bytes()));
                let classes: BTreeSet<_> =
                    others.copied().chain(escaped).map(|byte| Class::of(byte).name()).collect();
                Some(if classes.len() > 1 {
                    "escape".to_owned()
                } else {
                    format!("escaped-{}", either(classes))
                })
            }
            (Component::Path, b'/') => (field.get(at + 1) == Some(&b'/')).then(|| "double-slash".to_owned()),
            // The second-plainest letter is only needed to differ from the first.
            (Component::Scheme, b'a'..=b'z') | (_, b'a' | b'b') => None,
            (Component::Port, b'0'..=b'9') => (field.len() > 1).then(|| "number".to_owned()),
            _ => {
                let others = STAND_INS
                    .iter()
                    .filter(|&&other| STAND_INS.contains(&byte) && shows_with(at, 1, &[other]));
                Some(either(others.chain([&byte]).map(|&byte| Class::of(byte).name()).collect()))
            }
        });
        at += if escaped.is_some() { 3 } else { 1 };
    }
    kinds
}

fn either(names: BTreeSet<&str>) -> String {
    match Vec::from_iter(names).as_slice() {
        [first, rest @ ..] if rest.len() > 1 => format!("{first}-or-{}-more", rest.len()),
        names => names.join("-or-"),
    }
}

/// The classes in a case that are neither plain nor structure.
fn odd_classes(bytes: impl Iterator<Item = u8>) -> BTreeSet<&'static str> {
    bytes
        .filter(|byte| !byte.is_ascii_lowercase() && !b"/:?#".contains(byte))
        .map(|byte| Class::of(byte).name())
        .collect()
}

fn bytes(case: &Case) -> impl Iterator<Item = u8> {
    case.input.iter().chain(&case.base).copied()
}

/// Whether both have the same kinds of bytes, beside letters, digits and the delimiters of a URL.
pub(crate) fn has_same_marks(a: &Case, b: &Case) -> bool {
    let marks = |case| odd_classes(bytes(case).filter(|&byte| !byte.is_ascii_digit() && byte != b'@'));
    marks(a) == marks(b)
}

/// Says whether a candidate has only odd bytes of the kinds that the source has, raw or escaped. A
/// minimizer that could bring in others would turn a rare fault into a common one.
pub(crate) fn stays_within(source: &Case) -> impl Fn(&Case) -> bool + use<> {
    let decoded = [percent::decode(&source.input), percent::decode(&source.base)].concat();
    let allowed = odd_classes(bytes(source).chain(decoded));
    move |candidate| odd_classes(bytes(candidate)).is_subset(&allowed)
}

/// [`stays_within`], and no `//` in a path unless the source has one: to delete a segment would make it.
pub(super) fn adds_none(standard: Standard, source: &Case) -> impl Fn(&Case) -> bool + use<> {
    let op = source.op;
    let doubles = move |text: &[u8]| {
        regions(op, standard, text)
            .any(|(region, field)| region == Component::Path && field.windows(2).any(|pair| pair == b"//"))
    };
    let may_double =
        [&source.input, &source.base].iter().any(|text| doubles(text) || doubles(&percent::decode(text)));
    let stays_within = stays_within(source);
    move |candidate| {
        stays_within(candidate) && (may_double || !doubles(&candidate.input) && !doubles(&candidate.base))
    }
}

/// The case with the witness's odd bytes made plain, to see whether another fault is left in it.
pub(crate) fn repaired(case: &Case, witness: &Case) -> Case {
    let odd = odd_classes(bytes(witness));
    let repair =
        |text: &[u8]| {
            text.iter()
                .map(|&byte| {
                    if odd.contains(Class::of(byte).name()) && !byte.is_ascii_lowercase() {
                        b'a'
                    } else {
                        byte
                    }
                })
                .collect()
        };
    Case { op: case.op, input: repair(&case.input), base: repair(&case.base) }
}
