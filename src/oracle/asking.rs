//! Puts a request in a way that a parser has, and makes its answer one that can be compared.

use crate::model::{Case, Op, Purpose, Reading, Request, Setter, Standard};
use crate::operations::relative;
use crate::parsers::Parser;

/// How this parser is asked to parse a text. A mode that has only setters does it as it sets `href`.
pub(super) fn to_parse(parser: &dyn Parser, text: &[u8]) -> Case {
    if parser.supports(Op::Parse) {
        Case::new(Op::Parse, text)
    } else {
        Case { op: Op::Set, input: Setter::Href.with(text), base: b"x:".into() }
    }
}

pub(super) fn parse_all(parser: &dyn Parser, texts: &[&[u8]], purpose: Purpose) -> Vec<Reading> {
    let cases: Vec<Case> = texts.iter().map(|text| to_parse(parser, text)).collect();
    // Only the URL Standard says that to set `href` is to parse.
    let can_parse = |case: &Case| {
        parser.supports(case.op) && (case.op == Op::Parse || parser.standard() == Standard::Whatwg)
    };
    if !cases.first().is_some_and(can_parse) {
        return vec![Reading::skipped(); cases.len()];
    }
    parser.read_all(&cases.iter().map(|case| case.request(purpose)).collect::<Vec<_>>())
}

/// The reference that `relative` gives is judged by where it leads.
#[inline]
pub(super) fn completed(parser: &dyn Parser, request: &Request<'_>, reading: Reading) -> Reading {
    if request.op == Op::Relative { relative::followed(parser.standard(), request, reading) } else { reading }
}
