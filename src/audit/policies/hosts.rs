//! What the policies about hosts share.

use super::rules::{Breach, shown};
use super::schemes;
pub(in crate::audit) use super::schemes::is_about_scheme;
use crate::audit::settings::Settings;
use crate::guards::{self, HostAllowlist};
use crate::model::{Component, Reading};
use crate::strict;

pub(in crate::audit) const OTHER_HOST: Breach = Breach::new(
    "host",
    "Deny a URL unless its whole host, from the first byte to the last, is an allowed one.",
);
pub(super) const OTHER_PORT: Breach = Breach::new("port", "Allow only the ports that are needed.");

/// For a check in front of an HTTP client.
pub(super) const NOT_TESTED: &[&str] = &[
    "Redirects. A client that follows one goes where no check has looked.",
    "DNS rebinding. A name may lead elsewhere when the use looks it up again.",
];

pub(super) const TEMPLATES: &[&str] = &[
    "http://B@A/",
    "http://A@B/",
    "http://B.A/",
    "http://A.B/",
    "http://B/A",
    "http://A:80@B",
    "http://B",
    "http://B/",
    // In Ruby, `^` and `$` match at each line.
    "http://B/\nhttps://A/",
    "http://bA",
    // A parser that finds no slash may take another way.
    "http://B@A",
    "http://A@B",
];

/// The host of the base.
pub(in crate::audit) fn site(settings: &Settings) -> Result<String, String> {
    let site = strict::parse_uri(&settings.base).ok().and_then(|base| canonical(base.host()?.as_bytes()));
    site.ok_or(format!("the base {:?} is not an absolute URL with a host", settings.base))
}

/// Gives each allowed host one spelling. If there is none, the site is allowed.
pub(super) fn fill_in(settings: &mut Settings) -> Result<(), String> {
    for name in &mut settings.allow {
        *name = canonical(name.strip_prefix("*.").unwrap_or(name).as_bytes())
            .ok_or(format!("{name:?} is not a host; give one such as a.example"))?;
    }
    if settings.allow.is_empty() {
        settings.allow.push(site(settings)?);
    }
    Ok(())
}

pub(super) fn allowlist(settings: &Settings) -> HostAllowlist {
    let add = if settings.exact { HostAllowlist::name } else { HostAllowlist::domain };
    settings.allow.iter().fold(HostAllowlist::new(), |hosts, name| add(hosts, name))
}

pub(super) fn describe_allowed(settings: &Settings) -> String {
    let mut names = settings.allow.clone();
    names.dedup();
    let schemes: String = settings.schemes.iter().map(|scheme| format!(", {scheme}")).collect();
    format!(
        "{}{}, by http, https{schemes}",
        names.join(", "),
        if settings.exact { "" } else { " and subdomains" }
    )
}

pub(super) fn tell(_: &Settings, breach: Breach, reading: &Reading) -> String {
    let host = shown(reading.value(Component::Host));
    match port(reading) {
        _ if is_about_scheme(breach) => {
            format!("reads the scheme {}", shown(reading.value(Component::Scheme)))
        }
        // The C library's resolver keeps the low 16 bits.
        Some(port @ 65_536..) if breach == OTHER_PORT => {
            format!("goes to {host} on the port {port}, which a resolver takes for {}", port as u16)
        }
        Some(port) if breach == OTHER_PORT => format!("goes to {host} on the port {port}"),
        _ => format!("goes to {host}"),
    }
}

/// The default of http or https, if it is absent. `None` if it is no number, or the reader does not tell.
pub(super) fn port(reading: &Reading) -> Option<u32> {
    match reading.value(Component::Port).filter(|port| !port.is_empty()) {
        Some(digits) if digits.iter().all(u8::is_ascii_digit) => {
            std::str::from_utf8(digits).ok()?.parse().ok()
        }
        None if reading.exposed.contains(Component::Port) => match &schemes::of(reading)?[..] {
            "http" => Some(80),
            "https" => Some(443),
            _ => None,
        },
        _ => None,
    }
}

/// Whether its host, as it is written, is on the list.
pub(super) fn is_listed(settings: &Settings, reading: &Reading) -> bool {
    lowercase_host(reading).is_some_and(|host| allowlist(settings).lists(&host))
}

pub(super) fn lowercase_host(reading: &Reading) -> Option<String> {
    reading.value(Component::Host).map(|host| String::from_utf8_lossy(host).to_lowercase())
}

/// A reader that does not expose the scheme is taken to have found one.
pub(super) fn has_scheme(reading: &Reading) -> bool {
    reading.present.contains(Component::Scheme) || !reading.exposed.contains(Component::Scheme)
}

/// The host as a resolver would get it, if it is a name or an address at all.
pub(in crate::audit) fn canonical(host: &[u8]) -> Option<String> {
    let host = std::str::from_utf8(host).ok()?;
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return Some(format!("[{}]", address.parse::<std::net::Ipv6Addr>().ok()?));
    }
    let mut name =
        if host.is_ascii() { host.to_ascii_lowercase() } else { strict::idn::to_ascii(host).ok()? };
    name.truncate(name.strip_suffix('.').unwrap_or(&name).len());
    guards::is_plain_name(&name).then_some(name)
}
