//! From the strict decoder to the others, on `target`, `query` and `percent`.
//!
//! The decoder's own error says why it refuses what the others accept.

use super::request_target;
use super::rewriting::{Rewriting, StepResult};
use super::whatwg::{field_normalization, splitting};
use crate::model::{Component, Op, Reading, Request, list_field};
use crate::operations::plain_decoding;
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::Example::{Of, Repeated};
use crate::oracle::causes::cause::FORM_PARSER;
use crate::oracle::causes::{Cause, Stance};
use crate::strict::charset::Charset;
use crate::strict::{ErrorKind, split};
use crate::whatwg;

pub(super) static ALL: &[&Cause] = &[
    &NOT_UTF8,
    &CONTROL_IN_PATH,
    &EMPTY_FIELD,
    &EMPTY_KEY,
    &DECODER_LIMITS,
    &REPLACEMENT_CHARACTER,
    &MARKS_UNESCAPED,
    &TARGET_KEEPS_DOTS,
];

static NOT_UTF8: Cause = Cause {
    name: "not-utf8",
    text: "The strict decoder refuses escapes that are not UTF-8, as its own policy. The standards let them pass.",
    clauses: &[Url("percent-decode", "percent-decode"), Rfc(3986, "2.1")],
    examples: &[Of(Op::Target, "/%C0%AF"), Of(Op::Percent, "%FF")],
    stance: Stance::StandardsDiffer,
};

static CONTROL_IN_PATH: Cause = Cause {
    name: "control-in-path",
    text: "The strict decoder refuses a path that decodes to a control character, as its own policy. The standards \
           let it pass.",
    clauses: &[Rfc(3986, "7.3")],
    examples: &[Of(Op::Target, "/secret%00.png")],
    stance: Stance::StandardsDiffer,
};

static EMPTY_FIELD: Cause = Cause {
    name: "empty-field",
    text: "The strict decoder refuses an empty query field, as its own policy. The form parser skips it.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "a=1&&b=2"), Of(Op::Target, "/?a=1&")],
    stance: Stance::StandardsDiffer,
};

static EMPTY_KEY: Cause = Cause {
    name: "empty-key",
    text: "The strict decoder refuses an empty key, as its own policy. The form parser gives a pair for it.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "=v"), Of(Op::Target, "/?=v")],
    stance: Stance::StandardsDiffer,
};

static DECODER_LIMITS: Cause = Cause {
    name: "decoder-limits",
    text: "The strict decoder limits the length and the number of segments and pairs, as its own policy.",
    clauses: &[Rfc(9110, "4.1")],
    examples: &[Repeated(Op::Target, "", "/a", 257)],
    stance: Stance::StandardsDiffer,
};

static REPLACEMENT_CHARACTER: Cause = Cause {
    name: "replacement-character",
    text: "The form parser turns bytes that are not UTF-8 into U+FFFD, so different keys or values become the same.",
    clauses: &[FORM_PARSER, Rfc(3986, "2.1")],
    examples: &[Of(Op::Query, "k=%FF"), Of(Op::Target, "/?k=%FF")],
    stance: Stance::StandardsDiffer,
};

static MARKS_UNESCAPED: Cause = Cause {
    name: "marks-unescaped",
    text: "The URL Standard's component set leaves `!'()*` raw. RFC 3986 reserves them, so data escapes them.",
    clauses: &[Url("component percent-encode set", "component-percent-encode-set"), Rfc(3986, "2.2")],
    examples: &[Of(Op::Percent, "it's")],
    stance: Stance::StandardsDiffer,
};

static TARGET_KEEPS_DOTS: Cause = Cause {
    name: "target-keeps-dots",
    text: "The grammar of a request target keeps `.` and `..` segments, raw or escaped, for the application to \
           handle. The strict decoder removes them.",
    clauses: &[Rfc(9112, "3.2.1"), Rfc(3986, "5.2.4")],
    examples: &[Of(Op::Target, "/public/%2e%2e/admin")],
    stance: Stance::StandardsDiffer,
};

