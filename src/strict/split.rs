//! The plain split: components for any input, valid or not (RFC 3986, appendix B).
//!
//! A scheme counts only if it is well formed, the userinfo runs to the last `@`, and the port
//! follows the first colon outside brackets. Lenient parsers are compared with this.

use memchr::{memchr, memchr3, memrchr};

use super::charset::{ALPHA, SCHEME};
use super::parts::Parts;

pub(crate) fn reference(input: &[u8]) -> Parts<'_> {
    let (scheme, rest) = scheme(input);
    after_scheme(scheme, rest)
}

/// The scheme, if there is a well-formed one, and what follows it.
pub(crate) fn scheme(input: &[u8]) -> (Option<&[u8]>, &[u8]) {
    let end = SCHEME.skip(input, 0);
    match input.get(end) {
        Some(b':') if ALPHA.contains(input[0]) => (Some(&input[..end]), &input[end + 1..]),
        _ => (None, input),
    }
}

/// The path and the query of a request target such as `http://a.example/p`, if it has just this host.
pub(crate) fn after_origin<'a>(target: &'a [u8], host: &str) -> Option<&'a [u8]> {
    let (scheme, rest) = scheme(target);
    let (authority, path) = rest.strip_prefix(b"//")?.split_at_checked(host.len())?;
    let is_web =
        [&b"http"[..], b"https"].iter().any(|web| scheme.is_some_and(|it| it.eq_ignore_ascii_case(web)));
    (is_web && authority.eq_ignore_ascii_case(host.as_bytes()) && path.starts_with(b"/")).then_some(path)
}

pub(crate) fn after_scheme<'a>(scheme: Option<&'a [u8]>, rest: &'a [u8]) -> Parts<'a> {
    let parts = rest.strip_prefix(b"//").map_or_else(|| from_path(rest), from_authority);
    Parts { scheme, ..parts }
}

/// Splits an input that starts with its authority.
pub(crate) fn from_authority(input: &[u8]) -> Parts<'_> {
    let (authority, rest) = input.split_at(authority_length(input));
    let (userinfo, host_and_port) = match memrchr(b'@', authority) {
        Some(at) => (Some(&authority[..at]), &authority[at + 1..]),
        None => (None, authority),
    };
    let (host, port) = cut(host_and_port, colon_outside_brackets(host_and_port));
    Parts { userinfo, host: Some(host), port, ..from_path(rest) }
}

pub(crate) fn authority_length(input: &[u8]) -> usize {
    memchr3(b'/', b'?', b'#', input).unwrap_or(input.len())
}

/// Splits an input that starts with its path.
pub(crate) fn from_path(input: &[u8]) -> Parts<'_> {
    let (rest, fragment) = cut(input, memchr(b'#', input));
    let (path, query) = cut(rest, memchr(b'?', rest));
    Parts { path, query, fragment, ..Parts::default() }
}

/// Splits a request target by the form that it comes closest to.
pub(crate) fn request_target(input: &[u8]) -> Parts<'_> {
    if input == b"*" || input.starts_with(b"/") {
        return from_path(input);
    }
    match scheme(input) {
        (Some(scheme), rest) if !rest.iter().all(u8::is_ascii_digit) => after_scheme(Some(scheme), rest),
        _ => from_authority(input),
    }
}

fn colon_outside_brackets(host_and_port: &[u8]) -> Option<usize> {
    let mut inside = false;
    host_and_port.iter().position(|&byte| {
        inside = byte == b'[' || inside && byte != b']';
        byte == b':' && !inside
    })
}

/// What stands before and after a delimiter.
pub(crate) fn cut(input: &[u8], delimiter: Option<usize>) -> (&[u8], Option<&[u8]>) {
    match delimiter {
        Some(at) => (&input[..at], Some(&input[at + 1..])),
        None => (input, None),
    }
}
