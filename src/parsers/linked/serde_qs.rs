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
    read: |request| read(request, serde_qs::Config::new()),
    snippets: &[(
        Op::Query,
        "serde_qs::from_str::<std::collections::BTreeMap<String, serde_json::Value>>(input)",
    )],
};

/// With `use_form_encoding`, which is meant to take escaped brackets too.
pub(super) const FORM: Crate = Crate {
    name: "serde-qs+form",
    read: |request| read(request, serde_qs::Config::new().use_form_encoding(true)),
    snippets: &[(
        Op::Query,
        "serde_qs::Config::new().use_form_encoding(true)\n        \
         .deserialize_str::<std::collections::BTreeMap<String, serde_json::Value>>(input)",
    )],
    ..CRATE
};

#[inline]
fn read(request: &Request<'_>, config: serde_qs::Config) -> Reading {
    let flat = config.max_depth(0).deserialize_bytes::<BTreeMap<String, String>>(request.input);
    let tree = config.deserialize_bytes::<BTreeMap<String, Value>>(request.input);
    match flat {
        Ok(flat) => Reading::accepted()
            .with_pairs(Component::Chosen, flat)
            .with_nested(tree.ok().map(Value::from_iter).as_ref()),
        Err(error) => Reading::rejected(request, error),
    }
}
