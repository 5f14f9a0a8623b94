//! Deviations in what counts as a scheme, and in whether an authority follows.

use super::input_role::Role;
use crate::oracle::causes::Example::{Parse, Resolve};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::is_slashed;
use crate::oracle::causes::{Cause, Clause::Rfc, Stance};
use crate::strict::charset::{DIGIT, SCHEME};
use crate::strict::{parts::Parts, split};

pub(crate) static ALL: &[&Cause] = &[
    &BARE_TEXT_AS_HOST,
    &WORD_AND_NUMBER_AS_HOST,
    &SCHEME_START_UNCHECKED,
    &ANY_TEXT_AS_SCHEME,
    &HOST_WITHOUT_SLASHES,
    &SLASHES_MISCOUNTED,
    &NETWORK_PATH_AS_PATH,
    &THIRD_SLASH_AS_PATH,
    &FOURTH_SLASH_AS_PATH,
    &SCRIPT_HAS_NO_HOST,
    &MAILTO_HAS_NO_HOST,
    &PORT_TAKEN_FROM_ANYWHERE,
    &LONG_SCHEME_AS_PATH,
];

static BARE_TEXT_AS_HOST: Cause = Cause {
    name: "bare-text-as-host",
    text: "A reference that starts with neither a scheme nor a slash is read from its host on. So is one whose \
           scheme has a dot. It is a path, or a scheme and a path.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Parse("b.example/p")],
    stance: Stance::Intended(&[(
        "python-urllib3",
        "the example `google.com:80` in the docstring of `parse_url`",
    )]),
};

static WORD_AND_NUMBER_AS_HOST: Cause = Cause {
    name: "word-and-number-as-host",
    text: "If up to five digits follow the first colon, what stands before it is read as a host. It is a scheme \
           or a path.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("localhost:8081/p")],
    stance: Stance::Intended(&[("php", "the comment on `a.com:80` in its source file `url.c`")]),
};

static SCHEME_START_UNCHECKED: Cause = Cause {
    name: "scheme-start-unchecked",
    text: "A scheme may start with a digit or a sign. It must start with a letter.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("1x://a.example/")],
    stance: Stance::Intended(&[
        ("python-yarl", "the note on a scheme's first character in `test_url_parsing.py`"),
        ("php", "the grammar of a scheme in a comment of its source file `url.c`"),
    ]),
};

static ANY_TEXT_AS_SCHEME: Cause = Cause {
    name: "any-text-as-scheme",
    text: "Whatever stands before the first colon is the scheme. It can hold only letters, digits and `+-.`.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("a_b://a.example/")],
    stance: Stance::Bug,
};

pub(crate) static HOST_WITHOUT_SLASHES: Cause = Cause {
    name: "host-without-slashes",
    text: "After most schemes an authority is read although no `//` announces it, so `localhost:8081` has the \
           host `8081`. It is a path.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("x:b.example/p")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the `mailto:` and `xmpp:` cases in Node's `test-url-parse-format.js`",
    )]),
};

static SLASHES_MISCOUNTED: Cause = Cause {
    name: "slashes-miscounted",
    text: "One slash or three after a scheme count as two, so the first segment of the path becomes the host.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("http:/b.example/"), Parse("http:///b.example/")],
    stance: Stance::Intended(&[("curl", "curl's `URL-SYNTAX.md`, on one to three slashes after the scheme")]),
};

static NETWORK_PATH_AS_PATH: Cause = Cause {
    name: "network-path-as-path",
    text: "A reference that starts with `//` is a path, and has no host. Any client would go to the host that it \
           names.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Parse("//b.example/p")],
    stance: Stance::Intended(&[("node-legacy", "`slashesDenoteHost` in the documentation of `url.parse`")]),
};

static THIRD_SLASH_AS_PATH: Cause = Cause {
    name: "third-slash-as-path",
    text: "A reference that starts with `///` is a path from its first slash on. It has an empty authority.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Parse("///b.example/p")],
    stance: Stance::Intended(&[("go", "the case `///threeslashes` in the tests of `net/url`")]),
};

static FOURTH_SLASH_AS_PATH: Cause = Cause {
    name: "fourth-slash-as-path",
    text: "Four slashes are all part of the path. The first two start an empty authority.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("http:////b.example/p")],
    stance: Stance::Bug,
};

static SCRIPT_HAS_NO_HOST: Cause = Cause {
    name: "script-has-no-host",
    text: "After `javascript:`, a `//` starts no authority. The generic syntax holds for every scheme.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("javascript://a.example/p")],
    stance: Stance::Bug,
};

static MAILTO_HAS_NO_HOST: Cause = Cause {
    name: "mailto-has-no-host",
    text: "After `mailto:`, a `//` starts no authority. The generic syntax holds for every scheme.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("mailto://a.example/p")],
    stance: Stance::Bug,
};

