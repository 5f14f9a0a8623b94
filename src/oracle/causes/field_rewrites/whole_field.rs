//! Causes that rewrite a field whole.

use crate::model::{Component, Op, Reading};
use crate::oracle::causes::Clause::{Rfc, Uts46};
use crate::oracle::causes::Example::{Of, Parse};
use crate::oracle::causes::decoded_only;
use crate::oracle::causes::deviations::rfc::normalized_while_parsing::{
    BAD_PORT_DROPPED, EMPTY_PATH_NORMALIZED, IPV6_NORMALIZED, PORT_NORMALIZED, SCHEME_NORMALIZED,
};
use crate::oracle::causes::shared::dot_segments::{self, with_plain_dots};
use crate::oracle::causes::shared::idna_mapping::{self, Mapping, unicode};
use crate::oracle::causes::shared::unicode_digits::digit;
use crate::oracle::causes::{Cause, Stance};
use crate::oracle::effect;
use crate::strict::charset::UNRESERVED;
use crate::strict::{charset::DIGIT, resolve::without_dot_segments, split};
use crate::whatwg::{ipv4, ipv6, percent};

pub(super) static ALL: &[&Cause] = &[
    &EMPTY_AS_ABSENT,
    &ABSENT_AS_EMPTY,
    &BRACKETS_DROPPED,
    &UNICODE_HOST_LOWERCASED,
    &HOST_IN_PUNYCODE,
    &NUMBER_AS_ADDRESS,
    &DEFAULT_PORT_DROPPED,
    &DEFAULT_PORT_FILLED_IN,
    &DOTS_REMOVED_EARLY,
    &ESCAPED_DOTS_REMOVED_EARLY,
    &PORT_CUT_AT_JUNK,
    &PORT_JUNK_SKIPPED,
    &ROOT_SLASH_ADDED,
    &EARLY_DOTDOT_EATS_SEGMENT,
    &HOST_CUT_AT_NUL,
    &HOST_BY_IDNA_2003,
];

static EMPTY_AS_ABSENT: Cause = Cause {
    name: "empty-as-absent",
    text: "An empty field or password is given as absent. The standard tells the two apart, but not every API can.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Parse("http://a.example/?")],
    stance: Stance::Permitted,
};

static ABSENT_AS_EMPTY: Cause = Cause {
    name: "absent-as-empty",
    text: "An absent field is given as empty.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Parse("file:/p")],
    stance: Stance::Permitted,
};

static BRACKETS_DROPPED: Cause = Cause {
    name: "brackets-dropped",
    text: "A host in brackets that is no IPv6 address is given without them, and so passes for a name.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[v1.b.example]/")],
    stance: Stance::Intended(&[
        ("python-urllib", "its test `test_splitting_bracketed_hosts`"),
        ("python-yarl", "its test `test_ipvfuture_address`"),
        ("node-legacy", "the comments on brackets in `Url.prototype.parse`"),
        ("go", "the documentation of `URL.Hostname`"),
    ]),
};

static UNICODE_HOST_LOWERCASED: Cause = Cause {
    name: "unicode-host-lowercased",
    text: "A host that is not ASCII is accepted and lowercased by the rules of Unicode, which make a `k` of the Kelvin sign.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://\u{212A}.example/")],
    stance: Stance::Intended(&[
        ("python-urllib", "its manual, which gives `hostname` in lower case and unvalidated"),
        ("python-urllib3", "the docstring of `Url`, and the uppercase IRI in its tests"),
        ("python-yarl", "its test `test_lowercase_nonascii`"),
        ("node-legacy", "the documentation of `urlObject.hostname`, which is in lowercase"),
    ]),
};

static HOST_IN_PUNYCODE: Cause = Cause {
    name: "host-in-punycode",
    text: "A host that is not ASCII is accepted, mapped and given in its IDNA form. A URI must have that form already.",
    clauses: &[Rfc(3986, "3.2.2"), Uts46("ToASCII")],
    examples: &[Parse("http://\u{E9}.example/")],
    stance: Stance::Intended(&[
        ("python-urllib3", "its test `test_non_ascii_hosts_are_idna_encoded`"),
        ("python-yarl", "what its API reference says the constructor of `URL` encodes"),
        ("node-legacy", "the comment on IDNA in `Url.prototype.parse`"),
    ]),
};

