//! The seven components of a reference, as raw bytes.

/// Borrowed components. `host` is present exactly when there is an authority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Parts<'a> {
    pub scheme: Option<&'a [u8]>,
    pub userinfo: Option<&'a [u8]>,
    pub host: Option<&'a [u8]>,
    pub port: Option<&'a [u8]>,
    pub path: &'a [u8],
    pub query: Option<&'a [u8]>,
    pub fragment: Option<&'a [u8]>,
}

impl<'a> Parts<'a> {
    /// The components in their order.
    #[cfg(feature = "harness")]
    pub(crate) fn values(&self) -> [Option<&'a [u8]>; 7] {
        [self.scheme, self.userinfo, self.host, self.port, Some(self.path), self.query, self.fragment]
    }

    /// Whether no slash follows its scheme, as in `mailto:a`.
    #[cfg(feature = "harness")]
    pub(crate) fn is_opaque(&self) -> bool {
        self.scheme.is_some() && self.host.is_none() && !self.path.starts_with(b"/")
    }

    /// Recomposition (RFC 3986, section 5.3). A path that would pass for an authority gets `/.`
    /// in front, so the text never names a host that the components do not.
    pub(crate) fn recompose(&self) -> Vec<u8> {
        let mut text = Vec::new();
        let mut put = |before: &[u8], part: Option<&[u8]>, after: &[u8]| {
            if let Some(part) = part {
                text.extend_from_slice(before);
                text.extend_from_slice(part);
                text.extend_from_slice(after);
            }
        };
        put(b"", self.scheme, b":");
        put(b"//", self.host.and(Some(b"")), b"");
        put(b"", self.userinfo, b"@");
        put(b"", self.host, b"");
        put(b":", self.port, b"");
        let passes_for_authority = self.host.is_none() && self.path.starts_with(b"//");
        put(if passes_for_authority { b"/." } else { b"" }, Some(self.path), b"");
        put(b"?", self.query, b"");
        put(b"#", self.fragment, b"");
        text
    }
}

/// The grammar admits only ASCII.
pub(super) fn ascii(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).expect("the grammar admits only ASCII")
}
