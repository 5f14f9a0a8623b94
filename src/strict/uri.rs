//! A parsed reference.

use std::fmt;

use super::grammar::Cursor;
use super::normalize::with_normal_parts;
use super::parts::{Parts, ascii};
use super::resolve::{Resolved, transform};
use super::scheme::{default_port, shape};
use super::{Error, ErrorKind, Host};

/// A reference that passed the grammar, borrowing its input. Components are raw: nothing is
/// decoded or normalized.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Uri<'a> {
    pub(super) text: &'a [u8],
    pub(crate) parts: Parts<'a>,
}

/// Parses a `URI-reference`: a URI or a relative reference (RFC 3986, section 4.1).
///
/// ```
/// let reference = urldiff::strict::parse("//a.example/p")?;
/// assert_eq!((reference.scheme(), reference.host()), (None, Some("a.example")));
/// # Ok::<(), urldiff::strict::Error>(())
/// ```
pub fn parse(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Uri<'_>, Error> {
    uri_reference(Cursor::new(input.as_ref()))
}

/// [`parse`], allowing a zone id in an IPv6 literal, as in `http://[fe80::1%25eth0]/` (RFC 6874).
pub fn parse_with_zone(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Uri<'_>, Error> {
    uri_reference(Cursor::new(input.as_ref()).allowing_zone())
}

/// Parses a `URI`, which has a scheme (RFC 3986, section 3).
pub fn parse_uri(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Uri<'_>, Error> {
    let mut cursor = Cursor::new(input.as_ref());
    cursor.required_scheme()?;
    cursor.hier_part()?;
    cursor.query()?;
    cursor.fragment()?;
    Uri::finish(cursor)
}

