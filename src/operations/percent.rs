//! `percent`: `it's%20100%25` is percent-decoded, and the result is encoded again as data.

use super::generator::words;
use super::operation::{Operation, ParseUrl};
use super::plain_decoding;
use crate::model::{Component, Reading, Request};
use crate::strict::percent::{EncodeSet, encode};
use crate::strict::{self, Error};
use crate::whatwg::percent;

pub(super) const OPERATION: Operation = Operation {
    strict,
    plain: |request| plain_decoding::percent(request.input),
    whatwg,
    request_target: None,
    seeds: include_str!("../../corpus/seeds/percent.txt"),
    sweep: &[("", "a%41b")],
    generate: |generator| generator.joined("", 4, words::oddity),
    generate_base: None,
    weight: 1,
    sample: |word| format!("k={word}"),
};

fn strict(request: &Request<'_>) -> Result<Reading, Error> {
    let decoded = strict::decode(request.input)?;
    let encoded = encode(&*decoded, EncodeSet::Component);
    Ok(Reading::accepted()
        .with(Component::Decoded, Some(&*decoded))
        .with(Component::Encoded, Some(&*encoded)))
}

fn whatwg(request: &Request<'_>, _: ParseUrl<'_>) -> Reading {
    let decoded = percent::decode(request.input);
    let encoded = percent::encode(&decoded, &percent::COMPONENT);
    Reading::accepted().with(Component::Decoded, Some(decoded)).with(Component::Encoded, Some(encoded))
}