static PORT_TAKEN_FROM_ANYWHERE: Cause = Cause {
    name: "port-taken-from-anywhere",
    text: "Without a scheme, digits after the first colon are the port, even if that colon is in the path.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("//a.example/p:81")],
    stance: Stance::Bug,
};

static LONG_SCHEME_AS_PATH: Cause = Cause {
    name: "long-scheme-as-path",
    text: "A reference with a scheme of more than 40 bytes is taken for a path. The grammar has no limit.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Resolve("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:p", "http://a.example/")],
    stance: Stance::Bug,
};

pub(super) enum Rest<'a> {
    Path(&'a [u8]),
    Authority(&'a [u8]),
}

/// The scheme, and what follows it and any `//`.
pub(super) fn split<'a>(
    text: &'a [u8],
    role: Role,
    switches: &mut Switches<'_>,
) -> (Option<&'a [u8]>, Rest<'a>) {
    let (scheme, rest) = split::scheme(text);
    let is_bare = !matches!(text, [] | [b'/', ..]) && scheme.is_none_or(|scheme| scheme.contains(&b'.'));
    if is_bare && switches.fire(&BARE_TEXT_AS_HOST)
        || !text.starts_with(b"//")
            && number_after_colon(text).is_some()
            && switches.fire(&WORD_AND_NUMBER_AS_HOST)
    {
        return (None, Rest::Authority(text));
    }
    let (scheme, rest) = match (scheme, loose_scheme(text), any_scheme(text)) {
        (None, Some((scheme, rest)), _) if switches.fire(&SCHEME_START_UNCHECKED) => (Some(scheme), rest),
        (None, _, Some((scheme, rest))) if switches.fire(&ANY_TEXT_AS_SCHEME) => {
            (Some(scheme).filter(|scheme| !scheme.is_empty()), rest)
        }
        _ => (scheme, rest),
    };
    if role == Role::Reference
        && scheme.is_some_and(|scheme| scheme.len() > 40)
        && switches.fire(&LONG_SCHEME_AS_PATH)
    {
        return (None, Rest::Path(text));
    }
    let is = |name: &str| scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case(name.as_bytes()));
    let has_scheme = scheme.is_some() || text.starts_with(b":") && rest.len() < text.len();
    let slashes = rest.iter().take_while(|&&byte| byte == b'/').count();
    let is_miscounted = !is("file")
        && (has_scheme && slashes == 1 || slashes == 3 && (has_scheme || role == Role::Reference));
    let rest = match slashes {
        _ if is_miscounted && switches.fire(&SLASHES_MISCOUNTED) => Rest::Authority(&rest[slashes..]),
        0 | 1
            if has_scheme
                && !is("javascript")
                && !scheme.is_some_and(is_slashed)
                && switches.fire(&HOST_WITHOUT_SLASHES) =>
        {
            Rest::Authority(rest)
        }
        0 | 1 => Rest::Path(rest),
        _ if !has_scheme && switches.fire(&NETWORK_PATH_AS_PATH) => Rest::Path(rest),
        3.. if !has_scheme && switches.fire(&THIRD_SLASH_AS_PATH) => Rest::Path(rest),
        4.. if switches.fire(&FOURTH_SLASH_AS_PATH) => Rest::Path(rest),
        _ if is("javascript") && switches.fire(&SCRIPT_HAS_NO_HOST) => Rest::Path(rest),
        _ if is("mailto") && switches.fire(&MAILTO_HAS_NO_HOST) => Rest::Path(rest),
        _ => Rest::Authority(&rest[2..]),
    };
    (scheme, rest)
}

/// A scheme that may start with any of a scheme's characters, and what follows its colon.
pub(crate) fn loose_scheme(text: &[u8]) -> Option<(&[u8], &[u8])> {
    match text.split_at(SCHEME.skip(text, 0)) {
        (scheme @ [_, ..], [b':', rest @ ..]) => Some((scheme, rest)),
        _ => None,
    }
}

fn any_scheme(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let colon = memchr::memchr(b':', &text[..split::authority_length(text)])?;
    (!text.starts_with(b".")).then(|| (&text[..colon], &text[colon + 1..]))
}

/// One to five digits between the first colon and a slash or the end.
fn number_after_colon(text: &[u8]) -> Option<&[u8]> {
    let colon = memchr::memchr3(b':', b'?', b'#', text).filter(|&at| text[at] == b':')?;
    let end = DIGIT.skip(text, colon + 1);
    Some(&text[colon + 1..end])
        .filter(|digits| (1..=5).contains(&digits.len()) && matches!(text.get(end), None | Some(b'/')))
}

pub(super) fn with_stray_port<'a>(
    text: &'a [u8],
    mut parts: Parts<'a>,
    switches: &mut Switches<'_>,
) -> Parts<'a> {
    if parts.scheme.is_none()
        && parts.host.is_some()
        && let Some(digits) = number_after_colon(text)
        && parts.port != Some(digits)
        && switches.fire(&PORT_TAKEN_FROM_ANYWHERE)
    {
        parts.port = Some(digits);
    }
    parts
}
