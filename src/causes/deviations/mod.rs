//! The ways in which parsers leave their own standard.
//!
//! A model is a standard's reference with switches in it, one for each cause. With all switches off
//! it gives the reference's reading.

mod crashes;
mod lenient;
mod nesting;
mod percent_model;
mod query_model;
pub(super) mod rfc_fields;
mod rfc_leniency;
mod rfc_model;
mod rfc_normalization;
mod rfc_refusals;
mod rfc_resolution;
mod switches;
mod whatwg_domains;
mod whatwg_model;

pub(super) use lenient::without_dot_segments_or_root;
pub(crate) use rfc_leniency::ACCEPTS_INVALID;
pub(crate) use switches::{Mask, Switches};

use super::{Cause, Example};
use crate::model::{Op, Reading, Request};
use crate::parsers::Standard;

/// Each family lists its causes in the order in which they act.
static OF_WHATWG: &[&[&Cause]] = &[whatwg_domains::ALL, whatwg_model::ALL];
static OF_RFCS: &[&[&Cause]] = &[
    rfc_model::ALL,
    rfc_leniency::ALL,
    rfc_refusals::ALL,
    rfc_fields::ALL,
    rfc_normalization::ALL,
    rfc_resolution::ALL,
    crashes::ALL,
];
static OF_ANY: &[&[&Cause]] = &[query_model::ALL, percent_model::ALL, nesting::ALL];

pub(super) fn all() -> impl Iterator<Item = &'static Cause> {
    [OF_WHATWG, OF_RFCS, lenient::ALL, OF_ANY]
        .into_iter()
        .flatten()
        .copied()
        .flatten()
        .copied()
        .chain([&ACCEPTS_INVALID])
}

pub(super) fn of_lenient_parsing() -> impl Iterator<Item = &'static Cause> {
    lenient::ALL
        .iter()
        .copied()
        .flatten()
        .copied()
        .filter(|cause| matches!(cause.examples[0], Example::Parse(_) | Example::Repeated(..)))
}

/// The switches of this standard's model.
pub(crate) fn of(standard: Standard) -> impl Iterator<Item = &'static Cause> {
    let own = if standard == Standard::Whatwg { OF_WHATWG } else { OF_RFCS };
    let lenient = if standard == Standard::Rfc3986 { lenient::ALL } else { &[] };
    own.iter().chain(lenient).chain(OF_ANY).copied().flatten().copied()
}

/// What a parser of this standard would read, if it had just the deviations that are switched on.
pub(crate) fn predict(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    match (standard, request.op) {
        (_, Op::Query) => query_model::predict(standard, request, switches),
        (_, Op::Percent) => percent_model::predict(standard, request, switches),
        (Standard::Whatwg, _) => whatwg_model::predict(request, switches),
        (Standard::Rfc3986 | Standard::RequestTarget, _) => rfc_model::predict(standard, request, switches),
    }
}
