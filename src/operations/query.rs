//! `query`: `k=1&k=2&a[b]=3` is decoded into its pairs, the value that a look-up chooses, and a tree.

use std::collections::BTreeSet;

use super::generator::url;
use super::operation::Operation;
use super::plain_decoding;
use crate::model::{Component, Reading, Request};
use crate::strict::{Dialect, Error, Parameters, Query, Value};
use crate::whatwg::form;

pub(super) const OPERATION: Operation = Operation {
    strict,
    plain: |request| with_tree(plain_decoding::query(&plain_decoding::pairs(request.input)), request.input),
    whatwg: |request, _| plain_decoding::query(&form::parse(request.input)),
    request_target: None,
    seeds: include_str!("../../corpus/seeds/query.txt"),
    sweep: &[("", "k=v&k=w"), ("", "a[b][]=v")],
    generate: url::pairs,
    generate_base: None,
    weight: 2,
    sample: |word| format!("k={word}"),
};

fn strict(request: &Request<'_>) -> Result<Reading, Error> {
    let query = Query::parse(request.input)?;
    let keys: BTreeSet<&str> = query.pairs().map(|(key, _)| key).collect();
    let chosen = keys.into_iter().filter_map(|key| Some((key, query.first(key)?)));
    let flat =
        Reading::accepted().with_pairs(Component::Pairs, query.pairs()).with_pairs(Component::Chosen, chosen);
    Ok(with_tree(flat, request.input))
}

/// Raw brackets are no part of the grammar, but the nested dialect takes them. So a query that the decoder
/// refuses can still have a tree.
fn with_tree(flat: Reading, query: &[u8]) -> Reading {
    match Dialect::Nested.parse(query) {
        Ok(parameters) => flat.with_nested(Some(&json(parameters))),
        Err(_) => flat,
    }
}

fn json(parameters: Parameters) -> serde_json::Value {
    fn convert(value: Value) -> serde_json::Value {
        match value {
            Value::Text(text) => text.into(),
            Value::List(items) => items.into_iter().map(convert).collect(),
            Value::Map(map) => json(map),
        }
    }
    parameters.into_iter().map(|(key, value)| (key, convert(value))).collect()
}
