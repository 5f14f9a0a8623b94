//! The trait that every parser implements.

use super::guard;
use crate::model::{Op, Reading, Request, named_enum};

named_enum! {
    /// The standard that a parser claims, and is held to.
    #[non_exhaustive]
    pub enum Standard("standard") {
        /// The `URI-reference` of RFC 3986.
        Rfc3986 = "rfc3986",
        /// The URL Standard of the WHATWG.
        Whatwg = "whatwg",
        /// The `request-target` of RFC 9112, section 3.2.
        RequestTarget = "request-target",
    }
}

/// A parser under test.
pub trait Parser: Send {
    /// Its name in reports and in the ids of findings: lowercase letters, digits and `-`.
    fn name(&self) -> &str;

    /// The version that is really running.
    fn version(&self) -> &str;

    /// The standard that it is held to.
    fn standard(&self) -> Standard;

    /// Whether it has this operation. It is asked for no other.
    fn supports(&self, op: Op) -> bool {
        op == Op::Parse
    }

    /// Its answer. A panic is caught and becomes a finding.
    fn read(&self, request: &Request<'_>) -> Reading;

    /// Its answers to a batch, in order. A parser in another process takes them in one exchange.
    #[doc(hidden)]
    fn read_all(&self, requests: &[Request<'_>]) -> Vec<Reading> {
        requests.iter().map(|request| guard::read(self, request)).collect()
    }

    /// Why it can give no more answers, if that is so. This ends the run.
    fn failure(&self) -> Option<String> {
        None
    }
}
