//! `normalize`: `HTTP://A.example:80/x/../p` becomes `http://a.example/p`, and that is split.

use super::generator::url;
use super::operation::Operation;
use super::{parse, plain_split, roundtrip};
use crate::model::{Reading, Request};
use crate::strict::normalize::with_normal_parts;
use crate::strict::{self, Error};

pub(super) const OPERATION: Operation = Operation {
    strict,
    plain: |request| plain_split::normalized(&plain_split::reference(request.input)),
    // For the URL Standard, to parse is to normalize.
    whatwg: parse::OPERATION.whatwg,
    request_target: None,
    seeds: parse::OPERATION.seeds,
    sweep: roundtrip::OPERATION.sweep,
    generate: url::absolute,
    generate_base: None,
    weight: 3,
    sample: parse::OPERATION.sample,
};

fn strict(request: &Request<'_>) -> Result<Reading, Error> {
    Ok(with_normal_parts(&strict::parse_uri(request.input)?.parts, |parts| Reading::of_url(request, parts)))
}
