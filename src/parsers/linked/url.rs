//! The `url` crate.

use super::adapter::{Crate, userinfo};
use super::form_urlencoded::decode_target;
use crate::model::Component::{Fragment, Host, Path, Port, Query, Scheme, Userinfo};
use crate::model::{Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "url",
    package: "url",
    version: env!("PINNED_url"),
    standard: Standard::Whatwg,
    ops: &[Op::Parse, Op::Resolve, Op::Normalize, Op::Target],
    read,
    snippets: &[
        (Op::Parse, "url::Url::parse(input)"),
        (Op::Normalize, "url::Url::parse(input)"),
        (Op::Resolve, "url::Url::parse(base).and_then(|base| base.join(input))"),
        (Op::Target, r#"url::Url::parse(&format!("http://a.example{input}"))"#),
    ],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    if request.op == Op::Target {
        return request.target_as_url().map_or_else(Reading::skipped, |url| match url::Url::parse(&url) {
            Ok(url) => decode_target(url.path_segments().into_iter().flatten(), url.query()),
            Err(error) => Reading::rejected(request, error),
        });
    }
    let parsed = match request.as_text() {
        None => return Reading::skipped(),
        Some((input, None)) => url::Url::parse(input),
        Some((input, Some(base))) => url::Url::parse(base).and_then(|base| base.join(input)),
    };
    parsed.map_or_else(|error| Reading::rejected(request, error), |url| translate(request, &url))
}

#[inline]
fn translate(request: &Request<'_>, url: &url::Url) -> Reading {
    let credentials = userinfo(url.username(), url.password());
    Reading::accepted()
        .with(Scheme, Some(url.scheme()))
        // The standard has no empty userinfo apart from an absent one.
        .with(Userinfo, Some(credentials).filter(|credentials| !credentials.is_empty()))
        // `host_str` is `None` for an empty host too; `has_authority` tells the two apart.
        .with(Host, url.host_str().or(url.has_authority().then_some("")))
        .with(Port, url.port().map(|port| port.to_string()))
        .with(Path, Some(url.path()))
        .with(Query, url.query())
        .with(Fragment, url.fragment())
        .with_serialized(request, || url.as_str())
}
