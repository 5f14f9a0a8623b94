//! `set`: a URL is parsed, one of its components is changed, and the result is split.

use super::generator::{Generator, url, words};
use super::operation::Operation;
use super::plain_split;
use crate::model::{Component, Reading, Request, Setter};
use crate::strict::parts::Parts;
use crate::strict::{self, Error, ErrorKind, split};
use crate::whatwg::parser::State;
use crate::whatwg::{self, Failure, Url, host, setters, uts46};

const WHOLE: &str = "http://u:p@a:81/p?q#f";

pub(super) const OPERATION: Operation = Operation {
    strict,
    plain,
    whatwg: |request, _| by_whatwg(request, |text| whatwg::parse(text, None), set),
    request_target: Some(|request| {
        strict(request).unwrap_or_else(|error| plain(request).refused(request, error))
    }),
    seeds: include_str!("../../corpus/seeds/set.txt"),
    sweep: &[
        (WHOLE, "protocol=ws"),
        (WHOLE, "username=v"),
        (WHOLE, "password=w"),
        (WHOLE, "host=b:8"),
        (WHOLE, "port=8"),
        (WHOLE, "search=r"),
        (WHOLE, "hash=s"),
        ("http://a/p", "hostname=b"),
        ("http://a/p", "pathname=/q"),
        ("x://u@a/p", "host="),
        ("x:/p", "pathname=/q"),
        ("file://a/p", "host="),
        ("file:///p", "pathname=c:"),
    ],
    generate,
    generate_base: Some(url::familiar),
    weight: 3,
    sample: |word| format!("hash={word}"),
};

fn generate(generator: &mut Generator<'_>) -> arbitrary::Result<()> {
    // Paths and hosts have the most room for differences.
    let setter = match generator.below(4)? {
        0 => *generator.entropy.choose(&[
            Setter::Pathname,
            Setter::Pathname,
            Setter::Host,
            Setter::Hostname,
        ])?,
        _ => *generator.entropy.choose(Setter::ALL)?,
    };
    generator.text = setter.with(b"");
    match setter.component() {
        _ if generator.one_in(16)? => Ok(()),
        _ if generator.one_in(8)? => words::word(generator),
        None => url::absolute(generator),
        Some(Component::Host) if generator.one_in(3)? => url::authority(generator),
        Some(Component::Path) if generator.one_in(3)? => url::relative_path(generator),
        Some(component) => url::component(generator, component),
    }
}

/// RFC 3986 has no setters. So this is the base with the value in its place, if that leaves a URI with those components.
fn strict(request: &Request<'_>) -> Result<Reading, Error> {
    strict::parse_uri(request.base).map_err(|error| Error::new(ErrorKind::InvalidBase, error.offset()))?;
    let reading = plain(request);
    let text = reading.parts().recompose();
    if reading.exposed.is_empty() {
        Ok(reading)
    } else if strict::parse_uri(&text)?.parts.values() == reading.parts().values() {
        Ok(Reading::of_url(request, &reading.parts()))
    } else {
        Err(Error::new(ErrorKind::InvalidByte, 0))
    }
}

fn plain(request: &Request<'_>) -> Reading {
    let Some((setter, value)) = Setter::split(request.input) else { return Reading::skipped() };
    let base = split::reference(request.base);
    let (user, password) = credentials(base.userinfo);
    let userinfo = match setter {
        Setter::Username if password.is_empty() => value.to_vec(),
        Setter::Username => [value, b":", password].concat(),
        _ if value.is_empty() => user.to_vec(),
        _ => [user, b":", value].concat(),
    };
    let without = |mark: &[u8]| (!value.is_empty()).then(|| value.strip_prefix(mark).unwrap_or(value));
    let parts = match setter {
        Setter::Href => split::reference(value),
        Setter::Protocol => Parts { scheme: Some(value.strip_suffix(b":").unwrap_or(value)), ..base },
        Setter::Username | Setter::Password => {
            Parts { userinfo: (!userinfo.is_empty()).then_some(&userinfo), ..base }
        }
        Setter::Host => {
            let colon = value.iter().rposition(|&byte| byte == b':').filter(|_| !value.ends_with(b"]"));
            let (host, port) = split::cut(value, colon);
            Parts { host: Some(host), port: port.or(base.port), ..base }
        }
        Setter::Hostname => Parts { host: Some(value), ..base },
        Setter::Port => Parts { port: without(b""), ..base },
        Setter::Pathname => Parts { path: value, ..base },
        Setter::Search => Parts { query: without(b"?"), ..base },
        Setter::Hash => Parts { fragment: without(b"#"), ..base },
    };
    Reading::from_parts(&parts, plain_split::invalid_components(&parts))
}

/// The user and the password.
pub(crate) fn credentials(userinfo: Option<&[u8]>) -> (&[u8], &[u8]) {
    let userinfo = userinfo.unwrap_or_default();
    let (user, password) = split::cut(userinfo, memchr::memchr(b':', userinfo));
    (user, password.unwrap_or_default())
}

/// The reading of a parser of the URL Standard that parses and sets in these ways. Only `href` can fail.
pub(crate) fn by_whatwg(
    request: &Request<'_>,
    parse: impl Fn(&str) -> Result<Url, Failure>,
    set: impl FnOnce(&mut Url, Setter, &str) -> Result<(), Failure>,
) -> Reading {
    let Some((base, setter, value)) = request.as_setting() else { return Reading::skipped() };
    let changed = parse(base).and_then(|mut url| match setter {
        Setter::Href => parse(value),
        _ if set(&mut url, setter, value) == Err(host::NO_VERDICT) => Err(host::NO_VERDICT),
        _ => Ok(url),
    });
    match changed {
        Ok(url) => url.with_parts(|parts| Reading::of_url(request, parts)),
        Err(host::NO_VERDICT) => Reading::skipped(),
        Err(failure) => Reading::rejected(request, failure),
    }
}

pub(crate) fn set(url: &mut Url, setter: Setter, value: &str) -> Result<(), Failure> {
    let parse_domain = |domain: &[u8]| host::parse_domain(domain, uts46::to_ascii);
    match setter {
        Setter::Href => *url = whatwg::parse(value, None)?,
        Setter::Protocol => setters::protocol(url, value),
        Setter::Username => setters::username(url, value),
        Setter::Password => setters::password(url, value),
        Setter::Host | Setter::Hostname => setters::host(url, value, setter == Setter::Host, parse_domain)?,
        Setter::Port => setters::port(url, value),
        Setter::Pathname => setters::pathname(url, value, |parser, state| {
            parser.run(state, parse_domain).unwrap_or(State::End)
        }),
        Setter::Search => setters::search(url, value),
        Setter::Hash => setters::hash(url, value),
    }
    Ok(())
}
