//! `relative`: a parser gives a reference that leads from a base to a URL.
//!
//! Many references are right, so each is judged by where it leads. A reference parser gives the URL itself, which always is.

use super::generator::url;
use super::operation::Operation;
use super::{parse, plain_split};
use crate::model::{Component, Reading, Request, Standard};
use crate::strict::{self, split};
use crate::whatwg;

pub(super) const OPERATION: Operation = Operation {
    strict,
    plain: |_| Reading::skipped(),
    whatwg: |request, parse| match request.as_text() {
        Some((input, Some(base))) => match parse(base, None) {
            base if base.is_accepted() => parse(input, None),
            refusal => refusal,
        },
        _ => Reading::skipped(),
    },
    request_target: None,
    seeds: include_str!("../../corpus/seeds/relative.txt"),
    sweep: &[
        ("http://a/x/y?z", "http://a/x/p/q?r#s"),
        ("http://a/x/y", "http://a/"),
        ("file:///c:/y", "file:///p"),
    ],
    generate: url::familiar,
    generate_base: Some(url::familiar),
    weight: 1,
    sample: |word| (parse::OPERATION.sample)(word).replacen(word, "a", 1),
};

/// Section 5.2 keeps `%2e` where section 6 takes it for a dot, so with one there is no telling which place is meant.
fn strict(request: &Request<'_>) -> Result<Reading, strict::Error> {
    for text in [request.base, request.input] {
        if strict::parse_uri(text)?.path().to_ascii_lowercase().contains("%2e") {
            return Ok(Reading::skipped());
        }
    }
    Ok(followed(
        Standard::Rfc3986,
        request,
        Reading::accepted().with(Component::Serialized, Some(request.input)),
    ))
}

/// A parser's reading, with the components of the URL to which its standard resolves the reference that it gives.
pub(crate) fn followed(standard: Standard, request: &Request<'_>, reading: Reading) -> Reading {
    let Some(reference) = reading.value(Component::Serialized) else { return reading };
    let mut place = if standard == Standard::Whatwg {
        let [reference, base] = [reference, request.base].map(String::from_utf8_lossy);
        let url = whatwg::parse(&base, None).and_then(|base| whatwg::parse(&reference, Some(&base)));
        // A reference that does not resolve leads nowhere.
        url.unwrap_or_default().with_parts(|parts| Reading::of_url(request, parts))
    } else {
        plain_split::normalized(&plain_split::resolved(
            &split::reference(request.base),
            &split::reference(reference),
        ))
    };
    place.set_invalid(Default::default());
    place.with(Component::Serialized, Some(reference))
}
