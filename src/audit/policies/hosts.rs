//! What the policies about hosts share.

use super::rules::{Breach, shown};
use crate::audit::settings::Settings;
use crate::guards::{self, HostAllowlist};
use crate::model::{Component, Reading};
use crate::strict;

pub(in crate::audit) const OTHER_HOST: Breach =
    Breach { name: "host", fix: "Parse the URL and compare its whole host, not a piece of its text." };
pub(super) const OTHER_SCHEME: Breach = Breach { name: "scheme", fix: "Allow only http and https." };

pub(super) const TEMPLATES: &[&str] = &[
    "http://B@A/",
    "http://A@B/",
    "http://B.A/",
    "http://A.B/",
    "http://B/A",
    "http://A:80@B",
    "http://B",
    "http://bA",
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
    names.join(", ") + if settings.exact { "" } else { " and subdomains" }
}

pub(super) fn tell(_: &Settings, breach: Breach, reading: &Reading) -> String {
    if breach == OTHER_SCHEME {
        format!("reads the scheme {}", shown(reading.value(Component::Scheme)))
    } else {
        format!("goes to {}", shown(reading.value(Component::Host)))
    }
}

/// Whether it is a web URL whose host, as it is written, is on the list.
pub(super) fn is_listed(settings: &Settings, reading: &Reading) -> bool {
    is_web(reading) && lowercase_host(reading).is_some_and(|host| allowlist(settings).lists(&host))
}

pub(super) fn lowercase_host(reading: &Reading) -> Option<String> {
    reading.value(Component::Host).map(|host| String::from_utf8_lossy(host).to_lowercase())
}

/// A reader that does not expose the scheme is taken to have found one.
pub(super) fn has_scheme(reading: &Reading) -> bool {
    reading.present.contains(Component::Scheme) || !reading.exposed.contains(Component::Scheme)
}

/// Unless it has a scheme other than http or https.
pub(super) fn is_web(reading: &Reading) -> bool {
    reading
        .value(Component::Scheme)
        .is_none_or(|scheme| matches!(&scheme.to_ascii_lowercase()[..], b"http" | b"https"))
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