static NUMBER_AS_ADDRESS: Cause = Cause {
    name: "number-as-address",
    text: "A host such as `0x7f.1` is given as the IPv4 address that a C resolver makes of it. By the grammar it is a name.",
    clauses: &[Rfc(3986, "7.4")],
    examples: &[Parse("http://0x7f.1/")],
    stance: Stance::Intended(&[("curl", "the comment on `ipv4_normalize` in curl's `urlapi.c`")]),
};

static DEFAULT_PORT_DROPPED: Cause = Cause {
    name: "default-port-dropped",
    text: "A port that is the default of its scheme is given as absent.",
    clauses: &[Rfc(3986, "6.2.3")],
    examples: &[Of(Op::Roundtrip, "http://a.example:80/")],
    stance: Stance::Permitted,
};

static DEFAULT_PORT_FILLED_IN: Cause = Cause {
    name: "default-port-filled-in",
    text: "Where there is no port, the default of the scheme is given.",
    clauses: &[Rfc(3986, "6.2.3")],
    examples: &[Parse("http://a.example/")],
    stance: Stance::Permitted,
};

static DOTS_REMOVED_EARLY: Cause = Cause {
    name: "dots-removed-early",
    text: "Dot segments are removed as the text is parsed, before anything is resolved.",
    clauses: &[Rfc(3986, "6.2.2.3")],
    examples: &[Parse("http://a.example/p/../q")],
    stance: Stance::Permitted,
};

static ESCAPED_DOTS_REMOVED_EARLY: Cause = Cause {
    name: "escaped-dots-removed-early",
    text: "Segments such as `%2e%2e` are decoded and removed as the text is parsed.",
    clauses: &[Rfc(3986, "6.2.2")],
    examples: &[Parse("http://a.example/p/%2e%2e/q")],
    stance: Stance::Permitted,
};

static PORT_CUT_AT_JUNK: Cause = Cause {
    name: "port-cut-at-junk",
    text: "A port is read as C reads a number: after spaces and a sign, and up to the first byte that is no \
           digit.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:81b/")],
    stance: Stance::Bug,
};

static PORT_JUNK_SKIPPED: Cause = Cause {
    name: "port-junk-skipped",
    text: "A port is read as the language reads a number, with a sign, spaces or separators, or with the digits \
           of other scripts.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:8_1/")],
    stance: Stance::Bug,
};

static ROOT_SLASH_ADDED: Cause = Cause {
    name: "root-slash-added",
    text: "A path that does not start with `/` is given one.",
    clauses: &[Rfc(3986, "3.3")],
    examples: &[Parse("http://a.example\\p")],
    stance: Stance::Intended(&[("python-rfc3986", "its test `test_uri_with_just_scheme_resolves`")]),
};

static EARLY_DOTDOT_EATS_SEGMENT: Cause = Cause {
    name: "early-dotdot-eats-segment",
    text: "Dot segments are removed as the text is parsed, and a `..` that would climb above the root takes an \
           empty segment with it.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Parse("http://a.example/..//p")],
    stance: Stance::Bug,
};

static HOST_CUT_AT_NUL: Cause = Cause {
    name: "host-cut-at-nul",
    text: "A host is accepted with a NUL in it, and ends there.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a.example\0b.example/")],
    stance: Stance::Bug,
};

static HOST_BY_IDNA_2003: Cause = Cause {
    name: "host-by-idna-2003",
    text: "A host is mapped by the IDNA of 2003, which turns a sharp s into `ss` and drops joiners. That is \
           another name than today's IDNA gives.",
    clauses: &[Rfc(3490, "4.1"), Uts46("Deviations")],
    examples: &[Parse("http://fa\u{DF}_.example/")],
    stance: Stance::Intended(&[("python-yarl", "its changelog for 0.18.0")]),
};

/// These make a field, or a part of one, come or go, as any fault might. So they explain nothing for a parser that
/// shows them on none of the [`PLAIN_INPUTS`].
pub(crate) static NEED_A_HABIT: &[&Cause] = &[
    &EMPTY_AS_ABSENT,
    &ABSENT_AS_EMPTY,
    &DEFAULT_PORT_DROPPED,
    &DEFAULT_PORT_FILLED_IN,
    &PORT_NORMALIZED,
    &BAD_PORT_DROPPED,
    &PORT_CUT_AT_JUNK,
    &EMPTY_PATH_NORMALIZED,
    &DOTS_REMOVED_EARLY,
    &ESCAPED_DOTS_REMOVED_EARLY,
    &EARLY_DOTDOT_EATS_SEGMENT,
    &HOST_IN_PUNYCODE,
    &HOST_BY_IDNA_2003,
];

