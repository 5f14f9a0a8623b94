//! Deviations from the normal form (RFC 3986, section 6). A normalizer may leave out the steps
//! that depend on the scheme.

use super::normalized_while_parsing::{port_number, recommended_ipv6};
use super::resolution::{DOUBLE_SLASH_GUARDED, ROOTLESS_DOTS_KEPT};
use crate::model::Component::{Host, Path, Port, Scheme};
use crate::model::Op::Normalize;
use crate::model::Reading;
use crate::operations::plain_split;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Of, Stance};
use crate::oracle::effect;
use crate::strict::normalize::normal_escapes;

pub(crate) static ALL: &[&Cause] = &[
    &SCHEME_CASE_KEPT,
    &ESCAPED_CAPITAL_KEPT,
    &IPV6_RECOMMENDED_FORM,
    &HOST_CASE_KEPT,
    &DEFAULT_PORT_KEPT,
    &PORT_ZEROS_KEPT,
    &OTHER_DEFAULT_PORT_DROPPED,
    &EMPTY_PATH_KEPT,
];

static SCHEME_CASE_KEPT: Cause = Cause {
    name: "scheme-case-kept",
    text: "Normalizing keeps the capitals of a scheme that the parser does not know. It should be lowercase.",
    clauses: &[Rfc(3986, "6.2.2.1")],
    examples: &[Of(Normalize, "X://a.example/")],
    stance: Stance::Bug,
};

static ESCAPED_CAPITAL_KEPT: Cause = Cause {
    name: "escaped-capital-kept",
    text: "Normalizing decodes an escaped capital in a host and does not lowercase it, so normalizing twice changes \
           the host again.",
    clauses: &[Rfc(3986, "6.2.2.1")],
    examples: &[Of(Normalize, "http://%41.example/")],
    stance: Stance::Bug,
};

static IPV6_RECOMMENDED_FORM: Cause = Cause {
    name: "ipv6-recommended-form",
    text: "Normalizing writes an IPv6 address in its recommended form, and not only in lowercase.",
    clauses: &[Rfc(5952, "4")],
    examples: &[Of(Normalize, "http://[0::1]/")],
    stance: Stance::Permitted,
};

static HOST_CASE_KEPT: Cause = Cause {
    name: "host-case-kept",
    text: "Normalizing keeps the case of a host that has an escape of a byte that is not ASCII.",
    clauses: &[Rfc(3986, "6.2.2.1")],
    examples: &[Of(Normalize, "http://A%C3%A9.example/")],
    stance: Stance::Permitted,
};

static DEFAULT_PORT_KEPT: Cause = Cause {
    name: "default-port-kept",
    text: "Normalizing keeps a port that is the default of its scheme, at least for some schemes.",
    clauses: &[Rfc(3986, "6.2.3")],
    examples: &[Of(Normalize, "news://a.example:119/p")],
    stance: Stance::Permitted,
};

static PORT_ZEROS_KEPT: Cause = Cause {
    name: "port-zeros-kept",
    text: "Normalizing keeps the leading zeros of a port.",
    clauses: &[Rfc(3986, "6.2.3")],
    examples: &[Of(Normalize, "http://a.example:081/")],
    stance: Stance::Permitted,
};

static OTHER_DEFAULT_PORT_DROPPED: Cause = Cause {
    name: "other-default-port-dropped",
    text: "Normalizing drops the default port of a scheme that the strict decoder does not know.",
    clauses: &[Rfc(3986, "6.2.3")],
    examples: &[Of(Normalize, "ldap://a.example:389/")],
    stance: Stance::Permitted,
};

static EMPTY_PATH_KEPT: Cause = Cause {
    name: "empty-path-kept",
    text: "Normalizing keeps an empty path after an authority.",
    clauses: &[Rfc(3986, "6.2.3")],
    examples: &[Of(Normalize, "http://a.example")],
    stance: Stance::Permitted,
};

pub(crate) fn normalize(parsed: &Reading, switches: &mut Switches<'_>) -> Reading {
    let mut normal = plain_split::normalized(parsed);
    let written = parsed.parts();
    let mut instead = |normal: &mut Reading, cause, component, value: Option<&[u8]>| {
        if normal.value(component) != value && switches.fire(cause) {
            normal.set(component, value);
        }
    };
    instead(&mut normal, &SCHEME_CASE_KEPT, Scheme, written.scheme);
    if let Some(host) = written.host.filter(|host| host.contains(&b'%')) {
        instead(&mut normal, &ESCAPED_CAPITAL_KEPT, Host, Some(&normal_escapes(&host.to_ascii_lowercase())));
    }
    if let Some(host) = written.host.and_then(recommended_ipv6) {
        instead(&mut normal, &IPV6_RECOMMENDED_FORM, Host, Some(host.as_bytes()));
    }
    if let Some(host) = written.host.filter(|host| !crate::whatwg::percent::decode(host).is_ascii()) {
        instead(&mut normal, &HOST_CASE_KEPT, Host, Some(&normal_escapes(host)));
    }
    if let Some(port) = written.port.filter(|port| !port.is_empty()) {
        if normal.value(Port).is_none() {
            let number = port_number(port).unwrap_or_default().to_string();
            instead(&mut normal, &DEFAULT_PORT_KEPT, Port, Some(number.as_bytes()));
        }
        if normal.value(Port).is_some() {
            instead(&mut normal, &PORT_ZEROS_KEPT, Port, Some(port));
        }
        let default = effect::registered_port(&written.scheme.unwrap_or_default().to_ascii_lowercase());
        if default.is_some() && default == port_number(port) {
            instead(&mut normal, &OTHER_DEFAULT_PORT_DROPPED, Port, None);
        }
    }
    if written.path.is_empty() {
        instead(&mut normal, &EMPTY_PATH_KEPT, Path, Some(b""));
    } else if !written.path.starts_with(b"/") {
        instead(&mut normal, &ROOTLESS_DOTS_KEPT, Path, Some(&normal_escapes(written.path)));
    }
    if let Some(path) = normal.value(Path).filter(|path| written.host.is_none() && path.starts_with(b"//")) {
        let guarded = [b"/.", path].concat();
        instead(&mut normal, &DOUBLE_SLASH_GUARDED, Path, Some(&guarded));
    }
    normal
}
