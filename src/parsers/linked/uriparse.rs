//! The `uriparse` crate.

use uriparse::{URI, URIReference};

use super::adapter::{Crate, userinfo};
use crate::model::Component::{Fragment, Host, Path, Port, Query, Scheme, Userinfo};
use crate::model::{Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "uriparse",
    package: "uriparse",
    version: env!("PINNED_uriparse"),
    standard: Standard::Rfc3986,
    ops: &[Op::Parse, Op::Resolve, Op::Normalize],
    read,
    snippets: &[
        (Op::Parse, "uriparse::URIReference::try_from(input).map(|uri| uri.to_string())"),
        (
            Op::Resolve,
            "uriparse::URI::try_from(base)\n        .map(|base| input.try_into().map(|input| base.resolve(&input).to_string()))",
        ),
        (Op::Normalize, "uriparse::URI::try_from(input).map(|mut uri| { uri.normalize(); uri.to_string() })"),
    ],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    if request.op == Op::Normalize {
        return URI::try_from(request.input).map_or_else(
            |error| Reading::rejected(request, error),
            |mut uri| {
                uri.normalize();
                translate(request, uri.as_uri_reference())
            },
        );
    }
    let base = match request.base().map(URI::try_from).transpose() {
        Ok(base) => base,
        Err(error) => return Reading::rejected(request, error),
    };
    match (URIReference::try_from(request.input), base) {
        (Err(error), _) => Reading::rejected(request, error),
        (Ok(reference), None) => translate(request, &reference),
        (Ok(reference), Some(base)) => translate(request, base.resolve(&reference).as_uri_reference()),
    }
}

#[inline]
fn translate(request: &Request<'_>, uri: &URIReference<'_>) -> Reading {
    let password = uri.password().map(|password| password.as_str());
    Reading::accepted()
        .with(Scheme, uri.scheme().map(|scheme| scheme.as_str()))
        .with(Userinfo, uri.username().map(|user| userinfo(user.as_str(), password)))
        .with(Host, uri.host().map(ToString::to_string))
        .with(Port, uri.port().map(|port| port.to_string()))
        .with(Path, Some(uri.path().to_string()))
        .with(Query, uri.query().map(|query| query.as_str()))
        .with(Fragment, uri.fragment().map(|fragment| fragment.as_str()))
        .with_serialized(request, || uri.to_string())
}