pub(crate) const PLAIN_INPUTS: &[&str] = &[
    "http://\u{E9}.example/",
    "http://fa\u{DF}_.example/",
    "http://a.example",
    "http://a.example/?",
    "http://a.example/#",
    "http://@a.example/",
    "http://u:@a.example/",
    "http://a.example:/",
    "http://a.example:80/",
    "http://a.example:081/",
    "http://a.example:b/",
    "http://a.example:81b/",
    "http://a.example/p/../q",
    "http://a.example/p/%2e%2e/q",
    "http://a.example/..//p",
    "http:/p",
    "file:///p",
    "file:/p",
];

/// The value of a field, which is `None` if the field is absent.
pub(super) type Value = Option<Vec<u8>>;

pub(super) struct Field<'a> {
    pub component: Component,
    /// The reading that it is a field of.
    pub around: &'a Reading,
    pub goal: Option<&'a [u8]>,
}

/// Gives the new value, or `None` if it does not apply.
pub(super) type Step = (&'static Cause, fn(&Field<'_>, Option<&[u8]>) -> Option<Value>);

const DROP_EMPTY: Step = (&EMPTY_AS_ABSENT, |_, value| value?.is_empty().then_some(None));
const ADD_EMPTY: Step = (&ABSENT_AS_EMPTY, |_, value| value.is_none().then(|| Some(Vec::new())));
static OF_SCHEME: [Step; 1] = [(&SCHEME_NORMALIZED, |_, scheme| Some(Some(scheme?.to_ascii_lowercase())))];
static OF_USERINFO: [Step; 2] = [(&EMPTY_AS_ABSENT, without_empty_password), DROP_EMPTY];
static OF_HOST: [Step; 13] = [
    (&IPV6_NORMALIZED, same_ipv6),
    (&BRACKETS_DROPPED, |_, host| {
        let name = host?.strip_prefix(b"[").filter(|name| !name.contains(&b':'))?;
        Some(Some(name.strip_suffix(b"]").unwrap_or(name).into()))
    }),
    (&HOST_CUT_AT_NUL, |_, host| Some(Some(host?.split(|&byte| byte == 0).next()?.into()))),
    // What follows a `%` may be kept as a zone id. That comes first, or an escape there would seem changed back.
    (&UNICODE_HOST_LOWERCASED, |_, host| {
        let (name, zone) = unicode(host?)?.split_once('%')?;
        Some(Some(format!("{}%{zone}", name.to_lowercase()).into()))
    }),
    (&UNICODE_HOST_LOWERCASED, |_, host| Some(Some(unicode(host?)?.to_lowercase().into()))),
    (&HOST_IN_PUNYCODE, |field, host| in_ascii(field, host?, &[Mapping::Uts46])),
    (&HOST_BY_IDNA_2003, |field, host| in_ascii(field, host?, &[Mapping::Uts46, Mapping::Nameprep])),
    (&HOST_CUT_AT_NUL, |field, host| {
        let encoded = idna_mapping::in_plain_idna(unicode(host?)?)?;
        let (start, _) = encoded.split_once('\0')?;
        (start.as_bytes() == field.goal?).then(|| Some(start.into()))
    }),
    // The IDNA form may be no end in itself: it can be read as a number, or be escaped.
    (&HOST_IN_PUNYCODE, |_, host| {
        let host = decoded_only(host?, |byte| UNRESERVED.contains(byte));
        Some(Some(idna_mapping::in_plain_idna(unicode(&host)?)?.into()))
    }),
    (&HOST_IN_PUNYCODE, |_, host| {
        Some(Some(idna_mapping::in_plain_idna(unicode(&percent::decode(host?))?)?.into()))
    }),
    (&NUMBER_AS_ADDRESS, |_, host| {
        let name = String::from_utf8(percent::decode(host?).to_ascii_lowercase()).ok()?;
        Some(Some(ipv4::serialize(ipv4::parse(&name).ok()?).into()))
    }),
    DROP_EMPTY,
    ADD_EMPTY,
];
static OF_PORT: [Step; 7] = [
    (&PORT_CUT_AT_JUNK, |_, port| {
        let number = port?.trim_ascii_start();
        let number = number.strip_prefix(b"\x0B").unwrap_or(number);
        let number = number.strip_prefix(b"+").or(number.strip_prefix(b"-")).unwrap_or(number);
        let digits = &number[..DIGIT.skip(number, 0)];
        (!digits.is_empty()).then(|| Some(digits.into()))
    }),
    (&PORT_JUNK_SKIPPED, |_, port| digits_among_junk(port?).map(Some)),
    (&PORT_JUNK_SKIPPED, |_, port| {
        let digits = digits_among_junk(port.filter(|port| port.contains(&b'-'))?)?;
        let start = digits.iter().position(|&digit| digit != b'0')?;
        Some(Some([b"-", &digits[start..]].concat()))
    }),
    (&BAD_PORT_DROPPED, |_, port| (!port?.iter().all(u8::is_ascii_digit)).then_some(None)),
    (&PORT_NORMALIZED, |_, port| {
        let digits = port.filter(|port| port.iter().all(u8::is_ascii_digit))?;
        let zeros =
            digits.iter().take(digits.len().saturating_sub(1)).take_while(|&&digit| digit == b'0').count();
        Some((!digits.is_empty()).then(|| digits[zeros..].into()))
    }),
    (&DEFAULT_PORT_DROPPED, |field, port| (port? == default_port(field)?).then_some(None)),
    (
        &DEFAULT_PORT_FILLED_IN,
        |field, port| if port.is_none() { default_port(field).map(Some) } else { None },
    ),
];
static OF_PATH: [Step; 5] = [
    (&DOTS_REMOVED_EARLY, |_, path| Some(Some(without_dot_segments(path?)))),
    (&ESCAPED_DOTS_REMOVED_EARLY, |_, path| Some(Some(without_dot_segments(&with_plain_dots(path?))))),
    (&EARLY_DOTDOT_EATS_SEGMENT, |_, path| Some(Some(dot_segments::remove_with_root(path?)))),
    (&EMPTY_PATH_NORMALIZED, |field, path| is_empty_behind_host(field, path?).then(|| Some(b"/".into()))),
    // It must not stand in for the step above, where a parser lacks that habit.
    (&ROOT_SLASH_ADDED, |field, path| {
        let path = path.filter(|path| !path.starts_with(b"/") && !is_empty_behind_host(field, path))?;
        Some(Some([b"/", path].concat()))
    }),
];

