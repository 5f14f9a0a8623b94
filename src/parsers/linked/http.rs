//! `Uri` and `PathAndQuery` of the `http` crate. They have no getter for the userinfo or the fragment.

use super::adapter::Crate;
use super::form_urlencoded::decode_target;
use crate::model::Component::{Host, Path, Port, Query, Scheme};
use crate::model::{Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "http",
    package: "http",
    version: env!("PINNED_http"),
    standard: Standard::RequestTarget,
    ops: &[Op::Parse, Op::Target],
    read,
    snippets: &[
        (
            Op::Parse,
            "http::Uri::try_from(input).map(|uri| format!(\n        \
             \"scheme {:?} host {:?} port {:?} path {:?} query {:?}\",\n        \
             uri.scheme_str(), uri.host(), uri.port_u16(), uri.path(), uri.query(),\n    ))",
        ),
        (Op::Target, "http::uri::PathAndQuery::try_from(input)"),
    ],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    if request.op == Op::Target {
        return match http::uri::PathAndQuery::try_from(request.input) {
            Err(error) => Reading::rejected(request, error),
            // The asterisk form has no segments to give.
            Ok(target) if target.path() == "*" => Reading::skipped(),
            Ok(target) => decode_target(target.path().split('/').skip(1), target.query()),
        };
    }
    match http::Uri::try_from(request.input) {
        Err(error) => Reading::rejected(request, error),
        Ok(uri) => Reading::accepted()
            .with(Scheme, uri.scheme_str())
            .with(Host, uri.host())
            // The number is what a client dials.
            .with(Port, uri.port_u16().map(|port| port.to_string()))
            .with(Path, Some(uri.path()))
            .with(Query, uri.query())
            .with_serialized(request, || uri.to_string()),
    }
}
