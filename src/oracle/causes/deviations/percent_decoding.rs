//! The model of `percent`, and its deviations.

use super::Switches;
use crate::model::{Component, ComponentSet, Op, Reading, Request};
use crate::operations::plain_split;
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::cause::FORM_PARSER;
use crate::oracle::causes::shared::unicode_digits::digit;
use crate::oracle::causes::{Cause, Example::Of, Stance};
use crate::parsers::{Standard, references};
use crate::whatwg::percent;

pub(super) static ALL: &[&Cause] = &[
    &BAD_ESCAPE_KEPT,
    &RAW_BYTE_REFUSED,
    &PLUS_DECODED_AS_SPACE,
    &SIGNED_ESCAPE,
    &UNDECODABLE_REFUSED,
    &DECODED_AS_TEXT,
    &FOREIGN_DIGIT_IN_ESCAPE,
];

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

pub(super) fn predict(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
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
    if plain_split::stray_bytes(Component::Query, request.input).any(|byte| byte != b'%')
        && switches.fire(&RAW_BYTE_REFUSED)
        || standard == Standard::Whatwg
            && (!is_text || crate::strict::percent::decode_bytes(request.input).is_err())
            && switches.fire(&UNDECODABLE_REFUSED)
    {
        reading.set_invalid(ComponentSet::of(Component::Acceptance));
    }
    reading
}

fn with_ascii_digits(input: &[u8], switches: &mut Switches<'_>) -> Vec<u8> {
    let text = match std::str::from_utf8(input) {
        Ok(text) if !text.is_ascii() && switches.is_on(&FOREIGN_DIGIT_IN_ESCAPE) => text,
        _ => return input.to_vec(),
    };
    let mut characters: Vec<char> = text.chars().collect();
    for at in 0..characters.len() {
        let is_in_escape = characters[at.saturating_sub(2)..at].contains(&'%');
        let ascii = match characters[at] {
            c @ ('\u{FF21}'..='\u{FF26}' | '\u{FF41}'..='\u{FF46}') => char::from_u32(u32::from(c) - 0xFEE0),
            c if c.is_ascii() => None,
            c => digit(c).map(char::from),
        };
        if let Some(ascii) = ascii
            && is_in_escape
            && switches.fire(&FOREIGN_DIGIT_IN_ESCAPE)
        {
            characters[at] = ascii;
        }
    }
    String::from_iter(characters).into_bytes()
}
