//! What a difference in one field does to an application, apart from its cause.

use crate::model::{Component, Reading, Severity};
use crate::strict::percent::escape_at;
use crate::strict::split;
use crate::whatwg;

/// The severity of reading `a`'s value instead of `b`'s, where both readers accept.
pub(crate) fn between(component: Component, a: &Reading, b: &Reading) -> Severity {
    of_values(component, b.value(Component::Scheme), a.value(component), b.value(component))
}

pub(crate) fn of_values(
    component: Component,
    scheme: Option<&[u8]>,
    a: Option<&[u8]>,
    b: Option<&[u8]>,
) -> Severity {
    let [scheme, a, b] = [scheme, a, b].map(Option::unwrap_or_default);
    let same = match component {
        Component::Scheme => a.eq_ignore_ascii_case(b),
        Component::Userinfo => same_credentials(a, b),
        Component::Host => same_host(scheme, a, b),
        Component::Port => dialed_port(scheme, a) == dialed_port(scheme, b),
        Component::Path => same_decoded(spelled_plainly(a), spelled_plainly(b), b"/"),
        Component::Query => same_decoded(a, b, b"&=+"),
        Component::Fragment | Component::Encoded => same_decoded(a, b, b""),
        _ => a == b,
    };
    match component {
        _ if same => Severity::Info,
        Component::Host | Component::Port | Component::Origin => Severity::High,
        _ => Severity::Medium,
    }
}

/// Whether two hosts or ports are each one that a client could dial, and a browser would not take them for one.
pub(crate) fn goes_elsewhere(component: Component, a: &Reading, b: &Reading) -> bool {
    let dialed = |reading: &Reading| {
        let value = std::str::from_utf8(reading.value(component)?).ok()?;
        let url = match component {
            Component::Host => format!("http://{value}/"),
            Component::Port => format!("http://a.example:{value}/"),
            _ => return None,
        };
        // The URL Standard drops tabs, and a delimiter would make another component of the rest.
        if value.contains(['\t', '\n', '\r', '/', '\\', '?', '#', '@']) {
            return None;
        }
        Some(whatwg::parse(&url, None).ok()?.with_parts(|parts| parts.recompose()))
    };
    dialed(a).is_some_and(|a| dialed(b).is_some_and(|b| a != b))
}

fn same_credentials(a: &[u8], b: &[u8]) -> bool {
    let [(user_a, password_a), (user_b, password_b)] =
        [a, b].map(|part| split::cut(part, memchr::memchr(b':', part)));
    same_decoded(user_a, user_b, b"")
        && same_decoded(password_a.unwrap_or_default(), password_b.unwrap_or_default(), b"")
}

/// An escape or a number form is another host: a filter that compares names does not see through it.
fn same_host(scheme: &[u8], a: &[u8], b: &[u8]) -> bool {
    let ipv6 = |host: &[u8]| whatwg::ipv6::parse(host.strip_prefix(b"[")?.strip_suffix(b"]")?).ok();
    let is_local = |host: &[u8]| host.is_empty() || host.eq_ignore_ascii_case(b"localhost");
    a.eq_ignore_ascii_case(b)
        || ipv6(a).is_some_and(|address| ipv6(b) == Some(address))
        || scheme.eq_ignore_ascii_case(b"file") && is_local(a) && is_local(b)
}

/// The port without leading zeros, or `None` for the scheme's default.
fn dialed_port<'a>(scheme: &[u8], port: &'a [u8]) -> Option<&'a [u8]> {
    let digits = &port[port.iter().take_while(|&&byte| byte == b'0').count()..];
    let default = registered_port(&scheme.to_ascii_lowercase());
    let is_default =
        port.is_empty() || default.is_some_and(|default| default.to_string().as_bytes() == digits);
    (!is_default).then_some(digits)
}

/// The default port of a scheme in lowercase, for those that the decoder knows and others of IANA's.
pub(crate) fn registered_port(scheme: &[u8]) -> Option<u16> {
    #[rustfmt::skip]
    const OTHERS: &[(&str, u16)] = &[
        ("aaa", 3868), ("aaas", 5658), ("acap", 674), ("cap", 1026), ("coap", 5683), ("coap+tcp", 5683), ("coap+ws", 80),
        ("coaps", 5684), ("coaps+tcp", 5684), ("coaps+ws", 443), ("dict", 2628), ("dns", 53), ("go", 1096), ("gopher", 70),
        ("icap", 1344), ("imap", 143), ("ipp", 631), ("ipps", 631), ("ldap", 389), ("ldaps", 636), ("mtqp", 1038), ("mupdate", 3905),
        ("nfs", 2049), ("nntp", 119), ("pop", 110), ("rtsps", 322), ("snmp", 161), ("stun", 3478), ("stuns", 5349),
        ("tip", 3372), ("tn3270", 23), ("turn", 3478), ("turns", 5349), ("vemmi", 575), ("vnc", 5900),
        ("z39.50r", 210), ("z39.50s", 210),
    ];
    let scheme = std::str::from_utf8(scheme).ok()?;
    crate::strict::default_port(scheme)
        .or_else(|| OTHERS.iter().find(|(name, _)| *name == scheme).map(|&(_, port)| port))
}

/// `/` for an empty path, and no `/.` before `//`: serializers add both.
fn spelled_plainly(path: &[u8]) -> &[u8] {
    match path {
        [] => b"/",
        [b'/', b'.', b'/', b'/', ..] => &path[2..],
        _ => path,
    }
}

/// Whether two values decode alike. An escaped delimiter is not the delimiter.
fn same_decoded(a: &[u8], b: &[u8], delimiters: &[u8]) -> bool {
    let units = |text| {
        let mut at = 0;
        std::iter::from_fn(move || {
            let escaped = escape_at(text, at);
            let byte = escaped.or(text.get(at).copied())?;
            at += if escaped.is_some() { 3 } else { 1 };
            Some((byte, escaped.is_some() && delimiters.contains(&byte)))
        })
    };
    units(a).eq(units(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Component::*;
    use Severity::*;

    #[test]
    fn spellings_are_told_from_meanings() {
        for (component, a, b, expected) in [
            (Scheme, "HTTP", "http", Info),
            (Scheme, "ws", "http", Medium),
            (Userinfo, "u:", "u", Info),
            (Userinfo, "u:p:q", "u:p%3Aq", Info),
            (Userinfo, "u:p", "u%3Ap", Medium),
            (Host, "A.example", "a.example", Info),
            (Host, "[0::1]", "[::1]", Info),
            (Host, "0x7f.1", "127.0.0.1", High),
            (Host, "%61", "a", High),
            (Host, "localhost", "", High),
            (Port, "080", "", Info),
            (Port, "0", "", High),
            (Port, "65616", "", High),
            (Path, "", "/", Info),
            (Path, "/a b", "/a%20b", Info),
            (Path, "/a/b", "/a%2Fb", Medium),
            (Path, "/a/../b", "/b", Medium),
            (Query, "a='", "a=%27", Info),
            (Query, "a&b", "a%26b", Medium),
        ] {
            let severity = of_values(component, Some(b"http"), Some(a.as_bytes()), Some(b.as_bytes()));
            assert_eq!(severity, expected, "{component}: {a} against {b}");
        }
    }
}
