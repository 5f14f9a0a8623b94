//! The plain decoding: segments and pairs for any input, as bytes, with bad escapes kept. It is to
//! `target`, `query` and `percent` what the plain split is to `parse`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::model::{Component, ComponentSet, Reading};
use crate::strict::percent::{EncodeSet, encode};
use crate::strict::split;
use crate::whatwg::{form, percent};

pub(crate) type Pair = (Vec<u8>, Vec<u8>);

/// With dot segments removed. An input without its leading slash has no fields.
pub(crate) fn target(input: &[u8]) -> Reading {
    let parts = split::from_path(input);
    if !parts.path.starts_with(b"/") {
        return Reading::accepted();
    }
    let mut kept: Vec<Cow<'_, [u8]>> = Vec::new();
    let mut ends_in_dots = false;
    for segment in segments(parts.path) {
        ends_in_dots = matches!(&*segment, b"." | b"..");
        match &*segment {
            b"." => {}
            b".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    kept.extend(ends_in_dots.then(Cow::default));
    Reading::accepted()
        .with_segments(kept)
        .with_pairs(Component::Pairs, pairs(parts.query.unwrap_or_default()))
}

/// What an application makes of a parser's path and query: it decodes each segment, and reads a form.
pub(crate) fn of_parsed(parsed: &Reading) -> Reading {
    if parsed.exposed.is_empty() {
        return parsed.clone();
    }
    let parts = parsed.parts();
    let pairs = form::parse(parts.query.unwrap_or_default());
    let mut reading =
        Reading::accepted().with_segments(segments(parts.path)).with_pairs(Component::Pairs, pairs);
    let decoded_name = |component| match component {
        Component::Path => Component::Segments,
        Component::Query => Component::Pairs,
        other => other,
    };
    reading.set_invalid(parsed.invalid.iter().map(decoded_name).collect());
    reading
}

fn segments(path: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    path.split(|&byte| byte == b'/').skip(1).map(percent::decode)
}

/// The raw keys and values of a query, without its empty fields.
pub(crate) fn fields(query: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let halves = |field| split::cut(field, memchr::memchr(b'=', field));
    query
        .split(|&byte| byte == b'&')
        .filter(|field| !field.is_empty())
        .map(halves)
        .map(|(key, value)| (key, value.unwrap_or_default()))
}

pub(crate) fn pairs(query: &[u8]) -> Vec<Pair> {
    fields(query).map(|(key, value)| (decode_form(key), decode_form(value))).collect()
}

pub(crate) fn decode_form(part: &[u8]) -> Vec<u8> {
    part.split(|&byte| byte == b'+').map(percent::decode).collect::<Vec<_>>().join(&b' ')
}

/// The pairs, and the first value of each key as the chosen one.
pub(crate) fn query<K: AsRef<[u8]>, V: AsRef<[u8]>>(pairs: &[(K, V)]) -> Reading {
    let borrowed = || pairs.iter().map(|(key, value)| (key.as_ref(), value.as_ref()));
    let first: BTreeMap<&[u8], &[u8]> = borrowed().rev().collect();
    Reading::accepted().with_pairs(Component::Pairs, borrowed()).with_pairs(Component::Chosen, first)
}

/// Only a bad escape breaks the standard.
pub(crate) fn percent(input: &[u8]) -> Reading {
    let decoded = percent::decode(input);
    let encoded = encode(&*decoded, EncodeSet::Component);
    let mut reading = Reading::accepted()
        .with(Component::Decoded, Some(&decoded))
        .with(Component::Encoded, Some(&*encoded));
    if crate::strict::percent::decode_bytes(input).is_err() {
        reading.set_invalid(ComponentSet::of(Component::Decoded));
    }
    reading
}
