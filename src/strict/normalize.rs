//! Normalization and equivalence (RFC 3986, section 6).

use super::charset::UNRESERVED;
use super::default_port;
use super::parts::Parts;
use super::percent::{escape, escape_at};
use super::resolve::without_dot_segments;

pub(crate) fn with_normal_parts<T>(parts: &Parts<'_>, borrower: impl FnOnce(&Parts<'_>) -> T) -> T {
    let scheme = parts.scheme.map(<[u8]>::to_ascii_lowercase);
    let [userinfo, query, fragment] =
        [parts.userinfo, parts.query, parts.fragment].map(|part| part.map(normal_escapes));
    let host = parts.host.map(normal_host);
    let path = match scheme {
        Some(_) => without_dot_segments(&normal_escapes(parts.path)),
        None => parts
            .path
            .split(|&byte| byte == b'/')
            .map(normal_relative_segment)
            .collect::<Vec<_>>()
            .join(&b'/'),
    };
    borrower(&Parts {
        scheme: scheme.as_deref(),
        userinfo: userinfo.as_deref(),
        host: host.as_deref(),
        port: parts.port.and_then(|port| normal_port(parts.scheme.unwrap_or_default(), port)),
        path: if path.is_empty() && host.is_some() { b"/" } else { &path },
        query: query.as_deref(),
        fragment: fragment.as_deref(),
    })
}

pub(crate) fn normal_escapes(part: &[u8]) -> Vec<u8> {
    respell(part, |byte| byte)
}

/// Resolution leaves `%2e%2e` alone, so decoding it would change what a reference resolves to.
fn normal_relative_segment(segment: &[u8]) -> Vec<u8> {
    let normal = normal_escapes(segment);
    if normal == b"." || normal == b".." { segment.to_ascii_uppercase() } else { normal }
}

/// A zone id names an interface, and keeps its case.
fn normal_host(host: &[u8]) -> Vec<u8> {
    let zone = memchr::memchr(b'%', host).filter(|_| host.starts_with(b"["));
    let (name, zone) = host.split_at(zone.unwrap_or(host.len()));
    [respell(name, |byte| byte.to_ascii_lowercase()), normal_escapes(zone)].concat()
}

fn respell(part: &[u8], change_case: fn(u8) -> u8) -> Vec<u8> {
    let mut normal = Vec::with_capacity(part.len());
    let mut at = 0;
    while let Some(&byte) = part.get(at) {
        let escaped = escape_at(part, at);
        match escaped {
            Some(byte) if !UNRESERVED.contains(byte) => normal.extend(escape(byte)),
            _ => normal.push(change_case(escaped.unwrap_or(byte))),
        }
        at += if escaped.is_some() { 3 } else { 1 };
    }
    normal
}

/// Without leading zeros; `None` if it is empty or the default.
fn normal_port<'a>(scheme: &[u8], port: &'a [u8]) -> Option<&'a [u8]> {
    let zeros = port.iter().take_while(|&&byte| byte == b'0').count();
    let port = &port[zeros.min(port.len().checked_sub(1)?)..];
    let default = default_port(&String::from_utf8_lossy(scheme));
    default.is_none_or(|default| default.to_string().as_bytes() != port).then_some(port)
}
