//! Deviations in how a text is split into its components.

use crate::model::{ComponentSet, Op};
use crate::operations::plain_split;
use crate::oracle::causes::Example::{Of, Parse};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Stance};
use crate::strict::charset::{Charset, SCHEME, USERINFO};
use crate::strict::{parts::Parts, split};

pub(crate) static ALL: &[&Cause] =
    &[&MISSING_PATH_ACCEPTED, &SCHEME_UNCHECKED, &OPAQUE_URI_AS_AUTHORITY, &BRACKETS_ANYWHERE];

static MISSING_PATH_ACCEPTED: Cause = Cause {
    name: "missing-path-accepted",
    text: "A target that starts with `?` or `#` is accepted, and gets the path `/`. The origin form starts with a slash.",
    clauses: &[Rfc(9112, "3.2.1")],
    examples: &[Of(Op::Target, "?k=v")],
    stance: Stance::Intended(&[(
        "http",
        "the first bytes that `scan_path_and_query` allows in `src/uri/path.rs`",
    )]),
};

static SCHEME_UNCHECKED: Cause = Cause {
    name: "scheme-unchecked",
    text: "Before `://` a scheme may be empty, start with a digit or a sign, or hold a `~`. It must start with a \
           letter, and cannot hold `~`.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("1://a.example/"), Parse("://a.example/"), Parse("a~://a.example/")],
    stance: Stance::Bug,
};

static OPAQUE_URI_AS_AUTHORITY: Cause = Cause {
    name: "opaque-uri-as-authority",
    text: "A URI with no slash after its scheme is read as an authority: `mailto:u@b.example` gets the host \
           `b.example`. It is a scheme and a path.",
    clauses: &[Rfc(9112, "3.2.2"), Rfc(3986, "3")],
    examples: &[Parse("mailto:u@b.example")],
    stance: Stance::Bug,
};

static BRACKETS_ANYWHERE: Cause = Cause {
    name: "brackets-anywhere",
    text: "One pair of brackets may stand anywhere in an authority. The host then ends at `]` if it starts with `[`, \
           else at its first colon, and the port follows the last colon. Brackets may only enclose the whole host.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[::1]b.example/"), Parse("http://a.example[::1]/")],
    stance: Stance::Bug,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grammar {
    UriReference,
    RequestTarget,
}

pub(crate) struct Split<'a> {
    pub parts: Parts<'a>,
    pub invalid: ComponentSet,
    /// False for a path alone, and for the authority form of a request target: `a.example:443`.
    pub has_authority_after_slashes: bool,
}

/// The input as a target in origin form, if the parser takes it for one.
pub(crate) fn origin_form(input: &[u8], switches: &mut Switches<'_>) -> Option<Vec<u8>> {
    match input {
        [b'/', ..] => Some(input.to_vec()),
        [b'?' | b'#', ..] if switches.fire(&MISSING_PATH_ACCEPTED) => Some([b"/", input].concat()),
        _ => None,
    }
}

/// Splits the input anew where a deviation has it otherwise than `parts`, and checks each component.
pub(crate) fn resplit<'a>(
    grammar: Grammar,
    input: &'a [u8],
    mut parts: Parts<'a>,
    switches: &mut Switches<'_>,
) -> Split<'a> {
    let is_target = grammar == Grammar::RequestTarget;
    let mut authority_start = parts.scheme.map_or(if is_target { 0 } else { 2 }, |scheme| scheme.len() + 3);
    if parts.scheme.is_none()
        && let Some(scheme) = malformed_scheme(input)
        && switches.fire(&SCHEME_UNCHECKED)
    {
        parts = split::after_scheme(Some(scheme), &input[scheme.len() + 1..]);
        authority_start = scheme.len() + 3;
    }
    let is_one_word = parts.scheme.is_some() && split::authority_length(input) == input.len();
    if is_target && is_one_word && switches.fire(&OPAQUE_URI_AS_AUTHORITY) {
        parts = split::from_authority(input);
        authority_start = 0;
    }
    let mut invalid = plain_split::invalid_components(&parts);
    let has_double_slash = input.get(..authority_start).is_some_and(|start| start.ends_with(b"//"));
    if parts.host.is_some() && !invalid.is_empty() && (is_target || has_double_slash) {
        invalid = resplit_at_brackets(&mut parts, &input[authority_start..], switches).unwrap_or(invalid);
    }
    Split { parts, invalid, has_authority_after_slashes: parts.host.is_some() && authority_start > 0 }
}

fn malformed_scheme(input: &[u8]) -> Option<&[u8]> {
    static LOOSE_SCHEME: Charset = SCHEME.with(b"~");
    let (scheme, rest) = input.split_at(LOOSE_SCHEME.skip(input, 0));
    rest.starts_with(b"://").then_some(scheme)
}

/// Splits an authority with misplaced brackets anew, and gives the components that are still invalid.
fn resplit_at_brackets<'a>(
    parts: &mut Parts<'a>,
    rest: &'a [u8],
    switches: &mut Switches<'_>,
) -> Option<ComponentSet> {
    static LOOSE_AUTHORITY: Charset = USERINFO.with(b"[]@%");
    let authority = &rest[..split::authority_length(rest)];
    let brackets = authority.iter().filter(|byte| matches!(byte, b'[' | b']'));
    let in_place = matches!(parts.host, Some([b'[', .., b']']));
    let is_loose = LOOSE_AUTHORITY.skip(authority, 0) == authority.len();
    if in_place || !brackets.eq(b"[]") || !is_loose || !switches.fire(&BRACKETS_ANYWHERE) {
        return None;
    }
    let host_and_port = authority.get(parts.userinfo.map_or(0, |userinfo| userinfo.len() + 1)..)?;
    let host_end = match host_and_port {
        [b'[', ..] => memchr::memchr(b']', host_and_port).map(|bracket| bracket + 1),
        _ => memchr::memchr(b':', host_and_port),
    };
    parts.host = Some(&host_and_port[..host_end.unwrap_or(host_and_port.len())]);
    parts.port = split::cut(host_and_port, memchr::memrchr(b':', host_and_port))
        .1
        .filter(|port| !port.contains(&b']'));
    Some(plain_split::invalid_components(&Parts { userinfo: None, host: Some(b""), ..*parts }))
}
