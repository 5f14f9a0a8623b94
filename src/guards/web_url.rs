//! An http or https URL whose authority has one reading.

use super::Denial;
use crate::strict::{self, Uri};

pub(super) struct WebUrl<'a> {
    pub uri: Uri<'a>,
    /// In lowercase, and without a final dot. An IPv6 address keeps its brackets.
    pub host: String,
    pub port: u16,
}

impl<'a> WebUrl<'a> {
    pub(super) fn parse(url: &'a [u8]) -> Result<Self, Denial> {
        let uri = strict::parse_uri(url)?;
        let default_port = match uri.scheme().map(str::to_ascii_lowercase).as_deref() {
            Some("http") => 80,
            Some("https") => 443,
            _ => return Err(Denial::Scheme),
        };
        if uri.userinfo().is_some() {
            return Err(Denial::Userinfo);
        }
        let host = canonical(uri.host().filter(|host| !host.is_empty()).ok_or(Denial::Host)?);
        if !is_plain_name(&host) && super::number::as_ipv6(&host).is_none() {
            return Err(Denial::Ambiguous);
        }
        // Some clients dial the default for the port 0.
        let port = match uri.port().filter(|port| !port.is_empty()) {
            Some(digits) => digits.parse().ok().filter(|&port| port != 0).ok_or(Denial::Port)?,
            None => default_port,
        };
        Ok(Self { uri, host, port })
    }

    pub(super) fn scheme(&self) -> String {
        self.uri.scheme().unwrap_or_default().to_ascii_lowercase()
    }
}

pub(super) fn canonical(name: &str) -> String {
    name.strip_suffix('.').unwrap_or(name).to_ascii_lowercase()
}

/// For a name in lowercase. Parsers cut a host at punctuation, drop one that is too long, and some turn
/// Punycode that ends in a hyphen into plain ASCII.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && !(label.starts_with("xn--") && label.ends_with('-'))
    };
    name.len() <= 253 && name.split('.').all(is_label)
}

/// Whether a name is the domain, or one of its subdomains.
pub(super) fn is_within(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