pub(super) fn of(component: Component) -> &'static [Step] {
    match component {
        Component::Scheme => &OF_SCHEME,
        Component::Userinfo => &OF_USERINFO,
        Component::Host => &OF_HOST,
        Component::Port => &OF_PORT,
        Component::Path => &OF_PATH,
        Component::Query | Component::Fragment => &[DROP_EMPTY, ADD_EMPTY],
        _ => &[],
    }
}

fn is_empty_behind_host(field: &Field<'_>, path: &[u8]) -> bool {
    path.is_empty() && field.around.value(Component::Host).is_some()
}

fn without_empty_password(_: &Field<'_>, userinfo: Option<&[u8]>) -> Option<Value> {
    Some(Some(userinfo?.strip_suffix(b":").filter(|user| !user.contains(&b':'))?.into()))
}

fn digits_among_junk(port: &[u8]) -> Value {
    let is_junk = |c: char| "_,+-\x1C\x1D\x1E\x1F".contains(c) || c.is_whitespace();
    std::str::from_utf8(port).ok()?.chars().filter(|&c| !is_junk(c)).map(digit).collect()
}

/// The goal, if it is another spelling of this IPv6 address.
fn same_ipv6(field: &Field<'_>, host: Option<&[u8]>) -> Option<Value> {
    let address = |host: &[u8]| {
        let literal = host.strip_prefix(b"[")?.strip_suffix(b"]")?;
        let (address, zone) = split::cut(literal, memchr::memchr(b'%', literal));
        Some((ipv6::parse(address).ok()?, zone.map(Vec::from)))
    };
    (address(host?)? == address(field.goal?)?).then(|| field.goal.map(Vec::from))
}

/// The goal, if one of these mappings makes it of the host.
fn in_ascii(field: &Field<'_>, host: &[u8], mappings: &[Mapping]) -> Option<Value> {
    idna_mapping::maps_to(host, field.goal?, mappings).then(|| field.goal.map(Vec::from))
}

fn default_port(field: &Field<'_>) -> Value {
    let port = effect::registered_port(&field.around.value(Component::Scheme)?.to_ascii_lowercase())?;
    Some(port.to_string().into())
}
