//! Putting a URI together from decoded values.

use std::fmt;

use super::charset::{ALPHA, SCHEME, UNRESERVED};
use super::parts::Parts;
use super::parts::ascii;
use super::percent::{EncodeSet, encode};
use super::{Host, default_port};

/// Builds a URI in which no value can change the structure: what is put in is what parses out. A
/// value for which no escape can ensure that is refused. Whether the scheme has room for each component
/// is left to [`Uri::check_shape`](super::Uri::check_shape).
///
/// ```
/// use urldiff::strict::{BuildError, Builder};
///
/// let builder = Builder::new("https").host("a.example").segment("files").segment("../x?y");
/// assert_eq!(builder.clone().pair("q", "a&b=c").build()?, "https://a.example/files/..%2Fx%3Fy?q=a%26b%3Dc");
/// assert_eq!(builder.clone().segment("..").build(), Err(BuildError::Segment));
/// assert_eq!(builder.host("b.example/@a.example").build(), Err(BuildError::Host));
/// # Ok::<(), BuildError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    scheme: String,
    user: Option<String>,
    password: Option<String>,
    host: Option<String>,
    port: Option<u16>,
    segments: Vec<String>,
    pairs: Vec<(String, String)>,
    fragment: Option<String>,
}

/// The value that cannot be written so that it reads back the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuildError {
    /// The scheme breaks the grammar.
    Scheme,
    /// The host is missing where it is needed, is not a plain ASCII name or an IP address, or ends in
    /// a number without being a dotted quad.
    Host,
    /// A segment is `.` or `..`, holds a control character, or is empty and first in a path without a host.
    Segment,
    /// A key is empty, or the dialect would read it as structure.
    Key,
    /// The dialect has no form for a value: an empty list or map, or nesting.
    Value,
    /// The query would be past one of its [`Limits`](super::Limits).
    Limit,
}

impl Builder {
    /// Starts a URI with this scheme.
    pub fn new(scheme: impl Into<String>) -> Self {
        Self { scheme: scheme.into(), ..Self::default() }
    }

    /// Sets the user.
    pub fn user(self, user: impl Into<String>) -> Self {
        Self { user: Some(user.into()), ..self }
    }

    /// Sets the password. The user is empty unless it is set too.
    pub fn password(self, password: impl Into<String>) -> Self {
        Self { password: Some(password.into()), ..self }
    }

    /// Sets the host: a name of letters, digits and `-._~`, a dotted quad, an IPv6 address in
    /// brackets and without a zone, or a [`Host`]. Convert other names with `idn::to_ascii` first.
    pub fn host(self, host: impl fmt::Display) -> Self {
        Self { host: Some(host.to_string()), ..self }
    }

    /// Sets the port.
    pub fn port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// Adds one segment to the path, which is absolute.
    pub fn segment(mut self, segment: impl Into<String>) -> Self {
        self.segments.push(segment.into());
        self
    }

    /// Adds one pair to the query.
    pub fn pair(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.pairs.push((key.into(), value.into()));
        self
    }

    /// Sets the fragment.
    pub fn fragment(self, fragment: impl Into<String>) -> Self {
        Self { fragment: Some(fragment.into()), ..self }
    }

    /// Writes the URI.
    pub fn build(&self) -> Result<String, BuildError> {
        self.check()?;
        let user = self.user.as_deref().or(self.password.as_ref().map(|_| ""));
        let userinfo = user.map(|user| {
            let parts = [Some(user), self.password.as_deref()].into_iter().flatten();
            parts.map(|part| encode(part, EncodeSet::Component)).collect::<Vec<_>>().join(":")
        });
        let port = self.port.map(|port| port.to_string());
        let path: String = self
            .segments
            .iter()
            .flat_map(|segment| ["/".into(), encode(segment, EncodeSet::Segment)])
            .collect();
        let pair = |(key, value): &(String, String)| {
            [key, value].map(|part| encode(part, EncodeSet::QueryPart)).join("=")
        };
        let query = self.pairs.iter().map(pair).collect::<Vec<_>>().join("&");
        let fragment = self.fragment.as_ref().map(|fragment| encode(fragment, EncodeSet::Fragment));
        let parts = Parts {
            scheme: Some(self.scheme.as_bytes()),
            userinfo: userinfo.as_deref().map(str::as_bytes),
            host: self.host.as_deref().map(str::as_bytes),
            port: port.as_deref().map(str::as_bytes),
            path: path.as_bytes(),
            query: Some(query.as_bytes()).filter(|query| !query.is_empty()),
            fragment: fragment.as_deref().map(str::as_bytes),
        };
        Ok(ascii(&parts.recompose()).to_owned())
    }

    fn check(&self) -> Result<(), BuildError> {
        let scheme = self.scheme.as_bytes();
        let host_fits = match self.host.as_deref().filter(|host| !host.is_empty()) {
            Some(text) => Host::parse(text).is_ok_and(|host| {
                !host.may_be_a_number()
                    && (text.starts_with('[') || text.bytes().all(|byte| UNRESERVED.contains(byte)))
            }),
            // A browser would take the first segment of `http:///a` for the host.
            None => {
                default_port(&self.scheme).is_none()
                    && self.user.is_none()
                    && self.password.is_none()
                    && self.port.is_none()
            }
        };
        let is_unsafe =
            |segment: &String| segment == "." || segment == ".." || segment.contains(char::is_control);
        // `x://a` has a host, and so has `file:////a`, as a UNC path.
        let passes_for_authority = self.host.as_ref().is_none_or(String::is_empty)
            && self.segments.len() > 1
            && self.segments[0].is_empty();
        let faults = [
            (
                !scheme.first().is_some_and(|&first| ALPHA.contains(first))
                    || SCHEME.skip(scheme, 0) < scheme.len(),
                BuildError::Scheme,
            ),
            (!host_fits, BuildError::Host),
            (self.segments.iter().any(is_unsafe) || passes_for_authority, BuildError::Segment),
            (self.pairs.iter().any(|(key, _)| key.is_empty()), BuildError::Key),
        ];
        faults.into_iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, error)| Err(error))
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Scheme => "the scheme is not valid",
            Self::Host => "the host is missing, or is not a plain name or an IP address",
            Self::Segment => {
                "a segment is a dot segment, holds a control character, or would start an authority"
            }
            Self::Key => "a key is empty, or would be read as structure",
            Self::Limit => "the query would be past a limit",
            Self::Value => "the dialect has no form for a value",
        })
    }
}

impl std::error::Error for BuildError {}
