//! Why a page was not fetched.

use std::fmt;

use crate::guards::Denial;

/// Why a page was not fetched.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The guard denies the URL or a redirect. Nothing was sent there.
    Denied(Denial),
    /// The time is up.
    TimedOut,
    /// The body is over the limit once it is decompressed.
    TooLarge,
    /// The last status is not 200.
    Status(u16),
    /// The content type is not an expected one. It is empty if there is none.
    ContentType(String),
    /// The visible text lacks the expected name.
    NameMissing,
    /// The visible text has no letter of the expected script.
    ScriptMissing,
    /// The connection, TLS or HTTP failed.
    Transport(Box<dyn std::error::Error + Send + Sync>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Denied(denial) => write!(f, "the URL is denied: {denial}"),
            Self::TimedOut => f.write_str("the time is up"),
            Self::TooLarge => f.write_str("the body is too large"),
            Self::Status(status) => write!(f, "the status is {status}"),
            Self::ContentType(found) => write!(f, "the content type {found:?} is not expected"),
            Self::NameMissing => f.write_str("the page does not show the expected name"),
            Self::ScriptMissing => f.write_str("the page shows no letter of the expected script"),
            Self::Transport(error) => write!(f, "the request failed: {error}"),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    pub(super) fn of_client(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::BodyExceedsLimit(_) => Self::TooLarge,
            other => Self::Transport(other.into()),
        }
    }
}
