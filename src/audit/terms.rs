//! The policies: what a check should let pass, and what a use must not do.

use std::collections::BTreeSet;

use serde_json::Value;

use super::resolver;
use crate::guards::{self, Denial, HostAllowlist, LocalRedirect, PathPrefix, PublicAddress, QueryParameter};
use crate::model::{Component, Op, Reading, list, named_enum};
use crate::strict;

named_enum! {
    /// What a check is there to ensure.
    #[non_exhaustive]
    pub enum Policy("policy") {
        /// A URL goes to an allowed host.
        HostAllowlist = "host-allowlist",
        /// A URL goes to the public internet.
        PublicAddress = "public-address",
        /// A redirect stays on the site, or goes to an allowed host.
        LocalRedirect = "local-redirect",
        /// A request target stays out of a protected path.
        PathPrefix = "path-prefix",
        /// A parameter of a query is absent, or has an allowed value.
        QueryParameter = "query-parameter",
    }
}

type Guard = Box<dyn Fn(&[u8]) -> bool + Send>;

/// A policy with its settings.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub policy: Policy,
    /// Hosts, or the values of the parameter. Empty for the default.
    pub allow: Vec<String>,
    /// Whether subdomains are left out.
    pub exact: bool,
    pub base: String,
    pub protect: String,
    pub parameter: String,
}

impl Policy {
    /// The operation and the component that a finding is filed under.
    pub(crate) fn subject(self) -> (Op, Component) {
        match self {
            Self::HostAllowlist | Self::PublicAddress => (Op::Parse, Component::Host),
            Self::LocalRedirect => (Op::Resolve, Component::Host),
            Self::PathPrefix => (Op::Target, Component::Path),
            Self::QueryParameter => (Op::Query, Component::Chosen),
        }
    }

    pub(crate) fn is_about_hosts(self) -> bool {
        self.subject().1 == Component::Host
    }
}

impl Terms {
    pub(crate) fn new(policy: Policy) -> Self {
        let [base, protect, parameter] = ["https://a.example/", "/admin", "role"].map(str::to_owned);
        Self { policy, allow: Vec::new(), exact: false, base, protect, parameter }
    }

    /// Fills in the defaults, or says which setting makes no sense.
    pub(crate) fn settled(mut self) -> Result<Self, String> {
        let site = strict::parse_uri(&self.base).ok().and_then(|base| canonical(base.host()?.as_bytes()));
        let site = site.ok_or(format!("the base {:?} is not an absolute URL with a host", self.base))?;
        if self.policy.is_about_hosts() {
            let host = |name: &String| {
                canonical(name.strip_prefix("*.").unwrap_or(name).as_bytes())
                    .ok_or(format!("{name:?} is not a host; give one such as a.example"))
            };
            self.allow = self.allow.iter().map(host).collect::<Result<_, _>>()?;
            self.allow
                .extend((self.allow.is_empty() || self.policy == Policy::LocalRedirect).then_some(site));
        } else if self.allow.is_empty() {
            self.allow.push("user".to_owned());
        }
        // Both go into servers' configurations and into inputs as they are.
        let is_plain = |text: &str, marks: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        self.protect.truncate(self.protect.trim_end_matches('/').len());
        if !self.protect.starts_with('/') || !is_plain(&self.protect, "/-_.~") {
            return Err("the protected path must be such as /admin: a slash, then letters, digits and /-_.~"
                .to_owned());
        }
        match is_plain(&self.parameter, "-_.") {
            true => Ok(self),
            false => Err("the parameter's name must be letters, digits and -_.".to_owned()),
        }
    }

    /// The options of `audit` that give these terms, beyond the policy.
    pub(crate) fn settings(&self) -> Vec<String> {
        let usual = Self::new(self.policy).settled().expect("the defaults make sense");
        let values = |terms: &Self| {
            let hosts: BTreeSet<&str> = terms.allow.iter().map(String::as_str).collect();
            [
                Vec::from_iter(hosts).join(","),
                terms.base.clone(),
                terms.protect.clone(),
                terms.parameter.clone(),
            ]
        };
        let named =
            ["allow", "base", "protect", "parameter"].into_iter().zip(values(self)).zip(values(&usual));
        let changed = named
            .filter(|((_, value), usual)| value != usual)
            .map(|((name, value), _)| format!("--{name}={value}"));
        changed.chain(self.exact.then(|| "--exact".to_owned())).collect()
    }

    fn hosts(&self) -> HostAllowlist {
        let add = if self.exact { HostAllowlist::name } else { HostAllowlist::domain };
        self.allow.iter().fold(HostAllowlist::new(), |hosts, name| add(hosts, name))
    }

    /// The library's own guard for these terms.
    pub(crate) fn guard(&self) -> Guard {
        let (hosts, values) = (self.hosts(), self.allow.clone());
        let (redirect, address) = (LocalRedirect::new().or_hosts(hosts.clone()), PublicAddress::new());
        let (prefix, parameter) = (PathPrefix::new(&self.protect), QueryParameter::new(&self.parameter));
        match self.policy {
            Policy::HostAllowlist => Box::new(move |url| hosts.check(url).is_ok()),
            Policy::PublicAddress => {
                Box::new(move |url| address.resolve(url, |name| Ok(vec![resolver::look_up(name)])).is_ok())
            }
            Policy::LocalRedirect => Box::new(move |location| redirect.check(location).is_ok()),
            Policy::PathPrefix => Box::new(move |target| prefix.check(target).is_ok()),
            Policy::QueryParameter => Box::new(move |query| {
                parameter.check(query).is_ok_and(|value| value.is_none_or(|value| values.contains(&value)))
            }),
        }
    }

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

/// The host as a resolver would get it, if it is a name or an address at all.
fn canonical(host: &[u8]) -> Option<String> {
    let host = std::str::from_utf8(host).ok()?;
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return Some(format!("[{}]", address.parse::<std::net::Ipv6Addr>().ok()?));
    }
    let mut name =
        if host.is_ascii() { host.to_ascii_lowercase() } else { strict::idn::to_ascii(host).ok()? };
    name.truncate(name.strip_suffix('.').unwrap_or(&name).len());
    guards::is_plain_name(&name).then_some(name)
}
