//! Deviations that let invalid input pass unchanged.
//!
//! Each covers only the bytes that it names, so a parser that lets one more pass gets a new finding.

use crate::model::Component::{self, Fragment, Host, Path, Query, Userinfo};
use crate::model::ComponentSet;
use crate::operations::plain_split;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Parse, Stance};
use crate::strict::charset::{Charset, USERINFO};
use crate::strict::parts::Parts;

pub(crate) static ALL: &[&Cause] = &[
    &BARE_HOST,
    &USERINFO_IN_AUTHORITY_FORM,
    &FRAGMENT_IGNORED,
    &ZONE_ID_ACCEPTED,
    &IP_LITERAL_UNCHECKED,
    &SECOND_AT_ACCEPTED,
    &BAD_ESCAPE_ACCEPTED,
    &PUNCTUATION_ACCEPTED,
    &NON_ASCII_ACCEPTED,
];

static BARE_HOST: Cause = Cause {
    name: "bare-host",
    text: "A single word is accepted as a host. The authority form needs a colon and a port.",
    clauses: &[Rfc(9112, "3.2.3")],
    examples: &[Parse("a.example")],
    stance: Stance::Intended(&[("http", "its tests of the authority form in `src/uri/tests.rs`")]),
};

static USERINFO_IN_AUTHORITY_FORM: Cause = Cause {
    name: "userinfo-in-authority-form",
    text: "A userinfo is accepted before a host and port. The authority form has none.",
    clauses: &[Rfc(9112, "3.2.3")],
    examples: &[Parse("a.example@b.example:443")],
    stance: Stance::Bug,
};

static FRAGMENT_IGNORED: Cause = Cause {
    name: "fragment-ignored",
    text: "A `#` and all that follows it is dropped unchecked. A request target has no fragment.",
    clauses: &[Rfc(9112, "3.2")],
    examples: &[Parse("/p#f"), Parse("/p# \r\n")],
    stance: Stance::Intended(&[("http", "its tests of fragments in `src/uri/tests.rs`")]),
};

static ZONE_ID_ACCEPTED: Cause = Cause {
    name: "zone-id-accepted",
    text: "A zone id is accepted in an IPv6 literal. RFC 3986 does not have it. RFC 6874 added it, but RFC 9844 \
           has made that obsolete.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[fe80::1%25e0]/")],
    stance: Stance::Intended(&[
        ("http", "its test `allows_percent_in_ipv6_address`"),
        ("python-urllib", "its test `test_urlsplit_scoped_IPv6`"),
        ("python-yarl", "`URL.raw_host` in its API reference"),
        ("python-rfc3986", "its release notes for 1.0.0"),
        ("php", "its manual, which says that `parse_url` is not meant to validate"),
        ("java-uri", "the Javadoc of `URI`, on scope ids"),
        ("java-url", "the Javadoc of `URL`, on scope ids"),
    ]),
};

static IP_LITERAL_UNCHECKED: Cause = Cause {
    name: "ip-literal-unchecked",
    text: "Any name is accepted between brackets. They must hold an IPv6 address or an IPvFuture literal.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[b.example]/")],
    stance: Stance::Intended(&[("php", "its manual, which says that `parse_url` is not meant to validate")]),
};

static SECOND_AT_ACCEPTED: Cause = Cause {
    name: "second-at-accepted",
    text: "An authority may hold several `@`, and the host follows the last. A userinfo cannot hold a raw `@`.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[Parse("http://u@a.example@b.example/")],
    stance: Stance::Intended(&[
        ("python-urllib", "the section `URL parsing security` of its manual"),
        ("php", "its manual, which says that `parse_url` is not meant to validate"),
        ("node-legacy", "the comment on several `@` in `Url.prototype.parse`"),
    ]),
};

static BAD_ESCAPE_ACCEPTED: Cause = Cause {
    name: "bad-escape-accepted",
    text: "A `%` that two hexadecimal digits do not follow is accepted in a userinfo, a path or a query.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Parse("/%u0041"), Parse("/?%"), Parse("http://%@a.example/")],
    stance: Stance::Intended(&[
        ("python-urllib", "the section `URL parsing security` of its manual"),
        ("php", "its manual, which says that `parse_url` is not meant to validate"),
    ]),
};

