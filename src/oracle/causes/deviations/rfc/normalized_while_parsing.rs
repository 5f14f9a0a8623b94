//! Deviations that normalize a field as it is parsed, so that it is not given as it was written.

use crate::model::Component::{self, Host, Path, Port, Scheme};
use crate::model::{ComponentSet, Reading};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Parse, Stance};
use crate::strict::charset::REG_NAME;
use crate::whatwg::ipv6;

pub(crate) static ALL: &[&Cause] = &[
    &SCHEME_NORMALIZED,
    &IPV6_NORMALIZED,
    &PORT_NORMALIZED,
    &SIGNED_PORT,
    &LARGE_PORT_DROPPED,
    &BAD_PORT_DROPPED,
    &EMPTY_PATH_NORMALIZED,
];

pub(crate) static SCHEME_NORMALIZED: Cause = Cause {
    name: "scheme-normalized",
    text: "A scheme is given in lowercase, at least if the parser knows it.",
    clauses: &[Rfc(3986, "6.2.2.1")],
    examples: &[Parse("HTTP://a.example/")],
    stance: Stance::Permitted,
};

pub(crate) static IPV6_NORMALIZED: Cause = Cause {
    name: "ipv6-normalized",
    text: "An IPv6 address is given in its recommended form, not as it was written.",
    clauses: &[Rfc(5952, "4")],
    examples: &[Parse("http://[0::A]/"), Parse("http://[::ffff:7f00:1]/")],
    stance: Stance::Permitted,
};

pub(crate) static PORT_NORMALIZED: Cause = Cause {
    name: "port-normalized",
    text: "The port is given as a number: leading zeros go, and an empty port is absent.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:081/"), Parse("http://a.example:/")],
    stance: Stance::Permitted,
};

static SIGNED_PORT: Cause = Cause {
    name: "signed-port",
    text: "A port with a leading `+` is accepted, and read as the number. A port holds only digits.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:+81/")],
    stance: Stance::Bug,
};

static LARGE_PORT_DROPPED: Cause = Cause {
    name: "large-port-dropped",
    text: "A port above 65535 is accepted and reported as absent, so a client dials the scheme's default.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:65616/")],
    stance: Stance::Bug,
};

pub(crate) static BAD_PORT_DROPPED: Cause = Cause {
    name: "bad-port-dropped",
    text: "A port that is not a number is accepted and reported as absent, so a client dials the scheme's default. \
           It should be refused.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:-9933/"), Parse("http://a.example:b.example/")],
    stance: Stance::Bug,
};

pub(crate) static EMPTY_PATH_NORMALIZED: Cause = Cause {
    name: "empty-path-normalized",
    text: "An empty path after `//` and an authority is given as `/`.",
    clauses: &[Rfc(3986, "6.2.3")],
    examples: &[Parse("http://a.example"), Parse("x://a.example?q")],
    stance: Stance::Permitted,
};

pub(crate) fn apply(reading: &mut Reading, has_double_slash: bool, switches: &mut Switches<'_>) {
    let mut change = |reading: &mut Reading, cause, component: Component, value: Option<&[u8]>| {
        let changes = reading.value(component) != value && switches.fire(cause);
        if changes {
            reading.set(component, value);
            reading.set_invalid(reading.invalid.without(ComponentSet::of(component)));
        }
    };
    if let Some(scheme) = reading.value(Scheme).filter(|scheme| scheme.iter().any(u8::is_ascii_uppercase)) {
        let scheme = scheme.to_ascii_lowercase();
        change(reading, &SCHEME_NORMALIZED, Scheme, Some(&scheme));
    }
    if let Some(host) = reading.value(Host).and_then(recommended_ipv6) {
        change(reading, &IPV6_NORMALIZED, Host, Some(host.as_bytes()));
    }
    if let Some((cause, number)) = reading.value(Port).and_then(port_as_number) {
        change(reading, cause, Port, number.map(|number| number.to_string()).as_deref().map(str::as_bytes));
    }
    if has_double_slash && reading.value(Path) == Some(b"") {
        change(reading, &EMPTY_PATH_NORMALIZED, Path, Some(b"/"));
    }
}

/// What a parser that keeps the port as a number makes of it, and the cause that says so.
fn port_as_number(port: &[u8]) -> Option<(&'static Cause, Option<u16>)> {
    let number = port_number(port);
    if port.iter().all(u8::is_ascii_digit) {
        Some((
            if number.is_some() || port.is_empty() { &PORT_NORMALIZED } else { &LARGE_PORT_DROPPED },
            number,
        ))
    } else if number.is_some() {
        Some((&SIGNED_PORT, number))
    } else {
        (REG_NAME.skip(port, 0) == port.len()).then_some((&BAD_PORT_DROPPED, None))
    }
}

/// The port as Rust parses a `u16`, which allows a leading `+`.
pub(super) fn port_number(port: &[u8]) -> Option<u16> {
    std::str::from_utf8(port).ok()?.parse().ok()
}

/// The host in the form of RFC 5952, if it is an IPv6 address.
pub(super) fn recommended_ipv6(host: &[u8]) -> Option<String> {
    let address = ipv6::parse(host.strip_prefix(b"[")?.strip_suffix(b"]")?).ok()?;
    Some(format!("[{}]", std::net::Ipv6Addr::from(address)))
}
