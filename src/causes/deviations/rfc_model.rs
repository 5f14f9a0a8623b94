//! The model of RFC 3986 and of the request target, and the deviations that split differently.

use super::lenient::{self, Role};
use super::{Switches, crashes, rfc_fields, rfc_leniency, rfc_normalization, rfc_refusals, rfc_resolution};
use crate::causes::Clause::Rfc;
use crate::causes::Example::{Of, Parse};
use crate::causes::{Cause, Stance};
use crate::model::{Component, ComponentSet, Op, Reading, Request};
use crate::parsers::{Standard, plain, plain_decoding, references};
use crate::strict::charset::{Charset, SCHEME, USERINFO};
use crate::strict::{parts::Parts, split};

pub(super) static ALL: &[&Cause] =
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

pub(super) fn predict(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    if request.op == Op::Target {
        return decode_target(standard, request, switches);
    }
    let role = if request.op.has_base() { Role::Reference } else { Role::Input };
    let reference = parse(standard, request.input, role, switches);
    if request.op == Op::Normalize {
        return crashes::on_uri(&reference, switches)
            .unwrap_or_else(|| rfc_normalization::normalize(&reference, switches));
    }
    let mut reading = match request.base() {
        None => reference,
        Some(base) => resolve(&parse(standard, base, Role::Base, switches), &reference, request, switches),
    };
    if reading.crash.is_none() {
        lenient::adjust(&mut reading, switches);
    }
    reading
}

fn resolve(
    base: &Reading,
    reference: &Reading,
    request: &Request<'_>,
    switches: &mut Switches<'_>,
) -> Reading {
    crashes::on_uri(base, switches).unwrap_or_else(|| {
        let mut target =
            lenient::resolve(&base.parts(), &reference.parts(), switches, rfc_resolution::resolve);
        let text = lenient::joined(&base.parts(), &reference.parts(), request, switches);
        if let Some(text) = text.or_else(|| lenient::text_to_read_again(&target.parts(), request, switches)) {
            target = parse(Standard::Rfc3986, &text, Role::Target, switches);
        } else if lenient::refuses(&target.parts(), Role::Target, switches) {
            target.invalid.insert(Component::Acceptance);
        }
        let mut invalid = target.invalid.or(base.invalid).or(reference.invalid);
        if base.value(Component::Scheme).is_none() {
            invalid.insert(Component::Scheme);
        }
        target.set_invalid(invalid);
        crashes::on_target(&target, switches).unwrap_or(target)
    })
}

fn decode_target(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let target = match request.input {
        _ if standard != Standard::RequestTarget => None,
        [b'/', ..] => Some(request.input.to_vec()),
        [b'?' | b'#', ..] if switches.fire(&MISSING_PATH_ACCEPTED) => Some([b"/", request.input].concat()),
        _ => None,
    };
    target.map_or_else(
        || references::of(standard).read(request),
        |target| plain_decoding::of_parsed(&parse(standard, &target, Role::Input, switches)),
    )
}

fn parse(standard: Standard, input: &[u8], role: Role, switches: &mut Switches<'_>) -> Reading {
    match standard {
        Standard::RequestTarget => check(true, input, split::request_target(input), role, switches),
        _ => lenient::split(input, role, switches, |text, parts, switches| {
            check(false, text, parts, role, switches)
        }),
    }
}

/// What becomes of a text once it is split.
fn check<'a>(
    is_target: bool,
    input: &'a [u8],
    mut parts: Parts<'a>,
    role: Role,
    switches: &mut Switches<'_>,
) -> Reading {
    let mut authority_start = parts.scheme.map_or(if is_target { 0 } else { 2 }, |scheme| scheme.len() + 3);
    if let Some(scheme) =
        malformed_scheme(input).filter(|_| parts.scheme.is_none() && switches.fire(&SCHEME_UNCHECKED))
    {
        parts = split::after_scheme(Some(scheme), &input[scheme.len() + 1..]);
        authority_start = scheme.len() + 3;
    }
    let is_one_word = parts.scheme.is_some() && split::authority_length(input) == input.len();
    if is_target && is_one_word && switches.fire(&OPAQUE_URI_AS_AUTHORITY) {
        parts = split::from_authority(input);
        authority_start = 0;
    }
    let mut invalid = plain::invalid_components(&parts);
    let has_double_slash = input.get(..authority_start).is_some_and(|start| start.ends_with(b"//"));
    if parts.host.is_some() && !invalid.is_empty() && (is_target || has_double_slash) {
        invalid = resplit_at_brackets(&mut parts, &input[authority_start..], switches).unwrap_or(invalid);
    }
    rfc_leniency::forgive(&parts, &mut invalid, switches);
    if is_target {
        invalid = invalid.or(rfc_leniency::unforgiven_in_target(&parts, switches));
    }
    let mut reading = Reading::from_parts(&parts, invalid);
    rfc_fields::respell(&mut reading, parts.host.is_some() && authority_start > 0, switches);
    if reading.is_accepted()
        && (rfc_refusals::refuses(&parts, input.len(), switches) || lenient::refuses(&parts, role, switches))
    {
        reading.set_invalid(ComponentSet::of(Component::Acceptance));
    }
    reading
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
    Some(plain::invalid_components(&Parts { userinfo: None, host: Some(b""), ..*parts }))
}
