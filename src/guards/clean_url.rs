//! The guard against header injection and request splitting.

use super::Denial;
use crate::strict;

/// Allows a URL or a relative reference that is valid by RFC 3986, and so has no control character and no space.
///
/// An escape such as `%0d%0a` is allowed, so do not decode the result before it goes into a header.
///
/// ```
/// use urldiff::guards::CleanUrl;
///
/// assert_eq!(CleanUrl::new().check("https://a.example/a%20b"), Ok("https://a.example/a%20b"));
/// assert!(CleanUrl::new().check("https://a.example/\r\nSet-Cookie:a=b").is_err());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CleanUrl;

impl CleanUrl {
    /// It has no settings.
    pub fn new() -> Self {
        Self
    }

    /// The URL, if it is allowed. It says nothing of where the URL goes.
    pub fn check<'a>(&self, url: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<&'a str, Denial> {
        Ok(strict::parse(url)?.as_str())
    }
}
