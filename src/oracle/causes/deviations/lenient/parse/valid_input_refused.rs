//! Valid input that lenient parsers refuse all the same.

use super::input_role::Role;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Parse, Stance};
use crate::strict::charset::{REG_NAME, SUB_DELIMS};
use crate::strict::parts::Parts;
use crate::whatwg::percent;

pub(crate) static ALL: &[&Cause] = &[
    &RELATIVE_REFUSED,
    &UNKNOWN_SCHEME_REFUSED,
    &BARE_SCHEME_REFUSED,
    &ROOTLESS_PATH_REFUSED,
    &SCHEME_RULES_ENFORCED,
    &FILE_HOST_REFUSED,
    &BARE_SLASHES_REFUSED,
    &MISSING_HOST_REFUSED,
    &EMPTY_USERINFO_REFUSED,
    &UNDECODABLE_USERINFO_REFUSED,
    &HOST_PUNCTUATION_REFUSED,
    &ODD_ESCAPE_IN_HOST_REFUSED,
    &BAD_PUNYCODE_REFUSED,
    &BIG_OCTET_REFUSED,
    &IPV6_FORM_REFUSED,
    &PORT_ZERO_REFUSED,
    &LONG_PORT_REFUSED,
    &HUGE_PORT_REFUSED,
    &SCHEME_OVER_40_REFUSED,
    &REQUIRED_HOST_REFUSED,
    &CAPITAL_V_REFUSED,
    &RELATIVE_LITERAL_REFUSED,
];

static RELATIVE_REFUSED: Cause = Cause {
    name: "relative-refused",
    text: "A reference without a scheme is refused unless there is a base. The API takes URIs only.",
    clauses: &[Rfc(3986, "4.1")],
    examples: &[Parse("/p")],
    stance: Stance::Permitted,
};

static UNKNOWN_SCHEME_REFUSED: Cause = Cause {
    name: "unknown-scheme-refused",
    text: "A scheme that the parser has no handler for is refused.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("x://a.example/")],
    stance: Stance::Permitted,
};

static BARE_SCHEME_REFUSED: Cause = Cause {
    name: "bare-scheme-refused",
    text: "A scheme with nothing after it but a fragment is refused. The path may be empty.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("x:")],
    stance: Stance::Intended(&[(
        "java-uri",
        "the components that may not be empty in the JDK's tests of `URI`",
    )]),
};

static ROOTLESS_PATH_REFUSED: Cause = Cause {
    name: "rootless-path-refused",
    text: "A URI with no slash after its scheme is refused. The grammar allows it.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("x:p")],
    stance: Stance::Intended(&[("curl", "curl's `URL-SYNTAX.md`, on one to three slashes after the scheme")]),
};

static SCHEME_RULES_ENFORCED: Cause = Cause {
    name: "scheme-rules-enforced",
    text: "A `file`, `ftp`, `jar`, `ldap` or `mailto` URI is refused for a rule of the parser's about that \
           scheme.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("mailto:")],
    stance: Stance::Permitted,
};

static FILE_HOST_REFUSED: Cause = Cause {
    name: "file-host-refused",
    text: "A file URI is refused unless it names a local path, without a drive letter.",
    clauses: &[Rfc(8089, "2")],
    examples: &[Parse("file://a.example/p")],
    stance: Stance::Permitted,
};

static BARE_SLASHES_REFUSED: Cause = Cause {
    name: "bare-slashes-refused",
    text: "An empty authority with nothing after it is refused. The grammar allows it.",
    clauses: &[Rfc(3986, "3.2")],
    examples: &[Parse("x://")],
    stance: Stance::Intended(&[("java-uri", "the Javadoc of `URI(String)`, on an empty authority")]),
};

static MISSING_HOST_REFUSED: Cause = Cause {
    name: "missing-host-refused",
    text: "An authority with an empty host is refused. The grammar allows it.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("x://u@:81/p")],
    stance: Stance::Intended(&[
        ("php", "the note on triple slashes in the manual of `parse_url`"),
        ("curl", "`CURLU_NO_AUTHORITY` in the manual of `curl_url_set`"),
    ]),
};

