//! The `fluent-uri` crate.

use fluent_uri::pct_enc::{EStr, EString, encoder};
use fluent_uri::{Uri, UriRef};

use super::adapter::Crate;
use crate::model::Component::{Decoded, Encoded, Fragment, Host, Path, Port, Query, Scheme, Userinfo};
use crate::model::{Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "fluent-uri",
    package: "fluent-uri",
    version: env!("PINNED_fluent-uri"),
    standard: Standard::Rfc3986,
    ops: &[Op::Parse, Op::Resolve, Op::Normalize, Op::Percent],
    read,
    snippets: &[
        (Op::Parse, "fluent_uri::UriRef::parse(input)"),
        (
            Op::Resolve,
            "fluent_uri::UriRef::parse(input).unwrap()\n        .resolve_against(&fluent_uri::Uri::parse(base).unwrap())",
        ),
        (Op::Normalize, "fluent_uri::Uri::parse(input).map(|uri| uri.normalize().to_string())"),
    ],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    let Some((input, base)) = request.as_text() else {
        return Reading::skipped();
    };
    if request.op == Op::Percent {
        return EStr::new(input).map_or_else(|| Reading::rejected(request, "not a valid query"), recode);
    }
    if request.op == Op::Normalize {
        return Uri::parse(input).map_or_else(
            |error| Reading::rejected(request, error),
            |uri| translate(request, uri.normalize().borrow().into()),
        );
    }
    let (reference, base) = match (UriRef::parse(input), base.map(Uri::parse).transpose()) {
        (Ok(reference), Ok(base)) => (reference, base),
        (Err(error), _) | (_, Err(error)) => return Reading::rejected(request, error),
    };
    // Taking the fragment off the base is the caller's part (RFC 3986, section 5.1).
    match base.map(|base| reference.resolve_against(&base.strip_fragment())) {
        None => translate(request, reference),
        Some(Ok(target)) => translate(request, target.borrow().into()),
        Some(Err(error)) => Reading::rejected(request, error),
    }
}

#[inline]
fn recode(text: &EStr<encoder::Query>) -> Reading {
    let decoded = text.decode().to_bytes();
    let mut encoded = EString::<encoder::Query>::new();
    for chunk in decoded.utf8_chunks() {
        encoded.encode_str::<encoder::Data>(chunk.valid());
        chunk.invalid().iter().for_each(|&byte| encoded.push_estr(EStr::encode_byte(byte)));
    }
    Reading::accepted().with(Decoded, Some(decoded)).with(Encoded, Some(encoded.as_str()))
}

#[inline]
fn translate(request: &Request<'_>, uri: UriRef<&str>) -> Reading {
    let authority = uri.authority();
    Reading::accepted()
        .with(Scheme, uri.scheme().map(|scheme| scheme.as_str()))
        .with(
            Userinfo,
            authority.and_then(|authority| authority.userinfo()).map(|userinfo| userinfo.as_str()),
        )
        .with(Host, authority.map(|authority| authority.host()))
        .with(Port, authority.and_then(|authority| authority.port()).map(|port| port.as_str()))
        .with(Path, Some(uri.path().as_str()))
        .with(Query, uri.query().map(|query| query.as_str()))
        .with(Fragment, uri.fragment().map(|fragment| fragment.as_str()))
        .with_serialized(request, || uri.as_str())
}
