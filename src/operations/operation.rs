//! What the file of an operation has to say.

use super::generator::Production;
use crate::model::{Reading, Request};
use crate::strict;

/// All that the references and the search need to know about one operation.
pub(crate) struct Operation {
    /// What the strict decoder reads. It is the reference for RFC 3986.
    pub strict: fn(&Request<'_>) -> Result<Reading, strict::Error>,
    /// Where the decoder refuses, what a lenient parser would read: the plain split, or a plain decoding.
    pub plain: fn(&Request<'_>) -> Reading,
    /// What the URL Standard reads.
    pub whatwg: fn(&Request<'_>, ParseUrl<'_>) -> Reading,
    /// What RFC 9112 reads, if it has this operation.
    pub request_target: Option<fn(&Request<'_>) -> Reading>,
    /// Ordinary inputs that the search starts from, one a line. A base comes first, and then a space.
    pub seeds: &'static str,
    /// The bases and the inputs into which the sweep puts each odd byte. `a` and `b` stand for two hosts.
    pub sweep: &'static [(&'static str, &'static str)],
    /// Writes a random input.
    pub generate: Production,
    /// Writes a random base, if it has one.
    pub generate_base: Option<Production>,
    /// Its share of a search's time, which grows with the room that it has for differences.
    pub weight: u32,
    /// An input with this word in it that every parser accepts, for `worker check`.
    pub sample: fn(&str) -> String,
}

/// The URL Standard's parser, on an input and a base. It is handed in, so that the model of a deviating
/// parser can do an operation with a parser of its own.
pub(crate) type ParseUrl<'a> = &'a mut dyn FnMut(&str, Option<&str>) -> Reading;
