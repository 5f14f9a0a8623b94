//! The `percent-encoding` crate. It has no sets of its own, so it gets the standard's component set.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

use super::adapter::Crate;
use crate::model::Component::{Decoded, Encoded};
use crate::model::{Op, Reading, Request, Standard};

const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'!')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')')
    .remove(b'*');

pub(super) const CRATE: Crate = Crate {
    name: "percent-encoding",
    package: "percent-encoding",
    version: env!("PINNED_percent-encoding"),
    standard: Standard::Whatwg,
    ops: &[Op::Percent],
    read,
    snippets: &[],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    let decoded: Vec<u8> = percent_decode(request.input).collect();
    Reading::accepted()
        .with(Encoded, Some(percent_encode(&decoded, COMPONENT).to_string()))
        .with(Decoded, Some(decoded))
}
