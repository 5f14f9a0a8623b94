//! Chooses the model for a standard and an operation.

use super::lenient::{parse::pipeline as parsing, resolve::pipeline::resolve};
use super::rfc::splitting::Grammar;
use super::{Switches, percent_decoding, query, relative, whatwg};
use crate::model::{Op, Reading, Request};
use crate::parsers::{Standard, references};

/// What a parser of this standard would read, if it had just the deviations that are switched on.
pub(crate) fn predict(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let rfc_grammar = match standard {
        Standard::Rfc3986 => Some(Grammar::UriReference),
        Standard::RequestTarget => Some(Grammar::RequestTarget),
        Standard::Whatwg => None,
    };
    match (request.op, rfc_grammar) {
        (Op::Query, _) => query::key_value_pairs::predict(standard, request, switches),
        (Op::Percent, _) => percent_decoding::predict(standard, request, switches),
        (Op::Parse | Op::Roundtrip | Op::Resolve | Op::Normalize | Op::Target, None) => {
            whatwg::predict(request, switches)
        }
        (Op::Set, None) => whatwg::setters::predict(request, switches),
        (Op::Inspect, None) => whatwg::accessors::predict(request, switches),
        (Op::Relative, _) => relative::predict(standard, request, switches),
        (Op::Parse | Op::Roundtrip | Op::Inspect, Some(grammar)) => {
            parsing::parse(grammar, request.input, switches)
        }
        (Op::Resolve, Some(grammar)) => resolve(grammar, request, switches),
        (Op::Normalize, Some(grammar)) => parsing::normalize(grammar, request.input, switches),
        (Op::Target, Some(Grammar::RequestTarget)) => parsing::decode_target(request, switches),
        (Op::Target, Some(Grammar::UriReference)) | (Op::Set, Some(_)) => {
            references::of(standard).read(request)
        }
    }
}
