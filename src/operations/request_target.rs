//! `target`: a request target such as `/a/b%2Fc?k=v` is decoded into segments and pairs, as a router does.

use super::generator::{Generator, url};
use super::operation::{Operation, ParseUrl};
use super::{plain_decoding, plain_split};
use crate::model::{Component, ComponentSet, Reading, Request};
use crate::strict::{self, Error, Target};

pub(super) const OPERATION: Operation = Operation {
    strict,
    plain: |request| plain_decoding::target(request.input),
    whatwg,
    request_target: Some(request_target),
    seeds: include_str!("../../corpus/seeds/target.txt"),
    sweep: &[("", "/p/../q?k=v&l")],
    generate,
    generate_base: None,
    weight: 2,
    sample: |word| format!("/{word}?k=v"),
};

fn strict(request: &Request<'_>) -> Result<Reading, Error> {
    let target = Target::parse(request.input)?;
    let segments = target.segments().iter().map(|segment| segment.as_bytes());
    Ok(Reading::accepted().with_segments(segments).with_pairs(Component::Pairs, target.query().pairs()))
}

fn whatwg(request: &Request<'_>, parse: ParseUrl<'_>) -> Reading {
    request.target_as_url().map_or_else(Reading::skipped, |url| plain_decoding::of_parsed(&parse(&url, None)))
}

fn request_target(request: &Request<'_>) -> Reading {
    if !request.input.starts_with(b"/") {
        return Reading::rejected(request, "not the origin form");
    }
    match strict::parse_request_target(request.input) {
        Ok((_, target)) => {
            plain_decoding::of_parsed(&Reading::from_parts(&target.parts, ComponentSet::default()))
        }
        Err(error) => {
            plain_decoding::of_parsed(&plain_split::request_target(request.input)).refused(request, error)
        }
    }
}

fn generate(generator: &mut Generator<'_>) -> arbitrary::Result<()> {
    generator.put("/");
    url::relative_path(generator)?;
    if generator.one_in(2)? {
        generator.put("?");
        url::pairs(generator)?;
    }
    Ok(())
}
