//! Shows the crate to urldiff. The fuzz target includes this file, and `urldiff.toml` names it.

use urldiff::parsers::{Parser, Standard};
use urldiff::{Component, Reading, Request};

struct Tiny;

impl Parser for Tiny {
    fn name(&self) -> &str {
        "tiny"
    }

    fn version(&self) -> &str {
        "0.1.0"
    }

    fn standard(&self) -> Standard {
        Standard::Rfc3986
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        let Some((text, _)) = request.as_text() else { return Reading::skipped() };
        match tiny::host(text) {
            Some(host) => Reading::accepted().with(Component::Host, Some(host)),
            None => Reading::rejected(request, "no host"),
        }
    }
}

pub fn parser() -> impl Parser {
    Tiny
}
