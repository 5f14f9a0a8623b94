//! Deviations that drop or move a field of the result.

use crate::model::Component::{Fragment, Host, Path, Port, Query, Userinfo};
use crate::model::{Component, ComponentSet, Reading};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::has_scheme;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Parse, Stance};
use crate::strict::parts::Parts;

pub(crate) static ALL: &[&Cause] = &[
    &REGISTRY_AUTHORITY,
    &SECOND_AT_DROPS_HOST,
    &ZONE_ID_DROPPED,
    &LOCAL_FILE_HOST_DROPPED,
    &FILE_CREDENTIALS_DROPPED,
    &FILE_DRIVE_SLASH_DROPPED,
    &FTP_SLASH_DROPPED,
    &OPAQUE_PATH_KEEPS_QUERY,
    &ONE_BYTE_PATH_AS_ROOT,
    &MAILTO_DROPS_FRAGMENT,
    &MAILTO_QUERY_AS_PATH,
    &MAILTO_QUERY_AT_LAST_MARK,
];

static REGISTRY_AUTHORITY: Cause = Cause {
    name: "registry-authority",
    text: "An authority that is no host name and port by the older RFC 2396 is accepted, but has no userinfo, \
           host or port.",
    clauses: &[Rfc(3986, "3.2.2"), Rfc(2396, "3.2")],
    examples: &[Parse("http://u@a_b.example:8080/")],
    stance: Stance::Intended(&[(
        "java-uri",
        "server-based and registry-based authorities in the documentation of `java.net.URI`",
    )]),
};

static SECOND_AT_DROPS_HOST: Cause = Cause {
    name: "second-at-drops-host",
    text: "An authority with more than one `@` is accepted, and has an empty host and no userinfo or port. It \
           should be refused.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[Parse("http://u@a.example@b.example:81/")],
    stance: Stance::Intended(&[(
        "java-url",
        "the comment on more than one `@` in `URLStreamHandler.parseURL`",
    )]),
};

static ZONE_ID_DROPPED: Cause = Cause {
    name: "zone-id-dropped",
    text: "A zone id is accepted in an IPv6 literal, and is not part of the host.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[fe80::1%25e0]/")],
    stance: Stance::Intended(&[("curl", "`CURLUPART_ZONEID` in the manual of `curl_url_set`")]),
};

static LOCAL_FILE_HOST_DROPPED: Cause = Cause {
    name: "local-file-host-dropped",
    text: "The host of a file URI is dropped if it is `localhost` or `127.0.0.1`.",
    clauses: &[Rfc(8089, "2")],
    examples: &[Parse("file://localhost/p")],
    stance: Stance::Permitted,
};

static FILE_CREDENTIALS_DROPPED: Cause = Cause {
    name: "file-credentials-dropped",
    text: "The userinfo and the port of a file URI are dropped.",
    clauses: &[Rfc(3986, "3.1"), Rfc(8089, "2")],
    examples: &[Parse("file://u@a.example:81/p")],
    stance: Stance::Intended(&[(
        "ruby",
        "its test `test_parse` of `URI::File`, and that class's list of components",
    )]),
};

static FILE_DRIVE_SLASH_DROPPED: Cause = Cause {
    name: "file-drive-slash-dropped",
    text: "The slash before a drive letter is dropped.",
    clauses: &[Rfc(3986, "3.1"), Rfc(3986, "3.3")],
    examples: &[Parse("file:///c:/p")],
    stance: Stance::Bug,
};

static FTP_SLASH_DROPPED: Cause = Cause {
    name: "ftp-slash-dropped",
    text: "The path of an ftp URI loses its first slash, and an escaped slash after that is decoded.",
    clauses: &[Rfc(1738, "3.2.2")],
    examples: &[Parse("ftp://a.example/p")],
    stance: Stance::Permitted,
};

static OPAQUE_PATH_KEEPS_QUERY: Cause = Cause {
    name: "opaque-path-keeps-query",
    text: "If no slash follows the scheme, the query is part of the path, as it was in RFC 2396. Every URI can \
           have a query.",
    clauses: &[Rfc(3986, "3.4"), Rfc(2396, "3")],
    examples: &[Parse("x:p?q")],
    stance: Stance::Intended(&[
        ("ruby", "the documentation of `URI::Generic#opaque`, which cites RFC 2396"),
        ("java-uri", "the Javadoc of `URI`, on opaque URIs"),
    ]),
};

static ONE_BYTE_PATH_AS_ROOT: Cause = Cause {
    name: "one-byte-path-as-root",
    text: "A path of one byte is given as `/`.",
    clauses: &[Rfc(3986, "3.3")],
    examples: &[Parse("file:p?q")],
    stance: Stance::Bug,
};

static MAILTO_DROPS_FRAGMENT: Cause = Cause {
    name: "mailto-drops-fragment",
    text: "The fragment of a mailto URI is dropped. Every URI can have one.",
    clauses: &[Rfc(3986, "3.5")],
    examples: &[Parse("mailto:u@a.example#f")],
    stance: Stance::Bug,
};

