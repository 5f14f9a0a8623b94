//! Reference resolution (RFC 3986, section 5).

use std::borrow::Cow;
use std::fmt;

use super::parts::{Parts, ascii};

/// The target of a reference. Its `Display` form is a URI.
///
/// Section 5 can yield a path that starts with `//` and no authority. [`Resolved::path`] gives
/// that path; `Display` writes `/.` before it, so that it cannot be read as a host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolved<'a> {
    all_but_path: Parts<'a>,
    path: Cow<'a, [u8]>,
}

impl<'a> Resolved<'a> {
    pub(crate) fn parts(&self) -> Parts<'_> {
        Parts { path: &self.path, ..self.all_but_path }
    }

    /// The scheme.
    pub fn scheme(&self) -> &'a str {
        ascii(self.all_but_path.scheme.unwrap_or_default())
    }

    /// The userinfo, as in [`Uri::userinfo`](super::Uri::userinfo).
    pub fn userinfo(&self) -> Option<&'a str> {
        self.all_but_path.userinfo.map(ascii)
    }

    /// The host, as in [`Uri::host`](super::Uri::host).
    pub fn host(&self) -> Option<&'a str> {
        self.all_but_path.host.map(ascii)
    }

    /// The port, as in [`Uri::port`](super::Uri::port).
    pub fn port(&self) -> Option<&'a str> {
        self.all_but_path.port.map(ascii)
    }

    /// The path.
    pub fn path(&self) -> &str {
        ascii(&self.path)
    }

    /// The query, as in [`Uri::query`](super::Uri::query).
    pub fn query(&self) -> Option<&'a str> {
        self.all_but_path.query.map(ascii)
    }

    /// The fragment, as in [`Uri::fragment`](super::Uri::fragment).
    pub fn fragment(&self) -> Option<&'a str> {
        self.all_but_path.fragment.map(ascii)
    }
}

impl fmt::Display for Resolved<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ascii(&self.parts().recompose()))
    }
}

/// Section 5.2.2, as a strict parser runs it.
pub(crate) fn transform<'a>(base: &Parts<'a>, reference: &Parts<'a>) -> Resolved<'a> {
    let path = match merged_path(base, reference) {
        Some(path) => Cow::Owned(without_dot_segments(&path)),
        None => Cow::Borrowed(base.path),
    };
    Resolved { all_but_path: inherit(base, reference), path }
}

/// The target's components, apart from its path.
pub(crate) fn inherit<'a>(base: &Parts<'a>, reference: &Parts<'a>) -> Parts<'a> {
    let target = if reference.scheme.is_some() {
        *reference
    } else if reference.host.is_some() {
        Parts { scheme: base.scheme, ..*reference }
    } else {
        let query = reference.query.or(base.query.filter(|_| reference.path.is_empty()));
        Parts { query, fragment: reference.fragment, ..*base }
    };
    Parts { path: b"", ..target }
}

/// The target's path before dot segments go, or `None` where it is the base's path as it stands.
pub(crate) fn merged_path<'a>(base: &Parts<'a>, reference: &Parts<'a>) -> Option<Cow<'a, [u8]>> {
    if reference.scheme.is_some() || reference.host.is_some() || reference.path.starts_with(b"/") {
        Some(Cow::Borrowed(reference.path))
    } else if reference.path.is_empty() {
        None
    } else if base.host.is_some() && base.path.is_empty() {
        Some(Cow::Owned([b"/", reference.path].concat()))
    } else {
        let directory = memchr::memrchr(b'/', base.path).map_or(0, |slash| slash + 1);
        Some(Cow::Owned([&base.path[..directory], reference.path].concat()))
    }
}

/// Removes `.` and `..` segments (section 5.2.4). Escapes are left alone: `%2e` is no dot here.
///
/// ```
/// assert_eq!(urldiff::strict::remove_dot_segments("/a/b/../%2e/./c"), "/a/%2e/c");
/// ```
pub fn remove_dot_segments(path: &str) -> String {
    String::from_utf8(without_dot_segments(path.as_bytes())).expect("cuts fall on ASCII bytes")
}

pub(crate) fn without_dot_segments(mut input: &[u8]) -> Vec<u8> {
    let mut output = Vec::with_capacity(input.len());
    let drop_last_segment = |output: &mut Vec<u8>| {
        output.truncate(memchr::memrchr(b'/', output).unwrap_or(0));
    };
    loop {
        input = match input {
            [] | [b'.'] | [b'.', b'.'] => return output,
            [b'.', b'.', b'/', rest @ ..] | [b'.', b'/', rest @ ..] => rest,
            [b'/', b'.', b'/', ..] => &input[2..],
            [b'/', b'.'] => b"/",
            [b'/', b'.', b'.', b'/', ..] => {
                drop_last_segment(&mut output);
                &input[3..]
            }
            [b'/', b'.', b'.'] => {
                drop_last_segment(&mut output);
                b"/"
            }
            [_, rest @ ..] => {
                let end = memchr::memchr(b'/', rest).map_or(input.len(), |slash| slash + 1);
                output.extend_from_slice(&input[..end]);
                &input[end..]
            }
        };
    }
}
