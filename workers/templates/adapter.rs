//! Shows your crate to urldiff. Call it in `read`, and hand its answer on unchanged.

use urldiff::parsers::{Parser, Standard};
use urldiff::{Component, Reading, Request};

struct Mine;

impl Parser for Mine {
    fn name(&self) -> &str {
        "CRATE"
    }

    fn version(&self) -> &str {
        "local"
    }

    fn standard(&self) -> Standard {
        Standard::Rfc3986
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        let Some((text, _)) = request.as_text() else { return Reading::skipped() };
        // Your parser goes here. Expose each component that it has; `None` is an absent one.
        match text.split_once("://") {
            Some((scheme, _)) => Reading::accepted().with(Component::Scheme, Some(scheme)),
            None => Reading::rejected(request, "no scheme"),
        }
    }
}

pub fn parser() -> impl Parser {
    Mine
}
