//! The `urlencoding` crate.

use super::adapter::Crate;
use crate::model::Component::{Decoded, Encoded};
use crate::model::{Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "urlencoding",
    package: "urlencoding",
    version: env!("PINNED_urlencoding"),
    standard: Standard::Rfc3986,
    ops: &[Op::Percent],
    read,
    snippets: &[(Op::Percent, "urlencoding::decode(input)")],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    let decoded = urlencoding::decode_binary(request.input);
    Reading::accepted()
        .with(Encoded, Some(&*urlencoding::encode_binary(&decoded)))
        .with(Decoded, Some(decoded))
}
