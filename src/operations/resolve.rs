//! `resolve`: a reference such as `../p` is resolved against a base, and the result is split.

use super::generator::url;
use super::operation::Operation;
use super::{parse, plain_split};
use crate::model::{Reading, Request};
use crate::strict::{self, Error, ErrorKind, split};

pub(super) const OPERATION: Operation = Operation {
    strict,
    plain: |request| plain_split::resolved(&split::reference(request.base), &split::reference(request.input)),
    whatwg: parse::OPERATION.whatwg,
    request_target: None,
    seeds: include_str!("../../corpus/seeds/resolve.txt"),
    sweep: &[
        ("https://a/x/y?z", "//u@b:81/p"),
        ("https://a/x/y?z", "/b"),
        ("https://a/x/y?z", "../p?r#s"),
        ("https://a/x/y?z", "https:b"),
        ("x://a/x/y?z", "/b/../p"),
        ("file://a/c:/y", "../d:/p"),
        ("x:y", "#s"),
    ],
    generate: url::reference,
    generate_base: Some(url::absolute),
    weight: 6,
    sample: parse::OPERATION.sample,
};

fn strict(request: &Request<'_>) -> Result<Reading, Error> {
    let base = strict::parse_uri(request.base)
        .map_err(|error| Error::new(ErrorKind::InvalidBase, error.offset()))?;
    Ok(Reading::of_url(request, &base.resolve(&strict::parse(request.input)?)?.parts()))
}
