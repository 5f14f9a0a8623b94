//! The guard for a list of hosts.

use super::Denial;
use super::web_url::{WebUrl, canonical, is_within};
use crate::strict::Uri;

/// Allows an http or https URL that has no userinfo and goes to a listed host, on any port. Case and a
/// final dot do not count. List an international name in its `xn--` form.
///
/// ```
/// use urldiff::guards::HostAllowlist;
///
/// let guard = HostAllowlist::new().domain("a.example").name("cdn.b.example");
/// assert!(guard.check("https://api.a.example/p").is_ok());
/// for url in ["https://ba.example/", "https://x.cdn.b.example/", r"https://b.example\@a.example/"] {
///     assert!(guard.check(url).is_err());
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct HostAllowlist {
    names: Vec<String>,
    domains: Vec<String>,
}

impl HostAllowlist {
    /// A list that allows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows this very host.
    #[must_use]
    pub fn name(mut self, name: &str) -> Self {
        self.names.push(canonical(name));
        self
    }

    /// Allows this name and its subdomains.
    #[must_use]
    pub fn domain(mut self, domain: &str) -> Self {
        self.domains.push(canonical(domain));
        self
    }

    /// The URL, if it is allowed.
    pub fn check<'a>(&self, url: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Uri<'a>, Denial> {
        let url = WebUrl::parse(url.as_ref())?;
        if self.lists(&url.host) { Ok(url.uri) } else { Err(Denial::Host) }
    }

    /// For a host in lowercase. An address has no subdomains: `1.2.3` must not allow `9.1.2.3`.
    pub(crate) fn lists(&self, host: &str) -> bool {
        let is_address = || super::number::as_ipv4(host).is_some();
        self.names.iter().chain(&self.domains).any(|name| name == host)
            || self.domains.iter().any(|domain| is_within(host, domain) && !is_address())
    }
}