static EMPTY_USERINFO_REFUSED: Cause = Cause {
    name: "empty-userinfo-refused",
    text: "An `@` with nothing before it is refused. The userinfo may be empty.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[Parse("http://@a.example/")],
    stance: Stance::Bug,
};

static UNDECODABLE_USERINFO_REFUSED: Cause = Cause {
    name: "undecodable-userinfo-refused",
    text: "A userinfo whose escapes are not UTF-8 is refused, because the API gives it as decoded text.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[Parse("http://%FF@a.example/")],
    stance: Stance::Permitted,
};

static HOST_PUNCTUATION_REFUSED: Cause = Cause {
    name: "host-punctuation-refused",
    text: "A name with one of `!$&'()*+,;=` is refused, raw or escaped. The grammar allows them.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a!b.example/")],
    stance: Stance::Intended(&[("curl", "the bad host names in curl's test `lib1560.c`")]),
};

static ODD_ESCAPE_IN_HOST_REFUSED: Cause = Cause {
    name: "odd-escape-in-host-refused",
    text: "A name with the escape of a control character, a space or a delimiter is refused. No registry has such \
           names.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a%00b.example/")],
    stance: Stance::Permitted,
};

static BAD_PUNYCODE_REFUSED: Cause = Cause {
    name: "bad-punycode-refused",
    text: "A name with an `xn--` label is refused if IDNA does not allow what it decodes to.",
    clauses: &[Rfc(5891, "5.4")],
    examples: &[Parse("http://xn--a.example/")],
    stance: Stance::Permitted,
};

static BIG_OCTET_REFUSED: Cause = Cause {
    name: "big-octet-refused",
    text: "Four numbers that are no IPv4 address are refused. By the grammar they are a name.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://1.2.3.256/")],
    stance: Stance::Intended(&[("python-rfc3986", "its release notes for 0.2.1")]),
};

static IPV6_FORM_REFUSED: Cause = Cause {
    name: "ipv6-form-refused",
    text: "Some valid IPv6 addresses that start with `::` are refused.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[::1:2:3:4:1.2.3.4]/")],
    stance: Stance::Bug,
};

static PORT_ZERO_REFUSED: Cause = Cause {
    name: "port-zero-refused",
    text: "The port 0 is refused. The grammar allows any digits.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:0/")],
    stance: Stance::Bug,
};

static LONG_PORT_REFUSED: Cause = Cause {
    name: "long-port-refused",
    text: "A port of more than five digits is refused, even if most are leading zeros.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:000081/")],
    stance: Stance::Intended(&[("php", "the comment on a port's length in its source file `url.c`")]),
};

static HUGE_PORT_REFUSED: Cause = Cause {
    name: "huge-port-refused",
    text: "A port that does not fit in 31 bits is refused. The grammar allows any digits.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://[::1]:2147483648/")],
    stance: Stance::Bug,
};

static SCHEME_OVER_40_REFUSED: Cause = Cause {
    name: "scheme-over-40-refused",
    text: "A scheme of more than 40 bytes is refused. The grammar has no limit.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa://a.example/")],
    stance: Stance::Intended(&[("curl", "`CURLUPART_SCHEME` in the manual of `curl_url_set`")]),
};

static REQUIRED_HOST_REFUSED: Cause = Cause {
    name: "required-host-refused",
    text: "An empty host is refused for a scheme of the web. The grammar allows it, but these schemes do not.",
    clauses: &[Rfc(9110, "4.2.1"), Rfc(9110, "4.2.2")],
    examples: &[Parse("http://:81/")],
    stance: Stance::Permitted,
};

static CAPITAL_V_REFUSED: Cause = Cause {
    name: "capital-v-refused",
    text: "An IPvFuture literal is refused if its `v` is a capital. The grammar ignores case there.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[V1.a]/")],
    stance: Stance::Bug,
};

static RELATIVE_LITERAL_REFUSED: Cause = Cause {
    name: "relative-literal-refused",
    text: "Some IP literals are refused in a reference without a scheme. Its authority is the same as a URI's.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Parse("//[v1.a]/")],
    stance: Stance::Bug,
};

