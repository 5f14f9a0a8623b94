//! The reference for the URL Standard.

use super::accepted;
use crate::model::{Component, Op, Reading, Request};
use crate::parsers::{Parser, describe, plain_decoding, url_of_target};
use crate::whatwg::{self, Failure, Url, form, percent};

pub(super) struct Whatwg;

impl Parser for Whatwg {
    describe!("whatwg", "2026-08", Whatwg, [Parse, Resolve, Normalize, Target, Query, Percent]);

    fn read(&self, request: &Request<'_>) -> Reading {
        read_whatwg(request, whatwg::parse)
    }
}

/// The reading of a parser that follows the standard, and has `parse_url` as its basic URL parser.
pub(crate) fn read_whatwg(
    request: &Request<'_>,
    mut parse_url: impl FnMut(&str, Option<&Url>) -> Result<Url, Failure>,
) -> Reading {
    let mut parse = |input: &str, base: Option<&str>| {
        let base = base.map(|base| parse_url(base, None)).transpose();
        match base.and_then(|base| parse_url(input, base.as_ref())) {
            Ok(url) => url.with_parts(|parts| accepted(request, parts)),
            Err(whatwg::host::NO_VERDICT) => Reading::skipped(),
            Err(failure) => Reading::rejected(request, failure),
        }
    };
    match request.op {
        // To parse is to normalize.
        Op::Parse | Op::Resolve | Op::Roundtrip | Op::Normalize => {
            request.as_text().map_or_else(Reading::skipped, |(input, base)| parse(input, base))
        }
        Op::Target => url_of_target(request)
            .map_or_else(Reading::skipped, |url| plain_decoding::of_parsed(&parse(&url, None))),
        Op::Query => plain_decoding::query(&form::parse(request.input)),
        Op::Percent => {
            let decoded = percent::decode(request.input);
            let encoded = percent::encode(&decoded, &percent::COMPONENT);
            Reading::accepted()
                .with(Component::Decoded, Some(decoded))
                .with(Component::Encoded, Some(encoded))
        }
    }
}
