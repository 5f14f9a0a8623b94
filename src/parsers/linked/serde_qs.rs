//! The `serde_qs` crate, reading into a flat map and into a tree. It gives no list of pairs.

use std::collections::BTreeMap;

use serde_json::Value;

use super::adapter::Crate;
use crate::model::{Component, Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "serde-qs",
    package: "serde_qs",
    version: env!("PINNED_serde_qs"),
    standard: Standard::Rfc3986,
    ops: &[Op::Query],
    read,
    snippets: &[(
        Op::Query,
        "serde_qs::from_str::<std::collections::BTreeMap<String, serde_json::Value>>(input)",
    )],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    let flat =
        serde_qs::Config::new().max_depth(0).deserialize_bytes::<BTreeMap<String, String>>(request.input);
    let tree = serde_qs::from_bytes::<BTreeMap<String, Value>>(request.input);
    match flat {
        Ok(flat) => Reading::accepted()
            .with_pairs(Component::Chosen, flat)
            .with_nested(tree.ok().map(Value::from_iter).as_ref()),
        Err(error) => Reading::rejected(request, error),
    }
}
