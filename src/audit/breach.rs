//! A policy applied to a reading: what a check should let pass, and what a use must not do.

use serde_json::Value;

use super::resolver;
use super::terms::{Policy, Terms, canonical};
use crate::guards::{self, Denial, PublicAddress};
use crate::model::{Component, Reading, list};

impl Terms {
    /// What the policy looks at in a reading: a host, a path or a value.
    pub(crate) fn place(&self, reading: &Reading) -> Option<Vec<u8>> {
        if self.policy != Policy::QueryParameter {
            return reading.value(self.policy.subject().1).map(Vec::from);
        }
        if let Some(pairs) = reading.value(Component::Chosen).or(reading.value(Component::Pairs)) {
            let strings = list::strings(pairs);
            return strings
                .chunks(2)
                .find(|pair| pair[0] == self.parameter.as_bytes())
                .map(|pair| pair[1].clone());
        }
        Some(
            match serde_json::from_slice::<Value>(reading.value(Component::Nested)?)
                .ok()?
                .get(&self.parameter)?
            {
                Value::String(text) => text.clone().into(),
                other => other.to_string().into(),
            },
        )
    }

    /// One spelling for each place.
    pub(super) fn respelled(&self, place: Vec<u8>) -> Vec<u8> {
        let host = canonical(&place).filter(|_| self.policy.is_about_hosts());
        host.map_or(place, |host| guards::as_ipv4(&host).map_or(host, |address| address.to_string()).into())
    }

    /// Whether code that applies the policy to this reading would let the input pass.
    pub(crate) fn allows(&self, reading: &Reading) -> bool {
        let host = reading.value(Component::Host).map(|host| String::from_utf8_lossy(host).to_lowercase());
        let has_scheme =
            reading.present.contains(Component::Scheme) || !reading.exposed.contains(Component::Scheme);
        let is_listed = |host: &String| is_web(reading) && self.hosts().lists(host);
        self.breach(reading).is_none()
            && match self.policy {
                Policy::HostAllowlist => has_scheme && host.as_ref().is_some_and(is_listed),
                Policy::LocalRedirect => host.as_ref().map_or(!has_scheme, is_listed),
                Policy::PublicAddress => {
                    let host = host.and_then(|host| canonical(host.as_bytes()));
                    let is_port = reading
                        .value(Component::Port)
                        .is_none_or(|port| port.is_empty() || number(port).is_some());
                    has_scheme
                        && is_port
                        && reading.value(Component::Userinfo).is_none()
                        && host.is_some_and(|host| PublicAddress::new().check_host(&host).is_ok())
                }
                Policy::PathPrefix | Policy::QueryParameter => true,
            }
    }

    /// How a use that reads so breaks the policy, in a word. A host that nobody could reach breaks nothing.
    pub(crate) fn breach(&self, reading: &Reading) -> Option<&'static str> {
        let place = self.place(reading);
        let host = || canonical(place.as_deref()?);
        match self.policy {
            Policy::PathPrefix => {
                let rest = place.as_deref()?.strip_prefix(self.protect.as_bytes())?;
                matches!(rest, [] | [b'/', ..]).then_some("path")
            }
            Policy::QueryParameter => self
                .allow
                .iter()
                .all(|value| Some(value.as_bytes()) != place.as_deref())
                .then_some(place.map(|_| "value"))?,
            Policy::LocalRedirect | Policy::PublicAddress if !is_web(reading) => Some("scheme"),
            Policy::HostAllowlist | Policy::LocalRedirect => {
                (!self.hosts().lists(&host()?)).then_some("host")
            }
            Policy::PublicAddress => {
                let (guard, host) = (PublicAddress::new(), host()?);
                let port = reading.value(Component::Port).and_then(number);
                // A browser reads these as numbers, and then gives a dotted quad. A resolver does not.
                let is_no_number = place?.ends_with(b".") || host.split('.').any(|part| part == "0x");
                match guard.check_host(&host) {
                    Err(Denial::Address { .. }) if is_no_number => None,
                    // Only the resolver's reading of a number counts here, not the other that the guard fears.
                    Err(Denial::Address { address, range })
                        if guards::as_ipv4(&host).is_none_or(|own| own == address) =>
                    {
                        Some(range)
                    }
                    Err(Denial::Host) => Some("local-name"),
                    Err(Denial::Ambiguous) => None,
                    Ok(None) if guard.check_address(resolver::look_up(&host)).is_err() => {
                        Some("resolved-name")
                    }
                    _ => guard.check_port(port?).err().map(|_| "port"),
                }
            }
        }
    }
}

/// Unless it has a scheme other than http or https.
fn is_web(reading: &Reading) -> bool {
    reading
        .value(Component::Scheme)
        .is_none_or(|scheme| matches!(&scheme.to_ascii_lowercase()[..], b"http" | b"https"))
}

fn number(port: &[u8]) -> Option<u16> {
    std::str::from_utf8(port).ok().filter(|_| port.iter().all(u8::is_ascii_digit))?.parse().ok()
}
