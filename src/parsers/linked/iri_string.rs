//! The URI types of the `iri-string` crate.

use iri_string::format::ToDedicatedString;
use iri_string::types::{UriReferenceStr, UriStr};

use super::adapter::Crate;
use crate::model::Component::{Fragment, Host, Path, Port, Query, Scheme, Userinfo};
use crate::model::{Op, Reading, Request, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "iri-string",
    package: "iri-string",
    version: env!("PINNED_iri-string"),
    standard: Standard::Rfc3986,
    ops: &[Op::Parse, Op::Resolve, Op::Normalize],
    read,
    snippets: &[
        (Op::Parse, "iri_string::types::UriReferenceStr::new(input)"),
        (
            Op::Resolve,
            "iri_string::types::UriReferenceStr::new(input).unwrap()\n        \
             .resolve_against(iri_string::types::UriAbsoluteStr::new(base).unwrap()).to_string()",
        ),
        (Op::Normalize, "iri_string::types::UriStr::new(input).map(|uri| uri.normalize().to_string())"),
    ],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    let Some((input, base)) = request.as_text() else {
        return Reading::skipped();
    };
    if request.op == Op::Normalize {
        return match UriStr::new(input) {
            Ok(uri) => translate(request, uri.normalize().to_dedicated_string().as_ref()),
            Err(error) => Reading::rejected(request, error),
        };
    }
    match (UriReferenceStr::new(input), base.map(UriStr::new).transpose()) {
        (Err(error), _) | (_, Err(error)) => Reading::rejected(request, error),
        (Ok(reference), Ok(None)) => translate(request, reference),
        (Ok(reference), Ok(Some(base))) => {
            // Taking the fragment off the base is the caller's part (RFC 3986, section 5.1).
            let target = reference.resolve_against(base.to_absolute()).to_dedicated_string();
            translate(request, target.as_ref())
        }
    }
}

#[inline]
fn translate(request: &Request<'_>, uri: &UriReferenceStr) -> Reading {
    let authority = uri.authority_components();
    Reading::accepted()
        .with(Scheme, uri.scheme_str())
        .with(Userinfo, authority.and_then(|authority| authority.userinfo()))
        .with(Host, authority.map(|authority| authority.host()))
        .with(Port, authority.and_then(|authority| authority.port()))
        .with(Path, Some(uri.path_str()))
        .with(Query, uri.query_str())
        .with(Fragment, uri.fragment_str())
        .with_serialized(request, || uri.as_str())
}