static MAILTO_QUERY_AS_PATH: Cause = Cause {
    name: "mailto-query-as-path",
    text: "In a mailto URI with no address, the query is given as the path too.",
    clauses: &[Rfc(3986, "3.4")],
    examples: &[Parse("mailto:?to=u@a.example")],
    stance: Stance::Intended(&[("ruby", "the comment on `opaque` in the constructor of `URI::MailTo`")]),
};

static MAILTO_QUERY_AT_LAST_MARK: Cause = Cause {
    name: "mailto-query-at-last-mark",
    text: "The query of a mailto URI starts at its last `?`. It should start at the first.",
    clauses: &[Rfc(3986, "3.4")],
    examples: &[Parse("mailto:u@a.example?k?l")],
    stance: Stance::Bug,
};

pub(crate) fn apply(reading: &mut Reading, switches: &mut Switches<'_>) {
    let before = reading.clone();
    let parts = before.parts();
    let is = |name: &str| has_scheme(&parts, name);
    let mut change = |applies: bool, cause, fields: &[(Component, Option<&[u8]>)]| {
        if applies
            && fields.iter().any(|&(field, value)| reading.value(field) != value)
            && switches.fire(cause)
        {
            for &(field, value) in fields {
                reading.set(field, value);
                reading.set_invalid(reading.invalid.without(ComponentSet::of(field)));
            }
        }
    };
    if let Some(host) = parts.host {
        let no_authority = [(Userinfo, None), (Host, None), (Port, None)];
        change(!is_server(&parts, host), &REGISTRY_AUTHORITY, &no_authority);
        change(
            parts.userinfo.is_some_and(|userinfo| userinfo.contains(&b'@')),
            &SECOND_AT_DROPS_HOST,
            &[(Userinfo, None), (Host, Some(b"")), (Port, None)],
        );
        if let Some(zone) = memchr::memchr(b'%', host) {
            change(
                host.starts_with(b"["),
                &ZONE_ID_DROPPED,
                &[(Host, Some(&[&host[..zone], b"]"].concat()))],
            );
        }
        let is_local = host.eq_ignore_ascii_case(b"localhost") || host == b"127.0.0.1";
        change(is("file") && is_local, &LOCAL_FILE_HOST_DROPPED, &[(Host, Some(b""))]);
        change(is("file"), &FILE_CREDENTIALS_DROPPED, &[(Userinfo, None), (Port, None)]);
    }
    if let [b'/', rest @ ..] = parts.path {
        change(is("file") && rest.get(1) == Some(&b':'), &FILE_DRIVE_SLASH_DROPPED, &[(Path, Some(rest))]);
        if is("ftp") {
            let path = rest.strip_prefix(b"%2F").map_or(rest.to_vec(), |rest| [b"/", rest].concat());
            change(true, &FTP_SLASH_DROPPED, &[(Path, Some(&path))]);
        }
    }
    change(is("file") && parts.path.len() == 1, &ONE_BYTE_PATH_AS_ROOT, &[(Path, Some(b"/"))]);
    change(is("mailto"), &MAILTO_DROPS_FRAGMENT, &[(Fragment, None)]);
    let Some(query) = parts.query else { return };
    if is("mailto") {
        change(
            matches!(parts.path, [] | [b'/', ..]),
            &MAILTO_QUERY_AS_PATH,
            &[(Path, Some(&[b"?", query].concat()))],
        );
        if let Some(mark) = memchr::memrchr(b'?', query) {
            let (path, query) = ([parts.path, b"?", &query[..mark]].concat(), &query[mark + 1..]);
            change(true, &MAILTO_QUERY_AT_LAST_MARK, &[(Path, Some(&path)), (Query, Some(query))]);
        }
    }
    if parts.is_opaque() {
        let path = [parts.path, b"?", query].concat();
        change(true, &OPAQUE_PATH_KEEPS_QUERY, &[(Path, Some(&path)), (Query, None)]);
    }
}

/// The `server` of RFC 2396, with a port that fits in 31 bits.
fn is_server(parts: &Parts<'_>, host: &[u8]) -> bool {
    let labels: Vec<&[u8]> = host.strip_suffix(b".").unwrap_or(host).split(|&byte| byte == b'.').collect();
    let is_label = |label: &&[u8]| {
        !matches!(label, [] | [b'-', ..] | [.., b'-'])
            && label.iter().all(|&byte| byte == b'-' || byte.is_ascii_alphanumeric())
    };
    let is_name = labels.iter().all(is_label)
        && (labels.len() == 1 || labels[labels.len() - 1][0].is_ascii_alphabetic());
    let fits = |digits: &[u8], most: u32| {
        digits.iter().all(u8::is_ascii_digit)
            && String::from_utf8_lossy(digits).parse().is_ok_and(|number: u32| number <= most)
    };
    let is_address =
        !host.ends_with(b".") && labels.len() == 4 && labels.iter().all(|label| fits(label, 255));
    (is_name || is_address || host.starts_with(b"["))
        && parts.port.is_none_or(|port| port.is_empty() || fits(port, i32::MAX as u32))
        && !parts.userinfo.unwrap_or_default().contains(&b'@')
}
