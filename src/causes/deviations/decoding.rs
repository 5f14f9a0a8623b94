//! The models of `query` and `percent`, and their deviations. No RFC says how a query splits, so a
//! parser of either standard is held to the form parser's pairs.

use std::collections::BTreeMap;

use super::{Switches, nesting};
use crate::causes::Clause::{Rfc, Url};
use crate::causes::Example::Of;
use crate::causes::cause::FORM_PARSER;
use crate::causes::characters::digit;
use crate::causes::{Cause, Stance};
use crate::model::{Component, ComponentSet, Op, Reading, Request, list};
use crate::parsers::plain_decoding::Pair;
use crate::parsers::{Standard, plain, plain_decoding, references};
use crate::strict::percent::{escape, escape_at};
use crate::whatwg::percent;

pub(super) static ALL: &[&Cause] = &[
    &QUESTION_MARK_DROPPED,
    &BAD_ESCAPE_SWALLOWS,
    &INVALID_UTF8_KEPT,
    &NUMERIC_KEY_RESPELLED,
    &LONE_EQUALS_DROPPED,
    &LAST_DUPLICATE_WINS,
    &ESCAPED_NUMBER_WINS,
    &BAD_ESCAPE_KEPT,
    &RAW_BYTE_REFUSED,
    &EMPTY_FIELD_KEPT,
    &SEMICOLON_REFUSED,
    &INVALID_UTF8_REPLACED,
    &RAW_CHARACTERS_CUT,
    &PLUS_DECODED_AS_SPACE,
    &SIGNED_ESCAPE,
    &UNDECODABLE_REFUSED,
    &DECODED_AS_TEXT,
    &FOREIGN_DIGIT_IN_ESCAPE,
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

pub(super) static NUMERIC_KEY_RESPELLED: Cause = Cause {
    name: "numeric-key-respelled",
    text: "A key of digits is read as a number, so `01` and `1` are one key. They should stay two.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "01=a")],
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

static BAD_ESCAPE_KEPT: Cause = Cause {
    name: "bad-escape-kept",
    text: "A decoder keeps a `%` that starts no escape. RFC 3986 does not say how to decode such text.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Of(Op::Percent, "100%")],
    stance: Stance::Permitted,
};

static RAW_BYTE_REFUSED: Cause = Cause {
    name: "raw-byte-refused",
    text: "A decoder refuses a raw byte that no query could hold. RFC 3986 does not say how to decode such text.",
    clauses: &[Rfc(3986, "2")],
    examples: &[Of(Op::Percent, "a b")],
    stance: Stance::Permitted,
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

static PLUS_DECODED_AS_SPACE: Cause = Cause {
    name: "plus-decoded-as-space",
    text: "A decoder made for forms reads `+` as a space. In a path it is a plus.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Percent, "a+b")],
    stance: Stance::Permitted,
};

static SIGNED_ESCAPE: Cause = Cause {
    name: "signed-escape",
    text: "A sign is accepted in place of the first digit of an escape, so `%+a` is a newline.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Of(Op::Percent, "%+a")],
    stance: Stance::Bug,
};

static UNDECODABLE_REFUSED: Cause = Cause {
    name: "undecodable-refused",
    text: "A decoder that gives text refuses a bad escape, and bytes that are not UTF-8. The URL Standard's gives \
           bytes, and never fails.",
    clauses: &[Url("percent-decode", "percent-decode")],
    examples: &[Of(Op::Percent, "100%"), Of(Op::Percent, "%FF")],
    stance: Stance::Permitted,
};

static DECODED_AS_TEXT: Cause = Cause {
    name: "decoded-as-text",
    text: "A decoder gives text, with U+FFFD for bytes that are not UTF-8, so different inputs give one value.",
    clauses: &[Rfc(3986, "2.5")],
    examples: &[Of(Op::Percent, "%FF")],
    stance: Stance::Permitted,
};

static FOREIGN_DIGIT_IN_ESCAPE: Cause = Cause {
    name: "foreign-digit-in-escape",
    text: "The digits of other scripts and fullwidth letters are accepted in an escape.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Of(Op::Percent, "%\u{664}\u{FF21}")],
    stance: Stance::Bug,
};

pub(super) fn predict_percent(
    standard: Standard,
    request: &Request<'_>,
    switches: &mut Switches<'_>,
) -> Reading {
    let mut input = with_ascii_digits(request.input, switches);
    for at in 0..input.len() {
        match input[at..] {
            [b'%', b'+', digit, ..] | [b'%', b'-', digit @ b'0', ..]
                if digit.is_ascii_hexdigit() && switches.fire(&SIGNED_ESCAPE) =>
            {
                input[at + 1] = b'0'
            }
            [b'+', ..] if switches.fire(&PLUS_DECODED_AS_SPACE) => input[at] = b' ',
            _ => {}
        }
    }
    let decoded = percent::decode(&input);
    let is_text = std::str::from_utf8(&decoded).is_ok();
    if !is_text && switches.fire(&DECODED_AS_TEXT) {
        input = percent::encode(&*String::from_utf8_lossy(&decoded), &percent::COMPONENT).into_bytes();
    }
    let mut reading = references::of(standard).read(&Request { input: &input, ..*request });
    // What the decoder refuses only as its policy, a model accepts.
    if reading.invalid.is_empty() || switches.fire(&BAD_ESCAPE_KEPT) {
        reading.set_invalid(ComponentSet::default());
    }
    if plain::stray_bytes(Component::Query, request.input).any(|byte| byte != b'%')
        && switches.fire(&RAW_BYTE_REFUSED)
        || standard == Standard::Whatwg
            && (!is_text || crate::strict::percent::decode_bytes(request.input).is_err())
            && switches.fire(&UNDECODABLE_REFUSED)
    {
        reading.set_invalid(ComponentSet::of(Component::Acceptance));
    }
    reading
}

pub(super) fn predict_query(
    standard: Standard,
    request: &Request<'_>,
    switches: &mut Switches<'_>,
) -> Reading {
    let reference = references::of(standard).read(request);
    let query = request
        .input
        .strip_prefix(b"?")
        .filter(|_| switches.fire(&QUESTION_MARK_DROPPED))
        .unwrap_or(request.input);
    let mut pairs = Vec::new();
    for field in query.split_inclusive(|&byte| byte == b'&') {
        let Some((key, value)) = plain_decoding::fields(field).next() else {
            pairs.extend(switches.fire(&EMPTY_FIELD_KEPT).then(Pair::default));
            continue;
        };
        let key = respelled_key(key, switches).unwrap_or_else(|| decode(standard, key, switches));
        pairs.push((key, decode(standard, value, switches)));
    }
    if pairs == [Default::default()] && switches.fire(&LONE_EQUALS_DROPPED) {
        pairs.clear();
    }
    let mut reading = plain_decoding::query(&pairs);
    let mut choose = |cause, candidates: Vec<&Pair>| {
        let last: BTreeMap<_, _> = candidates.into_iter().map(|(key, value)| (key, value)).collect();
        let chosen = list::of_pairs(last);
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
        reading = reading.with_nested(nesting::predict(query, switches).as_ref());
    }
    if query.contains(&b';') && switches.fire(&SEMICOLON_REFUSED) {
        reading.set_invalid(ComponentSet::of(Component::Acceptance));
    }
    reading
}

fn with_ascii_digits(input: &[u8], switches: &mut Switches<'_>) -> Vec<u8> {
    let Some(text) = std::str::from_utf8(input)
        .ok()
        .filter(|text| !text.is_ascii() && switches.is_on(&FOREIGN_DIGIT_IN_ESCAPE))
    else {
        return input.to_vec();
    };
    let mut characters: Vec<char> = text.chars().collect();
    for at in 0..characters.len() {
        let is_in_escape = characters[at.saturating_sub(2)..at].contains(&'%');
        let ascii = match characters[at] {
            c @ ('\u{FF21}'..='\u{FF26}' | '\u{FF41}'..='\u{FF46}') => char::from_u32(u32::from(c) - 0xFEE0),
            c => digit(c).filter(|_| !c.is_ascii()).map(char::from),
        };
        characters[at] = ascii
            .filter(|_| is_in_escape && switches.fire(&FOREIGN_DIGIT_IN_ESCAPE))
            .unwrap_or(characters[at]);
    }
    String::from_iter(characters).into_bytes()
}

/// The key as a number, if that spells it otherwise.
pub(super) fn respelled_key(raw: &[u8], switches: &mut Switches<'_>) -> Option<Vec<u8>> {
    let number: u32 = std::str::from_utf8(raw)
        .ok()
        .filter(|digits| digits.len() > 1 && digits.starts_with('0'))?
        .parse()
        .ok()?;
    switches.fire(&NUMERIC_KEY_RESPELLED).then(|| number.to_string().into_bytes())
}

fn decode(standard: Standard, raw: &[u8], switches: &mut Switches<'_>) -> Vec<u8> {
    let mut decoded = plain_decoding::decode_form(raw);
    if let Some(swallowing) = raw.contains(&b'%').then(|| decode_swallowing(raw))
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
            _ => switches.fire(&INVALID_UTF8_REPLACED),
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