pub(crate) fn refuses(parts: &Parts<'_>, role: Role, switches: &mut Switches<'_>) -> bool {
    let scheme = parts.scheme.map(<[u8]>::to_ascii_lowercase);
    let is = |names: &[&str]| names.iter().any(|name| scheme.as_deref() == Some(name.as_bytes()));
    let ends_early = parts.path.is_empty() && parts.query.is_none();
    let is_local_file = parts.userinfo.or(parts.port).is_none()
        && matches!(parts.host, None | Some(b""))
        && !matches!(parts.path, [] | [_] | [b'/', _, b':' | b'|', ..] | [_, b':' | b'|', ..]);
    let of_any = [
        (scheme.is_none() && role == Role::Input, &RELATIVE_REFUSED),
        (
            scheme.is_some() && !is(&["http", "https", "ftp", "file", "mailto", "jar"]),
            &UNKNOWN_SCHEME_REFUSED,
        ),
        (scheme.is_some() && parts.host.is_none() && ends_early, &BARE_SCHEME_REFUSED),
        (scheme.is_some() && parts.host.is_none() && !parts.path.starts_with(b"/"), &ROOTLESS_PATH_REFUSED),
        (
            is(&["mailto", "jar", "ldap", "ldaps"]) || is(&["ftp"]) && parts.host.is_none(),
            &SCHEME_RULES_ENFORCED,
        ),
        (is(&["file"]) && !is_local_file, &FILE_HOST_REFUSED),
        (parts.scheme.is_some_and(|scheme| scheme.len() > 40), &SCHEME_OVER_40_REFUSED),
    ];
    let mut fires = |(applies, cause)| applies && switches.fire(cause);
    of_any.into_iter().any(&mut fires)
        || parts.host.is_some_and(|host| of_authority(parts, host).into_iter().any(fires))
}

fn of_authority(parts: &Parts<'_>, host: &[u8]) -> [(bool, &'static Cause); 15] {
    let name = percent::decode(if host.starts_with(b"[") { b"" } else { host });
    let labels = || name.split(|&byte| byte == b'.');
    let is_number = |label: &[u8]| !label.is_empty() && label.iter().all(u8::is_ascii_digit);
    let is_address = std::str::from_utf8(host).is_ok_and(|host| host.parse::<std::net::Ipv4Addr>().is_ok());
    let port = parts.port.filter(|port| !port.is_empty());
    let number = port.map(|port| std::str::from_utf8(port).ok().and_then(|port| port.parse::<i32>().ok()));
    [
        (
            host.is_empty()
                && parts.userinfo.or(parts.port).or(parts.query).or(parts.fragment).is_none()
                && parts.path.is_empty(),
            &BARE_SLASHES_REFUSED,
        ),
        (host.is_empty(), &MISSING_HOST_REFUSED),
        (
            host.is_empty()
                && parts.scheme.is_some_and(|scheme| {
                    crate::whatwg::default_port(&scheme.to_ascii_lowercase()).is_some()
                }),
            &REQUIRED_HOST_REFUSED,
        ),
        (host.starts_with(b"[V"), &CAPITAL_V_REFUSED),
        (host.starts_with(b"[") && parts.scheme.is_none(), &RELATIVE_LITERAL_REFUSED),
        (parts.userinfo == Some(b""), &EMPTY_USERINFO_REFUSED),
        (
            parts.userinfo.is_some_and(|userinfo| std::str::from_utf8(&percent::decode(userinfo)).is_err()),
            &UNDECODABLE_USERINFO_REFUSED,
        ),
        (name.iter().any(|&byte| SUB_DELIMS.contains(byte)), &HOST_PUNCTUATION_REFUSED),
        (name.iter().any(|&byte| byte.is_ascii() && !REG_NAME.contains(byte)), &ODD_ESCAPE_IN_HOST_REFUSED),
        (
            labels().any(|label| label.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"xn--"))),
            &BAD_PUNYCODE_REFUSED,
        ),
        (labels().count() == 4 && labels().all(is_number) && !is_address, &BIG_OCTET_REFUSED),
        (host.starts_with(b"[::"), &IPV6_FORM_REFUSED),
        (number == Some(Some(0)), &PORT_ZERO_REFUSED),
        (port.is_some_and(|port| port.len() > 5), &LONG_PORT_REFUSED),
        (number == Some(None), &HUGE_PORT_REFUSED),
    ]
}