pub(super) fn to_whatwg(rewriting: &mut Rewriting, request: &Request<'_>) -> StepResult {
    if let Some(cause) = rewriting.now.error.and_then(|error| cause_of_refusal(error.kind())) {
        rewriting.accept(cause);
    }
    match request.op {
        Op::Target => rewrite_target(rewriting, request.as_text().unwrap_or_default().0),
        Op::Percent => unescape_marks(rewriting),
        _ => {}
    }
    if rewriting.now.exposed.contains(Component::Pairs)
        && std::str::from_utf8(rewriting.value(Component::Pairs)).is_err()
    {
        let strings = list_field::strings(rewriting.value(Component::Pairs));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let pairs: Vec<_> = strings.chunks_exact(2).map(|pair| (text(&pair[0]), text(&pair[1]))).collect();
        let replaced = plain_decoding::query(&pairs);
        for component in replaced.exposed.and(rewriting.now.exposed).iter() {
            rewriting.rewrite(&REPLACEMENT_CHARACTER, component, replaced.value(component));
        }
    }
    Ok(())
}

pub(super) fn to_request_target(rewriting: &mut Rewriting, input: &[u8]) -> StepResult {
    let kept = plain_decoding::of_parsed(&Reading::from_parts(&split::from_path(input), Default::default()));
    rewriting.rewrite(&TARGET_KEEPS_DOTS, Component::Segments, kept.value(Component::Segments));
    Ok(())
}

fn cause_of_refusal(kind: ErrorKind) -> Option<&'static Cause> {
    Some(match kind {
        ErrorKind::InvalidByte => &field_normalization::STRAY_BYTE,
        ErrorKind::InvalidEscape => &field_normalization::BAD_ESCAPE,
        ErrorKind::UnexpectedFragment => &request_target::TARGET_HAS_NO_FRAGMENT,
        ErrorKind::InvalidUtf8 => &NOT_UTF8,
        ErrorKind::ControlCharacter => &CONTROL_IN_PATH,
        ErrorKind::EmptyField => &EMPTY_FIELD,
        ErrorKind::EmptyKey => &EMPTY_KEY,
        ErrorKind::TooLong | ErrorKind::TooManySegments | ErrorKind::TooManyPairs => &DECODER_LIMITS,
        _ => return None,
    })
}

fn rewrite_target(rewriting: &mut Rewriting, input: &str) {
    let trimmed = input.trim_end_matches(whatwg::is_c0_or_space);
    let untabbed = trimmed.replace(whatwg::is_tab_or_newline, "");
    let (path, rest) = untabbed.split_at(untabbed.find(['?', '#']).unwrap_or(untabbed.len()));
    let slashed = path.replace('\\', "/") + rest;
    let steps = [
        (&splitting::ENDS_TRIMMED, input, trimmed),
        (&splitting::TAB_REMOVED, trimmed, &untabbed),
        (&splitting::BACKSLASH, &untabbed, &slashed),
    ];
    for (cause, _, after) in steps.into_iter().filter(|(_, before, after)| before != after) {
        rewriting.resplit(cause, plain_decoding::target(after.as_bytes()));
    }
}

fn unescape_marks(rewriting: &mut Rewriting) {
    static MARKS: Charset = Charset::of(b"!'()*");
    let encode = |byte: &u8| match MARKS.contains(*byte) {
        true => vec![*byte],
        false => crate::strict::percent::encode(&[*byte], crate::strict::percent::EncodeSet::Component)
            .as_bytes()
            .to_vec(),
    };
    let encoded: Vec<u8> = rewriting.value(Component::Decoded).iter().flat_map(encode).collect();
    rewriting.rewrite(&MARKS_UNESCAPED, Component::Encoded, Some(&encoded));
}
