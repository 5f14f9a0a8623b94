//! The `ada-url` crate, which wraps the C++ parser of Node.js.

use super::adapter::{Crate, userinfo};
use crate::model::Component::{Chosen, Fragment, Host, Pairs, Path, Port, Query, Scheme, Userinfo};
use crate::model::{Op, Reading, Request, Setter, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "ada",
    package: "ada-url",
    version: env!("PINNED_ada-url"),
    standard: Standard::Whatwg,
    ops: &[Op::Parse, Op::Resolve, Op::Normalize, Op::Query, Op::Set],
    read,
    snippets: &[
        (Op::Parse, "ada_url::Url::parse(input, None)"),
        (Op::Normalize, "ada_url::Url::parse(input, None)"),
        (Op::Resolve, "ada_url::Url::parse(input, Some(base))"),
        (
            Op::Set,
            r#"{
        let (mut url, (name, value)) = (ada_url::Url::parse(base, None).unwrap(), input.split_once('=').unwrap());
        match name {
            "href" => _ = url.set_href(value),
            "protocol" => _ = url.set_protocol(value),
            "username" => _ = url.set_username(Some(value)),
            "password" => _ = url.set_password(Some(value)),
            "host" => _ = url.set_host(Some(value)),
            "hostname" => _ = url.set_hostname(Some(value)),
            "port" => _ = url.set_port(Some(value)),
            "pathname" => _ = url.set_pathname(Some(value)),
            "search" => _ = url.set_search(Some(value)),
            _ => _ = url.set_hash(Some(value)),
        }
        url.to_string()
    }"#,
        ),
        (
            Op::Query,
            "ada_url::UrlSearchParams::parse(input).unwrap().entries()\n        \
             .map(|(key, value)| [key, value].map(|text| text.as_bytes().escape_ascii().to_string()))\n        \
             .collect::<Vec<_>>()",
        ),
    ],
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    let Some((input, base)) = request.as_text() else {
        return Reading::skipped();
    };
    if request.op == Op::Query {
        return read_query(request, input);
    }
    if request.op == Op::Set {
        return changed(request);
    }
    match ada_url::Url::parse(input, base) {
        Ok(url) => translate(request, &url),
        Err(_) => Reading::rejected(request, "invalid URL"),
    }
}

/// Only a failure of `href` is a rejection. After any other the URL is read as it then is.
#[inline]
fn changed(request: &Request<'_>) -> Reading {
    let Some((base, setter, value)) = request.as_setting() else { return Reading::skipped() };
    let Ok(mut url) = ada_url::Url::parse(base, None) else {
        return Reading::rejected(request, "invalid URL");
    };
    match setter {
        Setter::Href => {
            if url.set_href(value).is_err() {
                return Reading::rejected(request, "invalid URL");
            }
        }
        Setter::Protocol => _ = url.set_protocol(value),
        Setter::Username => _ = url.set_username(Some(value)),
        Setter::Password => _ = url.set_password(Some(value)),
        Setter::Host => _ = url.set_host(Some(value)),
        Setter::Hostname => _ = url.set_hostname(Some(value)),
        Setter::Port => _ = url.set_port(Some(value)),
        Setter::Pathname => _ = url.set_pathname(Some(value)),
        Setter::Search => url.set_search(Some(value)),
        Setter::Hash => url.set_hash(Some(value)),
    }
    translate(request, &url)
}

/// Its strings need not be UTF-8, so they are only ever used as bytes.
#[inline]
fn read_query(request: &Request<'_>, query: &str) -> Reading {
    let Ok(parameters) = ada_url::UrlSearchParams::parse(query) else {
        return Reading::rejected(request, "invalid query");
    };
    let keys: std::collections::BTreeMap<&[u8], &str> =
        parameters.keys().map(|key| (key.as_bytes(), key)).collect();
    // Each look-up scans all pairs, so asking for very many would look like a hang.
    if keys.len() * parameters.len() > 1 << 26 {
        return Reading::skipped();
    }
    let chosen = keys.into_values().filter_map(|key| Some((key, parameters.get(key)?)));
    Reading::accepted().with_pairs(Pairs, parameters.entries()).with_pairs(Chosen, chosen)
}

/// The getters keep their delimiters and give "" for absent; `has_*` tells absent from empty.
#[inline]
fn translate(request: &Request<'_>, url: &ada_url::Url) -> Reading {
    let (protocol, search, hash) = (url.protocol(), url.search(), url.hash());
    let password = Some(url.password()).filter(|password| !password.is_empty());
    let credentials = userinfo(url.username(), password);
    Reading::accepted()
        .with(Scheme, Some(protocol.strip_suffix(':').unwrap_or(protocol)))
        .with(Userinfo, Some(credentials).filter(|credentials| !credentials.is_empty()))
        .with(Host, Some(url.hostname()).filter(|host| !host.is_empty() || url.has_hostname()))
        .with(Port, Some(url.port()).filter(|port| !port.is_empty()))
        .with(Path, Some(url.pathname()))
        .with(Query, url.has_search().then(|| search.strip_prefix('?').unwrap_or(search)))
        .with(Fragment, url.has_hash().then(|| hash.strip_prefix('#').unwrap_or(hash)))
        .with_serialized(request, || url.href())
}