fn uri_reference(mut cursor: Cursor<'_>) -> Result<Uri<'_>, Error> {
    cursor.uri_reference()?;
    Uri::finish(cursor)
}

impl<'a> Uri<'a> {
    /// What the cursor has read, if that is the whole input.
    #[inline]
    pub(super) fn finish(cursor: Cursor<'a>) -> Result<Self, Error> {
        cursor.end().map(|text| Self { text, parts: cursor.parts })
    }

    /// The whole reference.
    pub fn as_str(&self) -> &'a str {
        ascii(self.text)
    }

    /// The scheme, without its `:`, in the case in which it was written.
    pub fn scheme(&self) -> Option<&'a str> {
        self.parts.scheme.map(ascii)
    }

    /// The userinfo, without its `@`.
    pub fn userinfo(&self) -> Option<&'a str> {
        self.parts.userinfo.map(ascii)
    }

    /// The userinfo up to its first `:`.
    pub fn user(&self) -> Option<&'a str> {
        self.userinfo()?.split(':').next()
    }

    /// The userinfo after its first `:`.
    pub fn password(&self) -> Option<&'a str> {
        Some(self.userinfo()?.split_once(':')?.1)
    }

    /// The host, with its brackets if it has any. It is present exactly when there is an
    /// authority, and may be empty.
    pub fn host(&self) -> Option<&'a str> {
        self.parts.host.map(ascii)
    }

    /// The port's digits, without the `:`. The grammar allows none, and any number of them.
    pub fn port(&self) -> Option<&'a str> {
        self.parts.port.map(ascii)
    }

    /// The path, which is always present and may be empty.
    pub fn path(&self) -> &'a str {
        ascii(self.parts.path)
    }

    /// The query, without its `?`.
    pub fn query(&self) -> Option<&'a str> {
        self.parts.query.map(ascii)
    }

    /// The fragment, without its `#`.
    pub fn fragment(&self) -> Option<&'a str> {
        self.parts.fragment.map(ascii)
    }

    /// The host by its kind. Refuses a name that does not decode to UTF-8.
    pub fn parsed_host(&self) -> Result<Option<Host<'a>>, Error> {
        let parse = |host| Host::of_valid(host).map_err(|error| error.shifted(self.offset_of(host)));
        self.host().map(parse).transpose()
    }

    /// The port as a number, or else the scheme's default. Refuses a port above 65535.
    pub fn port_or_default(&self) -> Result<Option<u16>, Error> {
        match self.port().filter(|port| !port.is_empty()) {
            Some(port) => port.parse().map(Some).map_err(|_| self.error_at(port, ErrorKind::InvalidPort)),
            None => Ok(self.scheme().and_then(default_port)),
        }
    }

    /// Checks that the URI has the components that its scheme needs, and none that it forbids. It
    /// knows http, https, ws, wss, ftp, file, mailto, news, telnet, rtsp and rtspu, and refuses other
    /// schemes.
    ///
    /// ```
    /// use urldiff::strict::{ErrorKind, parse};
    ///
    /// assert!(parse("mailto:ann@a.example?subject=hi")?.check_shape().is_ok());
    /// assert_eq!(parse("http:a.example")?.check_shape().unwrap_err().kind(), ErrorKind::MissingHost);
    /// assert_eq!(parse("wss://a.example/#f")?.check_shape().unwrap_err().kind(), ErrorKind::UnexpectedComponent);
    /// # Ok::<(), urldiff::strict::Error>(())
    /// ```
    pub fn check_shape(&self) -> Result<(), Error> {
        let scheme = self.scheme().ok_or(Error::new(ErrorKind::MissingScheme, 0))?;
        let shape = shape(scheme).ok_or(Error::new(ErrorKind::UnknownScheme, 0))?;
        if let Some((component, kind)) = shape.misfit(&self.parts) {
            return Err(self.error_at(ascii(component), kind));
        }
        self.port_or_default()?;
        if (shape.path_fits)(self.path()) {
            Ok(())
        } else {
            Err(self.error_at(self.path(), ErrorKind::InvalidPath))
        }
    }

    /// Resolves a reference with this URI as the base, whose fragment plays no part. Fails if the
    /// base has no scheme.
    ///
    /// ```
    /// use urldiff::strict::parse;
    ///
    /// let target = parse("https://a.example/x/y")?.resolve(&parse("../z?q")?)?;
    /// assert_eq!(target.to_string(), "https://a.example/z?q");
    /// # Ok::<(), urldiff::strict::Error>(())
    /// ```
    pub fn resolve(&self, reference: &Uri<'a>) -> Result<Resolved<'a>, Error> {
        match self.parts.scheme {
            Some(_) => Ok(transform(&self.parts, &reference.parts)),
            None => Err(Error::new(ErrorKind::InvalidBase, 0)),
        }
    }

    /// The normal form, by syntax (section 6.2.2) and by scheme (section 6.2.3).
    ///
    /// The scheme and the host become lowercase, escapes uppercase, and escaped unreserved characters
    /// plain. Dot segments go, unless the reference is relative. So does an empty or
    /// default port, and an empty path after an authority becomes `/`. Normalizing twice changes
    /// nothing, and a path never turns into a host.
    ///
    /// ```
    /// let uri = urldiff::strict::parse("HTTP://A.example:80/x/../%7ea%2f")?;
    /// assert_eq!(uri.normalize(), "http://a.example/~a%2F");
    /// # Ok::<(), urldiff::strict::Error>(())
    /// ```
    pub fn normalize(&self) -> String {
        with_normal_parts(&self.parts, |parts| ascii(&parts.recompose()).to_owned())
    }

    /// Whether both have the same normal form, fragment included.
    pub fn is_equivalent(&self, other: &Uri<'_>) -> bool {
        self.normalize() == other.normalize()
    }

    /// Where one of its own components starts.
    fn offset_of(&self, component: &str) -> usize {
        component.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn error_at(&self, component: &str, kind: ErrorKind) -> Error {
        Error::new(kind, self.offset_of(component))
    }
}

impl fmt::Display for Uri<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Uri<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Uri").field(&self.as_str()).finish()
    }
}
