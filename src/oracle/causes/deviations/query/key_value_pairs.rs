//! Deviations in how a query is split into pairs and decoded. No RFC says how a query splits, so a
//! parser of either standard is held to the form parser's pairs.

use std::collections::BTreeMap;

use super::{nested_keys, numeric_keys};
use crate::model::{Component, ComponentSet, Op, Reading, Request, list_field};
use crate::operations::plain_decoding;
use crate::operations::plain_decoding::Pair;
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::cause::FORM_PARSER;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Example::Of, Stance};
use crate::parsers::{Standard, references};
use crate::strict::percent::{escape, escape_at};

pub(crate) static ALL: &[&Cause] = &[
    &QUESTION_MARK_DROPPED,
    &BAD_ESCAPE_SWALLOWS,
    &INVALID_UTF8_KEPT,
    &numeric_keys::NUMERIC_KEY_RESPELLED,
    &LONE_EQUALS_DROPPED,
    &LAST_DUPLICATE_WINS,
    &ESCAPED_NUMBER_WINS,
    &EMPTY_FIELD_KEPT,
    &SEMICOLON_REFUSED,
    &INVALID_UTF8_REPLACED,
    &RAW_CHARACTERS_CUT,
];

static QUESTION_MARK_DROPPED: Cause = Cause {
    name: "question-mark-dropped",
    text: "A leading `?` is dropped, as the constructor of `URLSearchParams` does. In a query it is part of the key.",
    clauses: &[Url("URLSearchParams constructor", "dom-urlsearchparams-urlsearchparams")],
    examples: &[Of(Op::Query, "?admin=1")],
    stance: Stance::Permitted,
};

static BAD_ESCAPE_SWALLOWS: Cause = Cause {
    name: "bad-escape-swallows",
    text: "The byte that spoils an escape is not decoded: `%+` keeps its plus, and `%%41` its `%41`. Only the `%` \
           should stay as it is.",
    clauses: &[Url("percent-decode", "percent-decode")],
    examples: &[Of(Op::Query, "k=%%41"), Of(Op::Query, "k=%4+")],
    stance: Stance::Bug,
};

static INVALID_UTF8_KEPT: Cause = Cause {
    name: "invalid-utf8-kept",
    text: "Bytes that are not UTF-8 stay in a key or a value, where they should become U+FFFD. In Rust that makes a \
           `&str` which is not UTF-8, and so undefined behaviour in safe code.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "k=%FF")],
    stance: Stance::Bug,
};

static LONE_EQUALS_DROPPED: Cause = Cause {
    name: "lone-equals-dropped",
    text: "The query `=` has no pair. The form parser gives one, with an empty key and an empty value.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "=")],
    stance: Stance::Permitted,
};

static LAST_DUPLICATE_WINS: Cause = Cause {
    name: "last-duplicate-wins",
    text: "A look-up gives the last value of a repeated key, where `URLSearchParams` and the strict decoder give the \
           first. No standard chooses for other APIs.",
    clauses: &[Url("URLSearchParams get()", "dom-urlsearchparams-get")],
    examples: &[Of(Op::Query, "role=user&role=admin")],
    stance: Stance::Permitted,
};

static ESCAPED_NUMBER_WINS: Cause = Cause {
    name: "escaped-number-wins",
    text: "Of a numeric key that is given both raw and with an escape, the escaped one wins wherever it stands. They \
           are the same key, so their order should decide.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "7=a&%37=b&7=c")],
    stance: Stance::Bug,
};

static EMPTY_FIELD_KEPT: Cause = Cause {
    name: "empty-field-kept",
    text: "An empty field before an `&` gives a pair with an empty key. The form parser skips it.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "a=1&&b=2")],
    stance: Stance::Permitted,
};

static SEMICOLON_REFUSED: Cause = Cause {
    name: "semicolon-refused",
    text: "A query with a `;` is refused, because some parsers split there. The form parser takes it as data.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "a=1;b=2")],
    stance: Stance::Permitted,
};

static INVALID_UTF8_REPLACED: Cause = Cause {
    name: "invalid-utf8-replaced",
    text: "Decoded bytes that are not UTF-8 become U+FFFD, so different inputs give one value.",
    clauses: &[Rfc(3986, "2.5")],
    examples: &[Of(Op::Query, "k=%FF")],
    stance: Stance::Permitted,
};