static PUNCTUATION_ACCEPTED: Cause = Cause {
    name: "punctuation-accepted",
    text: "Raw `[ \\ ] ^ { | }` are accepted in a path or a query, `\"` in a path and a backtick in a query. They \
           must be escaped.",
    clauses: &[Rfc(3986, "3.3"), Rfc(3986, "3.4")],
    examples: &[Parse("/{\"k\"}"), Parse("/?k[]=1")],
    stance: Stance::Intended(&[
        ("http", "the comments on its tables in `src/uri/path.rs`"),
        ("python-urllib", "the section `URL parsing security` of its manual"),
        ("php", "its manual, which says that `parse_url` is not meant to validate"),
        ("node-legacy", "the documentation of `url.parse`, which calls it lenient"),
    ]),
};

static NON_ASCII_ACCEPTED: Cause = Cause {
    name: "non-ascii-accepted",
    text: "Raw UTF-8 is accepted in a path or a query. It must be escaped.",
    clauses: &[Rfc(3986, "2")],
    examples: &[Parse("/é"), Parse("/?é")],
    stance: Stance::Intended(&[
        ("http", "the comments on its tables in `src/uri/path.rs`"),
        ("python-urllib", "the section `URL parsing security` of its manual"),
        ("php", "its manual, which says that `parse_url` is not meant to validate"),
        ("node-legacy", "the documentation of `url.parse`, which calls it lenient"),
        ("java-uri", "the Javadoc of `URI`, on the categories of legal characters"),
    ]),
};

/// Takes the components whose every flaw is forgiven out of `invalid`.
pub(crate) fn forgive(parts: &Parts<'_>, invalid: &mut ComponentSet, switches: &mut Switches<'_>) {
    for component in invalid.iter() {
        let forgiven = match component {
            Userinfo => forgives_bytes(component, parts.userinfo, switches),
            Host if parts.host.is_some_and(has_zone_id) => switches.fire(&ZONE_ID_ACCEPTED),
            Host => parts.host.is_some_and(is_bracketed_word) && switches.fire(&IP_LITERAL_UNCHECKED),
            Path => {
                !plain_split::has_colon_in_first_segment(parts)
                    && forgives_bytes(component, Some(parts.path), switches)
            }
            Query => forgives_bytes(component, parts.query, switches),
            Fragment => switches.fire(&FRAGMENT_IGNORED),
            _ => false,
        };
        if forgiven {
            invalid.remove(component);
        }
    }
}

/// The components that fit no form of request target, and are not forgiven.
pub(crate) fn unforgiven_in_target(parts: &Parts<'_>, switches: &mut Switches<'_>) -> ComponentSet {
    let mut forgives = |component| match component {
        Userinfo => switches.fire(&USERINFO_IN_AUTHORITY_FORM),
        Host => switches.fire(&BARE_HOST),
        Fragment => (parts.scheme.is_some() || parts.host.is_none()) && switches.fire(&FRAGMENT_IGNORED),
        _ => false,
    };
    plain_split::outside_target_forms(parts).iter().filter(|&component| !forgives(component)).collect()
}

fn has_zone_id(host: &[u8]) -> bool {
    host.starts_with(b"[") && crate::strict::ip::literal_end(host, 0, true) == Ok(host.len())
}

fn is_bracketed_word(host: &[u8]) -> bool {
    static WORD: Charset = USERINFO.with(b"%");
    matches!(host, [b'[', word @ .., b']'] if WORD.skip(word, 0) == word.len())
}

fn forgives_bytes(component: Component, part: Option<&[u8]>, switches: &mut Switches<'_>) -> bool {
    let part = part.unwrap_or_default();
    let is_utf8 = std::str::from_utf8(part).is_ok();
    plain_split::stray_bytes(component, part).all(|byte| match (component, byte) {
        (_, b'%') => switches.fire(&BAD_ESCAPE_ACCEPTED),
        (Userinfo, b'@') => switches.fire(&SECOND_AT_ACCEPTED),
        (Userinfo, _) => false,
        (Path, b'"') | (Query, b'`') | (_, b'['..=b'^' | b'{'..=b'}') => switches.fire(&PUNCTUATION_ACCEPTED),
        (_, 0x80..) => is_utf8 && switches.fire(&NON_ASCII_ACCEPTED),
        _ => false,
    })
}
