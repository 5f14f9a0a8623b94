//! The `url` crate.

use super::adapter::{Crate, userinfo};
use super::form_urlencoded::decode_target;
use crate::model::Component::{
    FilePath, Fragment, Host, Origin, Path, Port, Query, Scheme, Serialized, Userinfo,
};
use crate::model::{Op, Reading, Request, Setter, Standard};

pub(super) const CRATE: Crate = Crate {
    name: "url",
    package: "url",
    version: env!("PINNED_url"),
    standard: Standard::Whatwg,
    ops: &[Op::Parse, Op::Resolve, Op::Normalize, Op::Target, Op::Set, Op::Relative, Op::Inspect],
    read,
    snippets: &[
        (Op::Parse, "url::Url::parse(input)"),
        (Op::Normalize, "url::Url::parse(input)"),
        (Op::Resolve, "url::Url::parse(base).and_then(|base| base.join(input))"),
        (Op::Target, r#"url::Url::parse(&format!("http://a.example{input}"))"#),
        (
            Op::Set,
            r#"{
        let (mut url, (name, value)) = (url::Url::parse(base).unwrap(), input.split_once('=').unwrap());
        match name {
            "protocol" => _ = url.set_scheme(value),
            "username" => _ = url.set_username(value),
            "password" => _ = url.set_password(Some(value).filter(|_| !value.is_empty())),
            "host" | "hostname" => _ = url.set_host(Some(value)),
            "port" => _ = url.set_port(value.parse().ok()),
            "pathname" => _ = url.set_path(value),
            "search" => _ = url.set_query(Some(value.strip_prefix('?').unwrap_or(value)).filter(|_| !value.is_empty())),
            _ => _ = url.set_fragment(Some(value.strip_prefix('#').unwrap_or(value)).filter(|_| !value.is_empty())),
        }
        url.to_string()
    }"#,
        ),
        (Op::Relative, "url::Url::parse(base).unwrap().make_relative(&url::Url::parse(input).unwrap())"),
    ],
};

/// The setters that the crate has for browsers.
pub(super) const QUIRKS: Crate = Crate {
    name: "url+quirks",
    ops: &[Op::Set],
    read: |request| changed(request, by_quirks),
    snippets: &[(
        Op::Set,
        r#"{
        let (mut url, (name, value)) = (url::Url::parse(base).unwrap(), input.split_once('=').unwrap());
        match name {
            "protocol" => _ = url::quirks::set_protocol(&mut url, value),
            "username" => _ = url::quirks::set_username(&mut url, value),
            "password" => _ = url::quirks::set_password(&mut url, value),
            "host" => _ = url::quirks::set_host(&mut url, value),
            "hostname" => _ = url::quirks::set_hostname(&mut url, value),
            "port" => _ = url::quirks::set_port(&mut url, value),
            "pathname" => _ = url::quirks::set_pathname(&mut url, value),
            "search" => _ = url::quirks::set_search(&mut url, value),
            _ => _ = url::quirks::set_hash(&mut url, value),
        }
        url.to_string()
    }"#,
    )],
    ..CRATE
};

/// `path_segments_mut`
pub(super) const SEGMENTS: Crate = Crate {
    name: "url+segments",
    read: |request| changed(request, by_segments),
    snippets: &[(
        Op::Set,
        r#"{
        let (mut url, (_, value)) = (url::Url::parse(base).unwrap(), input.split_once('=').unwrap());
        url.path_segments_mut().unwrap().clear().extend(value[1..].split('/'));
        url.to_string()
    }"#,
    )],
    ..QUIRKS
};

#[inline]
fn read(request: &Request<'_>) -> Reading {
    if request.op == Op::Set {
        return changed(request, by_methods);
    }
    if request.op == Op::Relative {
        return relative(request);
    }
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
    match parsed {
        Ok(url) if request.op == Op::Inspect => inspect(&url),
        Ok(url) => translate(request, &url),
        Err(error) => Reading::rejected(request, error),
    }
}

/// `set` gives `None` if its API cannot be asked for that. After a failure the URL is read as it then is.
#[inline]
fn changed(request: &Request<'_>, set: fn(&mut url::Url, Setter, &str) -> Option<()>) -> Reading {
    let Some((base, setter, value)) = request.as_setting() else { return Reading::skipped() };
    match url::Url::parse(base)
        .and_then(|url| if setter == Setter::Href { url::Url::parse(value) } else { Ok(url) })
    {
        Err(error) => Reading::rejected(request, error),
        Ok(url) if setter == Setter::Href => translate(request, &url),
        Ok(mut url) => {
            set(&mut url, setter, value).map_or_else(Reading::skipped, |()| translate(request, &url))
        }
    }
}

