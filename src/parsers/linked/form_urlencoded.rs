//! The `form_urlencoded` crate. It has no look-up, so it chooses no duplicate.

use super::adapter::Crate;
use crate::model::{Component, Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "form-urlencoded",
    package: "form_urlencoded",
    version: env!("PINNED_form_urlencoded"),
    standard: Standard::Whatwg,
    ops: &[Op::Query],
    read,
    snippets: &[],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    Reading::accepted().with_pairs(Component::Pairs, form_urlencoded::parse(request.input).into_owned())
}

/// The decoding that users of `url` and `http` apply to a path's segments and to a query.
#[inline]
pub(super) fn decode_target<'a>(segments: impl Iterator<Item = &'a str>, query: Option<&str>) -> Reading {
    let segments = segments.map(|segment| percent_encoding::percent_decode_str(segment).collect::<Vec<u8>>());
    let pairs = form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned();
    Reading::accepted().with_segments(segments).with_pairs(Component::Pairs, pairs)
}