static RAW_CHARACTERS_CUT: Cause = Cause {
    name: "raw-characters-cut",
    text: "If a key or a value has escapes and one of them is bad or not UTF-8, each raw character in it is cut to its lowest \
           byte.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "k=%FF\u{142}")],
    stance: Stance::Bug,
};

pub(crate) fn predict(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let reference = references::of(standard).read(request);
    let query = match request.input {
        [b'?', rest @ ..] if switches.fire(&QUESTION_MARK_DROPPED) => rest,
        whole => whole,
    };
    let mut pairs = Vec::new();
    for field in query.split_inclusive(|&byte| byte == b'&') {
        let Some((key, value)) = plain_decoding::fields(field).next() else {
            pairs.extend(switches.fire(&EMPTY_FIELD_KEPT).then(Pair::default));
            continue;
        };
        let key = numeric_keys::as_number(key, switches).unwrap_or_else(|| decode(standard, key, switches));
        pairs.push((key, decode(standard, value, switches)));
    }
    if pairs == [Default::default()] && switches.fire(&LONE_EQUALS_DROPPED) {
        pairs.clear();
    }
    let mut reading = plain_decoding::query(&pairs);
    let mut choose = |cause, candidates: Vec<&Pair>| {
        let last: BTreeMap<_, _> = candidates.into_iter().map(|(key, value)| (key, value)).collect();
        let chosen = list_field::of_pairs(last);
        if reading.value(Component::Chosen) != Some(&chosen) && switches.fire(cause) {
            reading.set(Component::Chosen, Some(&chosen));
        }
    };
    choose(&LAST_DUPLICATE_WINS, pairs.iter().collect());
    if query.contains(&b'%') {
        let mut numbers_first: Vec<_> = plain_decoding::fields(query).zip(&pairs).collect();
        numbers_first.sort_by_key(|((raw_key, _), _)| !raw_key.iter().all(u8::is_ascii_digit));
        choose(&ESCAPED_NUMBER_WINS, numbers_first.into_iter().map(|(_, pair)| pair).collect());
    }
    if reference.exposed.contains(Component::Nested) {
        reading = reading.with_nested(nested_keys::predict(query, switches).as_ref());
    }
    if query.contains(&b';') && switches.fire(&SEMICOLON_REFUSED) {
        reading.set_invalid(ComponentSet::of(Component::Acceptance));
    }
    reading
}

fn decode(standard: Standard, raw: &[u8], switches: &mut Switches<'_>) -> Vec<u8> {
    let mut decoded = plain_decoding::decode_form(raw);
    if raw.contains(&b'%')
        && let swallowing = decode_swallowing(raw)
        && swallowing != decoded
        && switches.fire(&BAD_ESCAPE_SWALLOWS)
    {
        decoded = swallowing;
    }
    let has_escape = || {
        let without_pluses: Vec<u8> = raw.iter().copied().filter(|&byte| byte != b'+').collect();
        (0..raw.len()).any(|at| escape_at(&without_pluses, at).is_some())
    };
    let is_flawed =
        || std::str::from_utf8(&decoded).is_err() || crate::strict::percent::decode_bytes(raw).is_err();
    if let Ok(text) = std::str::from_utf8(raw)
        && !text.is_ascii()
        && has_escape()
        && is_flawed()
        && switches.fire(&RAW_CHARACTERS_CUT)
    {
        let cut = |unit: u16| if unit < 0x80 { vec![unit as u8] } else { escape(unit as u8).into() };
        decoded = plain_decoding::decode_form(&text.encode_utf16().flat_map(cut).collect::<Vec<u8>>());
    }
    let is_replaced = std::str::from_utf8(&decoded).is_err()
        && match standard {
            Standard::Whatwg => !switches.fire(&INVALID_UTF8_KEPT),
            Standard::Rfc3986 | Standard::RequestTarget => switches.fire(&INVALID_UTF8_REPLACED),
        };
    if is_replaced { String::from_utf8_lossy(&decoded).into_owned().into_bytes() } else { decoded }
}

fn decode_swallowing(mut raw: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::new();
    while let Some(bad) = (0..raw.len()).find(|&at| raw[at] == b'%' && escape_at(raw, at).is_none()) {
        let is_digit = raw.get(bad + 1).is_some_and(u8::is_ascii_hexdigit);
        let end = raw.len().min(bad + if is_digit { 3 } else { 2 });
        decoded.extend(plain_decoding::decode_form(&raw[..bad]));
        decoded.extend_from_slice(&raw[bad..end]);
        raw = &raw[end..];
    }
    [decoded, plain_decoding::decode_form(raw)].concat()
}
