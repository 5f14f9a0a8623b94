//! The guard for a callback, such as OAuth's `redirect_uri`.

use super::Denial;
use super::web_url::WebUrl;
use crate::strict::Uri;

/// Allows a URL that has the scheme, the host and the port of a prefix, and is at or below its path.
///
/// What follows the prefix may not have anything with which some server climbs out of it: a dot segment, a `;`, a
/// doubled slash, or an escape of a dot, a slash, a backslash, a `%` or a control character.
///
/// ```
/// use urldiff::guards::UrlPrefix;
///
/// let guard = UrlPrefix::new("https://a.example/cb")?;
/// assert!(guard.check("https://a.example/cb/step?state=1").is_ok());
/// for url in ["https://a.example/cbx", "https://a.example/cb/../x", "http://a.example/cb", "https://a.example:81/cb"] {
///     assert!(guard.check(url).is_err());
/// }
/// # Ok::<(), urldiff::guards::Denial>(())
/// ```
#[derive(Clone, Debug)]
pub struct UrlPrefix {
    scheme: String,
    host: String,
    port: u16,
    path: String,
}

impl UrlPrefix {
    /// The prefix is an http or https URL with a plain path, and with no userinfo, query or fragment.
    pub fn new(prefix: &str) -> Result<Self, Denial> {
        let url = WebUrl::parse(prefix.as_bytes())?;
        if url.uri.query().or(url.uri.fragment()).is_some() || can_climb(url.uri.path()) {
            return Err(Denial::Ambiguous);
        }
        Ok(Self { scheme: url.scheme(), path: url.uri.path().to_owned(), host: url.host, port: url.port })
    }

    /// The URL, if it is allowed. Its query and its fragment are not looked into.
    pub fn check<'a>(&self, url: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Uri<'a>, Denial> {
        let url = WebUrl::parse(url.as_ref())?;
        if url.scheme() != self.scheme {
            Err(Denial::OutsidePrefix)
        } else if url.host != self.host {
            Err(Denial::Host)
        } else if url.port != self.port {
            Err(Denial::Port)
        } else if !is_at_or_below(url.uri.path().as_bytes(), self.path.as_bytes()) {
            Err(Denial::OutsidePrefix)
        } else if can_climb(url.uri.path()) {
            Err(Denial::Ambiguous)
        } else {
            Ok(url.uri)
        }
    }
}

/// By whole segments. An empty path is `/`.
pub(crate) fn is_at_or_below(path: &[u8], prefix: &[u8]) -> bool {
    let path = if path.is_empty() { b"/" } else { path };
    path.strip_prefix(prefix).is_some_and(|rest| prefix.ends_with(b"/") || matches!(rest, [] | [b'/', ..]))
}

fn can_climb(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    ["//", ";", "%2e", "%2f", "%5c", "%25", "%3b", "%3f", "%23", "%0", "%1"]
        .iter()
        .any(|piece| path.contains(piece))
        || path.split('/').any(|segment| segment == "." || segment.starts_with(".."))
}
