//! `parse`: a URL or a reference is split into its seven components.

use super::generator::{Generator, url};
use super::operation::{Operation, ParseUrl};
use super::plain_split;
use crate::model::{ComponentSet, Reading, Request};
use crate::strict;

pub(super) const OPERATION: Operation = Operation {
    strict: |request| Ok(Reading::of_url(request, &strict::parse(request.input)?.parts)),
    plain: |request| plain_split::reference(request.input),
    whatwg,
    request_target: Some(request_target),
    seeds: include_str!("../../corpus/seeds/parse.txt"),
    sweep: &[
        ("", "http://u:p@a.b:81/p/q?r#s"),
        ("", "http://a@b/"),
        ("", "x://u@a.b:81/p?r#s"),
        ("", "ws://[::1]:81"),
        ("", "ws://1.2.3.4"),
        ("", "ws://a/p/../q"),
        ("", "file://a/c:/p"),
        ("", "file:///c:/p"),
        ("", "x:p?r#s"),
        ("", "//a/p?r"),
        ("", "a:81"),
    ],
    generate,
    generate_base: None,
    weight: 8,
    sample: |word| format!("http://{word}.example/{word}"),
};

fn whatwg(request: &Request<'_>, parse: ParseUrl<'_>) -> Reading {
    request.as_text().map_or_else(Reading::skipped, |(input, base)| parse(input, base))
}

fn request_target(request: &Request<'_>) -> Reading {
    match strict::parse_request_target(request.input) {
        Ok((_, target)) => Reading::from_parts(&target.parts, ComponentSet::default())
            .with_serialized(request, || request.input),
        Err(error) => plain_split::request_target(request.input).refused(request, error),
    }
}

fn generate(generator: &mut Generator<'_>) -> arbitrary::Result<()> {
    match generator.below(8)? {
        0 => url::reference(generator),
        1 => url::authority(generator),
        _ => url::absolute(generator),
    }
}
