//! The policies, and their settings.

use std::collections::BTreeSet;

use super::resolver;
use crate::guards::{self, HostAllowlist, LocalRedirect, PathPrefix, PublicAddress, QueryParameter};
use crate::model::{Component, Op, named_enum};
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

    pub(super) fn hosts(&self) -> HostAllowlist {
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
}

/// The host as a resolver would get it, if it is a name or an address at all.
pub(super) fn canonical(host: &[u8]) -> Option<String> {
    let host = std::str::from_utf8(host).ok()?;
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return Some(format!("[{}]", address.parse::<std::net::Ipv6Addr>().ok()?));
    }
    let mut name =
        if host.is_ascii() { host.to_ascii_lowercase() } else { strict::idn::to_ascii(host).ok()? };
    name.truncate(name.strip_suffix('.').unwrap_or(&name).len());
    guards::is_plain_name(&name).then_some(name)
}
