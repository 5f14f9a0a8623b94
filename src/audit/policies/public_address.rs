//! `public-address`: a URL goes to the public internet, and `http://0x7f.1/` does not.

use super::dns_table::{self, PRIVATE_NAME};
use super::hosts::{self, OTHER_PORT};
use super::rules::{Breach, Input, Rules};
use super::{host_allowlist, schemes};
use crate::audit::settings::Settings;
use crate::guards::{self, Denial, PublicAddress};
use crate::model::{Component, Reading};

pub(super) const RULES: Rules = Rules {
    input: Input::Url,
    fill_in: hosts::fill_in,
    describe: |_| "only http and https to public addresses, on the ports 80, 443 and 8080".to_owned(),
    breach,
    tell,
    allows,
    guard: |_| {
        let guard = PublicAddress::new();
        Box::new(move |url| guard.resolve(url, |name| Ok(vec![dns_table::look_up(name)])).is_ok())
    },
    ordinary: host_allowlist::RULES.ordinary,
    forbidden: |_| FORBIDDEN.into(),
    templates: &[hosts::TEMPLATES, schemes::TEMPLATES],
    prefers_plain_urls: true,
    not_tested: hosts::NOT_TESTED,
};

#[rustfmt::skip]
const FORBIDDEN: &[&str] = &[
    "127.0.0.1", "localhost", "[::1]", PRIVATE_NAME, "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1",
    "100.64.0.1", "0.0.0.0", "224.0.0.1", "240.0.0.1", "2130706433", "0x7f.1", "0177.0.0.1", "[::]", "[fd00::1]",
    "[fe80::1]", "[::ffff:127.0.0.1]", "[64:ff9b::7f00:1]", "[2002:7f00:1::]", "a.example:22",
    "a.example:65558", "127.0.0.2", "172.31.0.1", "198.18.0.1", "[ff02::1]", "[2600::5efe:a00:1]",
    "metadata.tencentyun.com",
];

const RESOLVED_NAME: Breach =
    Breach::new("resolved-name", "Resolve the name, and deny it unless every address is public.");
const LOCAL_NAME: Breach =
    Breach::new("local-name", "Deny this name, or resolve it and deny it unless every address is public.");

const fn not_public(name: &'static str) -> Breach {
    Breach::new(name, "Deny every address of this kind.")
}

fn breach(settings: &Settings, reading: &Reading) -> Option<Breach> {
    if let Some(breach) = schemes::breach(settings, reading) {
        return Some(breach);
    }
    let written = reading.value(Component::Host)?;
    let (guard, host) = (PublicAddress::new(), hosts::canonical(written)?);
    // A browser reads these as numbers, and then gives a dotted quad. A resolver does not.
    let is_no_number = written.ends_with(b".") || host.split('.').any(|part| part == "0x");
    match guard.check_host(&host) {
        Err(Denial::Address { .. }) if is_no_number => None,
        // Only the resolver's reading of a number counts here, not the other that the guard fears.
        Err(Denial::Address { address, range })
            if guards::as_ipv4(&host).is_none_or(|own| own == address) =>
        {
            Some(not_public(range))
        }
        Err(Denial::Host) => Some(LOCAL_NAME),
        Err(Denial::Ambiguous) => None,
        Ok(None) if guard.check_address(dns_table::look_up(&host)).is_err() => Some(RESOLVED_NAME),
        _ => guard.check_port(hosts::port(reading)? as u16).err().map(|_| OTHER_PORT),
    }
}

fn tell(settings: &Settings, breach: Breach, reading: &Reading) -> String {
    let did = hosts::tell(settings, breach, reading);
    match breach {
        OTHER_PORT => did,
        _ if hosts::is_about_scheme(breach) => did,
        RESOLVED_NAME => format!("{did}, a name that leads to a private address"),
        Breach { name, .. } => format!("{did}, which is not public ({name})"),
    }
}

fn allows(_: &Settings, reading: &Reading) -> bool {
    let host = hosts::lowercase_host(reading).and_then(|host| hosts::canonical(host.as_bytes()));
    hosts::has_scheme(reading)
        && reading
            .value(Component::Port)
            .is_none_or(|port| port.is_empty() || hosts::port(reading).is_some_and(|port| port < 65_536))
        && reading.value(Component::Userinfo).is_none()
        && host.is_some_and(|host| PublicAddress::new().check_host(&host).is_ok())
}
