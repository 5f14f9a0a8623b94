//! The guard against open redirects.

use super::{Denial, HostAllowlist};
use crate::strict;

/// Allows a redirect that stays on the site, or is an absolute URL of a listed host.
///
/// ```
/// use urldiff::guards::{HostAllowlist, LocalRedirect};
///
/// let guard = LocalRedirect::new().or_hosts(HostAllowlist::new().name("a.example"));
/// for location in ["/account?tab=2", "./next", "https://a.example/"] {
///     assert_eq!(guard.check(location), Ok(location));
/// }
/// for location in ["//b.example", "b.example", "/\t/b.example", r"/\b.example", "https:b.example", "javascript:0"] {
///     assert!(guard.check(location).is_err());
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct LocalRedirect {
    hosts: HostAllowlist,
}

impl LocalRedirect {
    /// Allows only references without a scheme or a host.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also allows absolute URLs of these hosts, which may include the site's own.
    #[must_use]
    pub fn or_hosts(self, hosts: HostAllowlist) -> Self {
        Self { hosts }
    }

    /// The location, if it is allowed. It is ASCII without controls, so it can go into a header as it is.
    pub fn check<'a>(&self, location: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<&'a str, Denial> {
        let reference = strict::parse(location)?;
        // Some take a bare `b.example/p` for a host. What normalizes a path could leave `//` at its start.
        let is_slippery = |path: &str| {
            let path = path.to_ascii_lowercase();
            let is_bare = !path.is_empty() && !["/", "./", "../"].iter().any(|start| path.starts_with(start));
            is_bare || ["//", "%2f", "%5c"].iter().any(|piece| path.contains(piece))
        };
        match (reference.scheme(), reference.host()) {
            (Some(_), _) => self.hosts.check(location).map(|uri| uri.as_str()),
            (None, Some(_)) => Err(Denial::Host),
            (None, None) if is_slippery(reference.path()) => Err(Denial::Ambiguous),
            (None, None) => Ok(reference.as_str()),
        }
    }
}
