//! Deviations that refuse valid input.

use super::normalized_while_parsing::port_number;
use crate::model::Op;
use crate::oracle::causes::Example::{Parse, Repeated};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::has_scheme;
use crate::oracle::causes::{Cause, Clause::Rfc, Stance};
use crate::strict::parts::Parts;

pub(crate) static ALL: &[&Cause] = &[
    &LONG_INPUT_REFUSED,
    &MANY_SEGMENTS_REFUSED,
    &COLON_IN_ABSOLUTE_PATH_REFUSED,
    &NO_AUTHORITY_REFUSED,
    &EMPTY_HTTP_HOST_REFUSED,
    &EMPTY_HOST_REFUSED,
    &ESCAPED_HOST_REFUSED,
    &MANY_COLONS_REFUSED,
    &LONG_SCHEME_REFUSED,
    &IPVFUTURE_REFUSED,
    &LARGE_PORT_REFUSED,
];

static LONG_INPUT_REFUSED: Cause = Cause {
    name: "long-input-refused",
    text: "An input of more than 65534 bytes is refused. A recipient may set a limit, if it is at least 8000.",
    clauses: &[Rfc(9110, "4.1")],
    examples: &[Repeated(Op::Parse, "/", "a", 65_534)],
    stance: Stance::Permitted,
};

static MANY_SEGMENTS_REFUSED: Cause = Cause {
    name: "many-segments-refused",
    text: "A path of more than 65535 segments is refused. The grammar has no limit.",
    clauses: &[Rfc(3986, "3.3")],
    examples: &[Repeated(Op::Parse, "a", "/", 65_535)],
    stance: Stance::Intended(&[("uriparse", "the documentation of `PathError::ExceededMaximumLength`")]),
};

static COLON_IN_ABSOLUTE_PATH_REFUSED: Cause = Cause {
    name: "colon-in-absolute-path-refused",
    text: "A reference such as `/a:b` is refused for the colon in its first segment. Only a path without a leading \
           slash cannot have one.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Parse("/a:b")],
    stance: Stance::Bug,
};

static NO_AUTHORITY_REFUSED: Cause = Cause {
    name: "no-authority-refused",
    text: "A URI with a scheme and no authority is refused. The absolute form takes any absolute URI.",
    clauses: &[Rfc(9112, "3.2.2"), Rfc(3986, "4.3")],
    examples: &[Parse("unix:/a/b"), Parse("x:a?q")],
    stance: Stance::Bug,
};

static EMPTY_HTTP_HOST_REFUSED: Cause = Cause {
    name: "empty-http-host-refused",
    text: "An http or https URI with an empty host is refused. The grammar allows it, but these schemes ask for that.",
    clauses: &[Rfc(9110, "4.2.1"), Rfc(9110, "4.2.2")],
    examples: &[Parse("http:///p")],
    stance: Stance::Permitted,
};

static EMPTY_HOST_REFUSED: Cause = Cause {
    name: "empty-host-refused",
    text: "An authority with an empty host and no port is refused, as in `file:///p`. The grammar allows it.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("file:///p"), Parse("x://u@/p")],
    stance: Stance::Bug,
};

static ESCAPED_HOST_REFUSED: Cause = Cause {
    name: "escaped-host-refused",
    text: "An escape in a registered name is refused. The grammar allows it.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://%61.example/")],
    stance: Stance::Intended(&[
        ("http", "its test `rejects_percent_in_hostname`"),
        ("go", "the comment on escapes in a host in `unescape` of `net/url`"),
    ]),
};

static MANY_COLONS_REFUSED: Cause = Cause {
    name: "many-colons-refused",
    text: "A userinfo or an IPvFuture literal with more than eight colons is refused. The grammar has no limit.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[Parse("http://u:::::::::p@a.example/")],
    stance: Stance::Bug,
};

static LONG_SCHEME_REFUSED: Cause = Cause {
    name: "long-scheme-refused",
    text: "A scheme of more than 64 bytes is refused. The grammar has no limit.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa://a.example/")],
    stance: Stance::Intended(&[("http", "the comment on `MAX_SCHEME_LEN` in `src/uri/scheme.rs`")]),
};

static IPVFUTURE_REFUSED: Cause = Cause {
    name: "ipvfuture-refused",
    text: "An IPvFuture literal is refused when it is parsed. The standard asks for that error only of an \
           application that dereferences it.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[v1.a]/")],
    stance: Stance::Intended(&[
        ("uriparse", "the documentation of `HostError::AddressMechanismNotSupported`"),
        ("java-uri", "the Javadoc of `URI(String)`, which allows only IPv6 in brackets"),
        ("java-url", "the Javadoc of `URL`, which takes its IP literals from RFC 2732"),
        ("curl", "curl's `URL-SYNTAX.md`, on the forms of a host"),
    ]),
};

static LARGE_PORT_REFUSED: Cause = Cause {
    name: "large-port-refused",
    text: "A port above 65535 is refused. The grammar allows any digits.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:65536/"), Parse("x://a.example:99999999999999999999")],
    stance: Stance::Intended(&[
        ("uriparse", "the documentation of `PortError::Overflow`"),
        ("python-urllib", "the note on out-of-range ports under `urlsplit` in its manual"),
        ("python-urllib3", "the port 65536 in its test `test_invalid_url`"),
        ("php", "the port 123456 among the malformed URLs of its tests"),
        ("curl", "curl's `URL-SYNTAX.md`, on the range of a port"),
    ]),
};

pub(crate) fn refuses(parts: &Parts<'_>, length: usize, switches: &mut Switches<'_>) -> bool {
    if length > 65_534 && switches.fire(&LONG_INPUT_REFUSED) {
        return true;
    }
    let segments = parts.path.strip_prefix(b"/").unwrap_or(parts.path);
    if memchr::memchr_iter(b'/', segments).count() >= 65_535 && switches.fire(&MANY_SEGMENTS_REFUSED) {
        return true;
    }
    let Some(host) = parts.host else {
        return parts.scheme.is_some() && switches.fire(&NO_AUTHORITY_REFUSED)
            || has_early_colon(parts) && switches.fire(&COLON_IN_ABSOLUTE_PATH_REFUSED);
    };
    let is_http = has_scheme(parts, "http") || has_scheme(parts, "https");
    let many_colons = |part: &[u8]| memchr::memchr_iter(b':', part).count() > 8;
    let is_large = |port: &[u8]| !port.is_empty() && port_number(port).is_none();
    [
        (host.is_empty() && is_http, &EMPTY_HTTP_HOST_REFUSED),
        (host.is_empty() && !is_http && parts.port.is_none(), &EMPTY_HOST_REFUSED),
        (!host.contains(&b'[') && host.contains(&b'%'), &ESCAPED_HOST_REFUSED),
        (parts.userinfo.is_some_and(many_colons) || many_colons(host), &MANY_COLONS_REFUSED),
        (parts.scheme.is_some_and(|scheme| scheme.len() > 64), &LONG_SCHEME_REFUSED),
        (matches!(host, [b'[', b'v' | b'V', ..]), &IPVFUTURE_REFUSED),
        (parts.port.is_some_and(is_large), &LARGE_PORT_REFUSED),
    ]
    .into_iter()
    .any(|(applies, cause)| applies && switches.fire(cause))
}

/// Whether a reference that is only a path has a colon in its first segment, after a slash or not.
pub(super) fn has_early_colon(parts: &Parts<'_>) -> bool {
    let path = parts.path.strip_prefix(b"/").unwrap_or(parts.path);
    crate::operations::plain_split::has_colon_in_first_segment(&Parts { path, ..*parts })
}