/// These take no delimiter, `None` to remove a component, and the port as a number.
#[inline]
fn by_methods(url: &mut url::Url, setter: Setter, value: &str) -> Option<()> {
    let optional = |mark| Some(value.strip_prefix(mark).unwrap_or(value)).filter(|_| !value.is_empty());
    let has_port = value
        .strip_prefix('[')
        .map_or(value, |rest| rest.split_once(']').map_or(rest, |it| it.1))
        .contains(':');
    match setter {
        Setter::Href => return None,
        Setter::Protocol => _ = url.set_scheme(value),
        Setter::Username => _ = url.set_username(value),
        Setter::Password => _ = url.set_password(optional("")),
        Setter::Host if has_port => return None,
        Setter::Host | Setter::Hostname => _ = url.set_host(Some(value)),
        Setter::Port if value.starts_with('+') => return None,
        Setter::Port => _ = url.set_port(optional("").map(str::parse).transpose().ok()?),
        Setter::Pathname => url.set_path(value),
        Setter::Search => url.set_query(optional("?")),
        Setter::Hash => url.set_fragment(optional("#")),
    }
    Some(())
}

#[inline]
fn by_quirks(url: &mut url::Url, setter: Setter, value: &str) -> Option<()> {
    match setter {
        Setter::Href => return None,
        Setter::Protocol => _ = url::quirks::set_protocol(url, value),
        Setter::Username => _ = url::quirks::set_username(url, value),
        Setter::Password => _ = url::quirks::set_password(url, value),
        Setter::Host => _ = url::quirks::set_host(url, value),
        Setter::Hostname => _ = url::quirks::set_hostname(url, value),
        Setter::Port => _ = url::quirks::set_port(url, value),
        Setter::Pathname => url::quirks::set_pathname(url, value),
        Setter::Search => url::quirks::set_search(url, value),
        Setter::Hash => url::quirks::set_hash(url, value),
    }
    Some(())
}

#[inline]
fn by_segments(url: &mut url::Url, setter: Setter, value: &str) -> Option<()> {
    let segments = value.strip_prefix('/').filter(|_| setter == Setter::Pathname)?.split('/');
    if let Ok(mut path) = url.path_segments_mut() {
        path.clear().extend(segments);
    }
    Some(())
}

#[inline]
fn relative(request: &Request<'_>) -> Reading {
    /// `make_relative` came with 2.2.2. A method of the crate's own goes before this one.
    #[allow(dead_code)]
    trait BeforeItCame {
        fn make_relative(&self, _: &url::Url) -> Option<String> {
            None
        }
    }
    impl BeforeItCame for url::Url {}

    let Some((input, Some(base))) = request.as_text() else { return Reading::skipped() };
    match url::Url::parse(base).and_then(|base| Ok(base.make_relative(&url::Url::parse(input)?))) {
        Ok(Some(reference)) => Reading::accepted().with(Serialized, Some(reference)),
        Ok(None) => Reading::rejected(request, "no relative reference"),
        Err(error) => Reading::rejected(request, error),
    }
}

/// The slice before a component has its delimiter, unless it is absent.
#[inline]
fn inspect(url: &url::Url) -> Reading {
    use url::Position::*;
    let after =
        |mark: &str, previous, start, end| url[previous..start].contains(mark).then(|| &url[start..end]);
    let password = Some(&url[BeforePassword..AfterPassword]).filter(|password| !password.is_empty());
    let credentials = userinfo(&url[BeforeUsername..AfterUsername], password);
    // Its documentation leaves the scheme to the caller.
    let file_path = if url.scheme() == "file" { url.to_file_path().ok() } else { None };
    Reading::accepted()
        .with(Scheme, Some(&url[BeforeScheme..AfterScheme]))
        .with(Userinfo, Some(credentials).filter(|credentials| !credentials.is_empty()))
        .with(Host, after("://", AfterScheme, BeforeHost, AfterHost))
        .with(Port, after(":", AfterHost, BeforePort, AfterPort))
        .with(Path, Some(&url[BeforePath..AfterPath]))
        .with(Query, after("?", AfterPath, BeforeQuery, AfterQuery))
        .with(Fragment, after("#", AfterQuery, BeforeFragment, AfterFragment))
        .with(Origin, Some(url.origin().ascii_serialization()))
        .with(FilePath, file_path.map(|path| path.into_os_string().into_encoded_bytes()))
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
