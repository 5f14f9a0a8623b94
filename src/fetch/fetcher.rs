//! One fetch: each hop is checked, resolved once, and dialled at the very addresses that passed.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use ureq::config::Config;
use ureq::http::{Response, Uri, header};
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{Connector, NextTimeout, RustlsConnector, TcpConnector};
use ureq::{Agent, Body};

use super::{Error, PageCheck};
use crate::guards::PublicAddress;

type LookUp = dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync;

/// A client for URLs that a stranger has chosen. It follows five redirects at most, and uses no proxy.
#[derive(Clone)]
pub struct Fetcher {
    guard: PublicAddress,
    resolver: Arc<LookUp>,
    timeout: Duration,
    max_size: u64,
    content_types: Vec<String>,
    page_check: Option<PageCheck>,
}

/// What was fetched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The URL after all redirects.
    pub url: String,
    /// In lowercase and without parameters, such as `text/html`.
    pub content_type: String,
    /// Decompressed.
    pub body: Vec<u8>,
}

impl Fetcher {
    /// It takes `text/html` of up to 2 MiB within 10 s, and asks the system's resolver.
    pub fn new(guard: PublicAddress) -> Self {
        Self {
            guard,
            resolver: Arc::new(|name| Ok((name, 0).to_socket_addrs()?.map(|place| place.ip()).collect())),
            timeout: Duration::from_secs(10),
            max_size: 2 << 20,
            content_types: vec!["text/html".to_owned()],
            page_check: None,
        }
    }

    /// Asks this instead, once for each hop that has a name.
    #[must_use]
    pub fn resolver(
        self,
        resolver: impl Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync + 'static,
    ) -> Self {
        Self { resolver: Arc::new(resolver), ..self }
    }

    /// For the whole fetch, with its look-ups and redirects.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// In bytes, once the body is decompressed.
    #[must_use]
    pub fn max_size(self, max_size: u64) -> Self {
        Self { max_size, ..self }
    }

    /// Takes these instead.
    #[must_use]
    pub fn content_types<'a>(self, types: impl IntoIterator<Item = &'a str>) -> Self {
        Self { content_types: types.into_iter().map(str::to_ascii_lowercase).collect(), ..self }
    }

    /// Checks the page too. It is decoded by the `charset` of its content type, or else as UTF-8.
    #[must_use]
    pub fn page_check(self, check: PageCheck) -> Self {
        Self { page_check: Some(check), ..self }
    }

    /// Sends a GET, and wants status 200 in the end.
    pub fn get(&self, url: &str) -> Result<Page, Error> {
        self.get_over(url, || TcpConnector::default().chain(RustlsConnector::default()))
    }

    pub(super) fn get_over<C: Connector>(&self, url: &str, connector: impl Fn() -> C) -> Result<Page, Error> {
        let start = Instant::now();
        let time_left = || {
            self.timeout.checked_sub(start.elapsed()).filter(|left| !left.is_zero()).ok_or(Error::TimedOut)
        };
        let look_up = |name: &str| self.look_up(name, time_left().unwrap_or_default());
        let mut checked = self.guard.resolve(url, look_up);
        loop {
            let left = time_left()?;
            let destination = checked.map_err(Error::Denied)?;
            let config = Config::builder()
                .proxy(None)
                .max_redirects(0)
                .http_status_as_error(false)
                .timeout_global(Some(left));
            // An agent for each hop, so that no connection outlives the check that allowed it.
            let agent =
                Agent::with_parts(config.build(), connector(), Pinned(destination.addresses().to_vec()));
            let response = agent.get(destination.url()).call().map_err(Error::of_client)?;
            checked = match (response.status().as_u16(), response.headers().get(header::LOCATION)) {
                (301 | 302 | 303 | 307 | 308, Some(location)) => {
                    self.guard.follow(&destination, location.as_bytes(), look_up)
                }
                (200, _) => return self.page(destination.url(), response),
                (status, _) => return Err(Error::Status(status)),
            };
        }
    }

    /// In a thread, as the system's resolver takes no time limit.
    fn look_up(&self, name: &str, patience: Duration) -> io::Result<Vec<IpAddr>> {
        let (resolver, name, (sender, answer)) =
            (Arc::clone(&self.resolver), name.to_owned(), mpsc::channel());
        thread::Builder::new().spawn(move || sender.send(resolver(&name)))?;
        answer.recv_timeout(patience).map_err(io::Error::other)?
    }

    fn page(&self, url: &str, response: Response<Body>) -> Result<Page, Error> {
        let mut content = response.into_body();
        let content_type = content.mime_type().unwrap_or_default().trim().to_ascii_lowercase();
        if !self.content_types.contains(&content_type) {
            return Err(Error::ContentType(content_type));
        }
        let label = content.charset().map(|label| label.trim_matches('"').as_bytes());
        let encoding = label.and_then(encoding_rs::Encoding::for_label).unwrap_or(encoding_rs::UTF_8);
        let body = content.with_config().limit(self.max_size).read_to_vec().map_err(Error::of_client)?;
        if let Some(check) = &self.page_check {
            check.check(&encoding.decode(&body).0)?;
        }
        Ok(Page { url: url.to_owned(), content_type, body })
    }
}

impl fmt::Debug for Fetcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fetcher").field("guard", &self.guard).finish_non_exhaustive()
    }
}

/// The client keeps the name for TLS and the `Host` header, and gets these addresses whatever it reads as the host.
#[derive(Debug)]
struct Pinned(Vec<SocketAddr>);

impl Resolver for Pinned {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        // The client has room for so many.
        self.0.iter().take(16).for_each(|&address| addresses.push(address));
        Ok(addresses)
    }
}
