//! The `serde_urlencoded` crate, reading into a list and into a map.

use std::collections::BTreeMap;

use super::adapter::Crate;
use crate::model::Component::{Chosen, Pairs};
use crate::model::{Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "serde-urlencoded",
    package: "serde_urlencoded",
    version: env!("PINNED_serde_urlencoded"),
    standard: Standard::Whatwg,
    ops: &[Op::Query],
    read,
    snippets: &[(
        Op::Query,
        "serde_urlencoded::from_str::<std::collections::BTreeMap<String, String>>(input)",
    )],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    let pairs = serde_urlencoded::from_bytes::<Vec<(String, String)>>(request.input);
    match (pairs, serde_urlencoded::from_bytes::<BTreeMap<String, String>>(request.input)) {
        (Ok(pairs), Ok(map)) => Reading::accepted().with_pairs(Pairs, pairs).with_pairs(Chosen, map),
        (Err(error), _) | (_, Err(error)) => Reading::rejected(request, error),
    }
}
