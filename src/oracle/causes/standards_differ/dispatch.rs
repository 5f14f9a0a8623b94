//! Chooses the steps for a standard and an operation.

use super::rewriting::Rewriting;
use super::whatwg::{field_normalization, host, normal_form, path, pipeline, splitting};
use super::{request_target, strict_decoder};
use crate::model::Standard;
use crate::model::{Op, Reading, Request};
use crate::oracle::causes::Cause;

pub(crate) fn all() -> impl Iterator<Item = &'static Cause> {
    let of_whatwg = [splitting::ALL, path::ALL, host::ALL, field_normalization::ALL];
    of_whatwg
        .into_iter()
        .chain([request_target::ALL, normal_form::ALL, strict_decoder::ALL])
        .flatten()
        .copied()
}

/// Rewrites the reading of `strict` into what `standard` should give.
pub(crate) fn convert(standard: Standard, request: &Request<'_>, strict: &Reading) -> Rewriting {
    let mut rewriting = Rewriting::new(strict.clone());
    let verdict = match standard {
        Standard::Rfc3986 => Ok(()),
        Standard::Whatwg => match request.op {
            Op::Set | Op::Relative | Op::Inspect => unreachable!("the standards are not compared there"),
            Op::Parse | Op::Resolve | Op::Roundtrip => pipeline::apply(&mut rewriting, request),
            Op::Normalize => normal_form::apply(&mut rewriting, request),
            Op::Target | Op::Query | Op::Percent => strict_decoder::to_whatwg(&mut rewriting, request),
        },
        Standard::RequestTarget => match request.op {
            Op::Target => strict_decoder::to_request_target(&mut rewriting, request.input),
            _ => request_target::apply(&mut rewriting, request.input),
        },
    };
    rewriting.finish(verdict)
}
