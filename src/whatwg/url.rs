//! The URL record and its serializer.

use super::{drive, percent};
use crate::strict::parts::Parts;

/// A URL record. The host and the path are held in their serialized forms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Url {
    pub scheme: String,
    pub username: String,
    pub password: String,
    pub host: Option<String>,
    pub port: Option<u16>,
    pub path: String,
    pub has_opaque_path: bool,
    pub query: Option<String>,
    pub fragment: Option<String>,
}

/// The validation error that made the parser fail, by its name in the standard.
pub(crate) type Failure = &'static str;

pub(crate) fn default_port(scheme: &[u8]) -> Option<u16> {
    match scheme {
        b"ftp" => Some(21),
        b"http" | b"ws" => Some(80),
        b"https" | b"wss" => Some(443),
        _ => None,
    }
}

pub(crate) fn is_special(scheme: &[u8]) -> bool {
    scheme == b"file" || default_port(scheme).is_some()
}

pub(crate) fn is_single_dot(segment: &[u8]) -> bool {
    segment == b"." || segment.eq_ignore_ascii_case(b"%2e")
}

pub(crate) fn is_double_dot(segment: &[u8]) -> bool {
    ["..", ".%2e", "%2e.", "%2e%2e"].iter().any(|spelling| segment.eq_ignore_ascii_case(spelling.as_bytes()))
}

impl Url {
    pub(crate) fn is_special(&self) -> bool {
        is_special(self.scheme.as_bytes())
    }

    pub(crate) fn is_file(&self) -> bool {
        self.scheme == "file"
    }

    pub(crate) fn has_credentials_or_port(&self) -> bool {
        !self.username.is_empty() || !self.password.is_empty() || self.port.is_some()
    }

    pub(crate) fn can_have_credentials_or_port(&self) -> bool {
        self.host.as_ref().is_some_and(|host| !host.is_empty()) && !self.is_file()
    }

    /// "Shorten a URL's path": removes the last segment, unless that is the drive of a file URL.
    pub(crate) fn shorten_path(&mut self) {
        if let Some(slash) = self.path.rfind('/')
            && !(self.is_file() && drive::root(self.path.as_bytes()) == Some(self.path.as_bytes()))
        {
            self.path.truncate(slash);
        }
    }

    /// Appends the buffer of the path state, percent-encoded. A file URL's drive `c|` becomes `c:`.
    pub(crate) fn append_segment(&mut self, segment: &str) {
        if self.is_file() && self.path.is_empty() && drive::is_letter(segment.as_bytes()) {
            self.path.extend(["/", &segment[..1], ":"]);
        } else {
            self.path.push('/');
            percent::encode_into(&mut self.path, segment, &percent::PATH);
        }
    }

    /// Lends the components as the URL serializer writes them. Recomposing them finishes its job.
    pub(crate) fn with_parts<T>(&self, borrower: impl FnOnce(&Parts<'_>) -> T) -> T {
        let userinfo = match (self.username.as_str(), self.password.as_str()) {
            ("", "") => None,
            (username, "") => Some(username.to_owned()),
            (username, password) => Some([username, ":", password].concat()),
        };
        let port = self.port.map(|port| port.to_string());
        borrower(&Parts {
            scheme: Some(self.scheme.as_bytes()),
            userinfo: userinfo.as_deref().map(str::as_bytes),
            host: self.host.as_deref().map(str::as_bytes),
            port: port.as_deref().map(str::as_bytes),
            path: self.path.as_bytes(),
            query: self.query.as_deref().map(str::as_bytes),
            fragment: self.fragment.as_deref().map(str::as_bytes),
        })
    }
}
