//! The trait that every parser implements.

use super::catch_panic::catch_panic;
use crate::model::{Op, Reading, Request, Standard};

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
        requests.iter().map(|request| ask(self, request)).collect()
    }

    /// Whether it only allows or denies an input, so that no standard says what is right.
    #[doc(hidden)]
    fn is_validator(&self) -> bool {
        false
    }

    /// Why it can give no more answers, if that is so. This ends the run.
    fn failure(&self) -> Option<String> {
        None
    }
}

/// Asks a parser safely: an operation that it lacks is skipped, and its panic becomes a reading.
pub(crate) fn ask(parser: &(impl Parser + ?Sized), request: &Request<'_>) -> Reading {
    if parser.supports(request.op) { catch_panic(|| parser.read(request)) } else { Reading::skipped() }
}
