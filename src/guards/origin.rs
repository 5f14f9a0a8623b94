//! The guard for the `Origin` header, as in CORS.

use super::Denial;
use super::web_url::WebUrl;

/// Allows an `Origin` header that is one of a list, spelled as a browser spells it. `null` is never allowed.
///
/// ```
/// use urldiff::guards::OriginAllowlist;
///
/// let guard = OriginAllowlist::new().origin("https://a.example")?;
/// assert_eq!(guard.check("https://a.example"), Ok("https://a.example"));
/// for header in ["null", "http://a.example", "https://a.example:81", "https://a.example.b.example"] {
///     assert!(guard.check(header).is_err());
/// }
/// # Ok::<(), urldiff::guards::Denial>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct OriginAllowlist {
    origins: Vec<String>,
}

impl OriginAllowlist {
    /// A list that allows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows the origin of this http or https URL, which has nothing but a `/` after its authority.
    pub fn origin(mut self, origin: &str) -> Result<Self, Denial> {
        self.origins.push(serialized_origin(origin)?);
        Ok(self)
    }

    /// The value for `Access-Control-Allow-Origin`, if the header is allowed.
    pub fn check(&self, header: &(impl AsRef<[u8]> + ?Sized)) -> Result<&str, Denial> {
        let listed = self.origins.iter().find(|origin| origin.as_bytes() == header.as_ref());
        listed.map(String::as_str).ok_or(Denial::Host)
    }
}

pub(crate) fn serialized_origin(url: &str) -> Result<String, Denial> {
    let url = WebUrl::parse(url.as_bytes())?;
    if !matches!(url.uri.path(), "" | "/") || url.uri.query().or(url.uri.fragment()).is_some() {
        return Err(Denial::Ambiguous);
    }
    Ok(match (&url.scheme()[..], url.port) {
        (scheme @ "http", 80) | (scheme @ "https", 443) => format!("{scheme}://{}", url.host),
        (scheme, port) => format!("{scheme}://{}:{port}", url.host),
    })
}
