//! `Uri` and `PathAndQuery` of the `http` crate. They have no getter for the userinfo or the fragment.

use super::adapter::Crate;
use super::form_urlencoded::decode_target;
use crate::model::Component::{Host, Path, Port, Query, Scheme};
use crate::model::{Op, Reading, Request, Setter, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "http",
    package: "http",
    version: env!("PINNED_http"),
    standard: Standard::RequestTarget,
    ops: &[Op::Parse, Op::Target, Op::Set],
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
    let uri = match request.op {
        Op::Set => rebuilt(request),
        _ => Some(http::Uri::try_from(request.input).map_err(Into::into)),
    };
    match uri {
        None => Reading::skipped(),
        Some(Err(error)) => Reading::rejected(request, error),
        Some(Ok(uri)) => Reading::accepted()
            .with(Scheme, uri.scheme_str())
            .with(Host, uri.host())
            // The number is what a client dials.
            .with(Port, uri.port_u16().map(|port| port.to_string()))
            .with(Path, Some(uri.path()))
            .with(Query, uri.query())
            .with_serialized(request, || uri.to_string()),
    }
}

/// The builder takes the whole authority, and the path with its query. `None` unless the value is all of that.
#[inline]
fn rebuilt(request: &Request<'_>) -> Option<Result<http::Uri, http::Error>> {
    let (setter, value) = Setter::split(request.input)?;
    let base = match http::Uri::try_from(request.base) {
        Ok(base) => base,
        Err(error) => return Some(Err(error.into())),
    };
    let (authority, mut builder) = (base.authority()?.as_str(), http::Uri::builder());
    let target = base.path_and_query()?.as_str().as_bytes();
    builder = match setter {
        Setter::Protocol => builder.scheme(value),
        _ => builder.scheme(base.scheme_str()?),
    };
    builder = match setter {
        Setter::Host if base.host() == Some(authority) && !value.contains(&b'@') => {
            builder.authority(value).path_and_query(target)
        }
        Setter::Pathname if base.query().is_none() && !value.contains(&b'?') => {
            builder.authority(authority).path_and_query(value)
        }
        Setter::Search => {
            builder.authority(authority).path_and_query(&[base.path().as_bytes(), b"?", value].concat()[..])
        }
        Setter::Protocol => builder.authority(authority).path_and_query(target),
        _ => return None,
    };
    Some(builder.build())
}
