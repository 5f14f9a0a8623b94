//! The guard against server-side request forgery.

use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use super::web_url::{WebUrl, canonical, is_within};
use super::{Denial, number, ranges};
use crate::strict::{self, Host};

const MOST_REDIRECTS: usize = 5;

/// Names of the machine itself, of private networks, and of clouds' metadata services.
const LOCAL_DOMAINS: &[&str] = &[
    "localhost",
    "localdomain",
    "ip6-localhost",
    "ip6-loopback",
    "internal",
    "local",
    "home.arpa",
    "metadata",
    "metadata.goog",
    "metadata.tencentyun.com",
    "instance-data",
];

/// Allows an http or https URL, without userinfo, that goes to the public internet.
///
/// It opens no socket. Connect to the [addresses](Destination::addresses) that it gives, since a second
/// look-up may give others, and let it [follow](Self::follow) each redirect.
///
/// ```
/// use urldiff::guards::PublicAddress;
///
/// let resolver = |name: &str| Ok(vec![if name == "a.example" { [1, 2, 3, 4] } else { [10, 0, 0, 1] }.into()]);
/// let guard = PublicAddress::new();
/// let first = guard.resolve("https://a.example/", resolver)?;
/// assert_eq!(first.addresses(), ["1.2.3.4:443".parse().unwrap()]);
/// assert!(guard.follow(&first, "//b.example/", resolver).is_err());
/// assert!(guard.check("http://0x7f.1/").is_err());
/// # Ok::<(), urldiff::guards::Denial>(())
/// ```
#[derive(Clone, Debug)]
pub struct PublicAddress {
    ports: Vec<u16>,
    denied: Vec<String>,
    nat64: Vec<ranges::Prefix>,
}

/// Where an allowed URL goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    url: String,
    host: String,
    port: u16,
    addresses: Vec<SocketAddr>,
    redirects: usize,
}

impl Default for PublicAddress {
    fn default() -> Self {
        Self { ports: vec![80, 443, 8080], denied: Vec::new(), nat64: Vec::new() }
    }
}

impl PublicAddress {
    /// Allows the ports 80, 443 and 8080.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows these ports instead.
    #[must_use]
    pub fn ports(self, ports: impl IntoIterator<Item = u16>) -> Self {
        Self { ports: ports.into_iter().collect(), ..self }
    }

    /// Denies this name and its subdomains.
    #[must_use]
    pub fn deny_domain(mut self, domain: &str) -> Self {
        self.denied.push(canonical(domain.trim_start_matches(['*', '.'])));
        self
    }

    /// Adds a NAT64 prefix of your network to `64:ff9b::/96`.
    ///
    /// # Panics
    ///
    /// Unless the length is one of RFC 6052: 32, 40, 48, 56, 64 or 96.
    #[must_use]
    pub fn nat64_prefix(mut self, prefix: Ipv6Addr, length: u8) -> Self {
        assert!([32, 40, 48, 56, 64, 96].contains(&length), "a NAT64 prefix cannot have {length} bits");
        self.nat64.push((prefix, length));
        self
    }

    /// Checks all that the text can tell. A name may still lead anywhere: see [`Self::resolve`].
    pub fn check(&self, url: &(impl AsRef<[u8]> + ?Sized)) -> Result<Destination, Denial> {
        let WebUrl { uri, host, port } = WebUrl::parse(url.as_ref())?;
        let addresses = self.check_host(&host)?.map(|address| (address, port).into()).into_iter().collect();
        self.check_port(port)?;
        Ok(Destination { url: uri.as_str().to_owned(), host, port, addresses, redirects: 0 })
    }

    /// [`Self::check`], and then asks the resolver once if the host is a name. Every answer must be public.
    pub fn resolve(
        &self,
        url: &(impl AsRef<[u8]> + ?Sized),
        resolver: impl FnOnce(&str) -> io::Result<Vec<IpAddr>>,
    ) -> Result<Destination, Denial> {
        let mut destination = self.check(url)?;
        if destination.addresses.is_empty() {
            for address in resolver(&destination.host).map_err(|_| Denial::Unresolved)? {
                destination.addresses.push((self.check_address(address)?, destination.port).into());
            }
        }
        if destination.addresses.is_empty() { Err(Denial::Unresolved) } else { Ok(destination) }
    }

    /// Checks a redirect's `Location` as [`Self::resolve`] does. The sixth in a row is denied.
    pub fn follow(
        &self,
        from: &Destination,
        location: &(impl AsRef<[u8]> + ?Sized),
        resolver: impl FnOnce(&str) -> io::Result<Vec<IpAddr>>,
    ) -> Result<Destination, Denial> {
        if from.redirects == MOST_REDIRECTS {
            return Err(Denial::TooManyRedirects);
        }
        let target = strict::parse(&from.url)?.resolve(&strict::parse(location)?)?.to_string();
        Ok(Destination { redirects: from.redirects + 1, ..self.resolve(&target, resolver)? })
    }

    /// For a host in lowercase and without a final dot. Gives its address, if it is one.
    pub(crate) fn check_host(&self, host: &str) -> Result<Option<IpAddr>, Denial> {
        if let Some(address) = number::as_ipv4(host).map(IpAddr::V4).or(number::as_ipv6(host).map(IpAddr::V6))
        {
            self.check_address(address)?;
            number::as_ipv4_without_octal(host).map(|other| self.check_address(other.into())).transpose()?;
            return Ok(Some(address));
        }
        let mut denied = LOCAL_DOMAINS.iter().copied().chain(self.denied.iter().map(String::as_str));
        match denied.any(|domain| is_within(host, domain)) {
            true => Err(Denial::Host),
            false if Host::Name(host.into()).may_be_a_number() => Err(Denial::Ambiguous),
            false => Ok(None),
        }
    }

    pub(crate) fn check_address(&self, address: IpAddr) -> Result<IpAddr, Denial> {
        ranges::special(address, &self.nat64)
            .map_or(Ok(address), |range| Err(Denial::Address { address, range }))
    }

    pub(crate) fn check_port(&self, port: u16) -> Result<(), Denial> {
        if self.ports.contains(&port) { Ok(()) } else { Err(Denial::Port) }
    }
}

impl Destination {
    /// The URL, which after a redirect is absolute.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The host in lowercase, for TLS and the `Host` header.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The port, or the default of the scheme.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The addresses to pin. There are none for a name that was not resolved.
    pub fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }
}
