//! The list of all deviations, and which of them a standard's model has.

use super::lenient::{parse, resolve};
use super::{percent_decoding, query, relative, rfc, whatwg};
use crate::model::Standard;
use crate::oracle::causes::{Cause, Example};

/// The order can decide which of two causes is blamed for a reading, and so is part of the findings' ids.
type Lists = &'static [&'static [&'static Cause]];

static OF_WHATWG: Lists = &[
    whatwg::ALL,
    whatwg::setters::ALL,
    whatwg::path_setters::ALL,
    whatwg::accessors::ALL,
    whatwg::two_pass_paths::ALL,
];
static OF_RFCS: Lists = &[
    rfc::splitting::ALL,
    rfc::invalid_input_accepted::ALL,
    rfc::valid_input_refused::ALL,
    rfc::normalized_while_parsing::ALL,
    rfc::normalization::ALL,
    rfc::resolution::ALL,
    rfc::panics::ALL,
];
static LENIENT: Lists = &[
    parse::input_cleanup::ALL,
    parse::scheme_and_slashes::ALL,
    parse::authority::ALL,
    parse::valid_input_refused::ALL,
    resolve::cause_order::ALL,
    parse::fields_dropped_or_moved::ALL,
];
static OF_ANY: Lists =
    &[query::key_value_pairs::ALL, percent_decoding::ALL, query::nested_keys::ALL, relative::ALL];

fn flatten<const N: usize>(families: [Lists; N]) -> impl Iterator<Item = &'static Cause> {
    families.into_iter().flatten().copied().flatten().copied()
}

pub(crate) fn all() -> impl Iterator<Item = &'static Cause> {
    let not_switches = rfc::broken_rules::ALL
        .iter()
        .copied()
        .chain([&rfc::broken_rules::RELATIVE_BASE_ACCEPTED, &relative::UNREACHABLE_PATH_ATTEMPTED]);
    flatten([OF_WHATWG, OF_RFCS, LENIENT, OF_ANY]).chain(not_switches)
}

pub(crate) fn of_lenient_parsing() -> impl Iterator<Item = &'static Cause> {
    flatten([LENIENT]).filter(|cause| matches!(cause.examples[0], Example::Parse(_) | Example::Repeated(..)))
}

/// The switches of this standard's model.
pub(crate) fn of(standard: Standard) -> impl Iterator<Item = &'static Cause> {
    flatten(match standard {
        Standard::Whatwg => [OF_WHATWG, &[], OF_ANY],
        Standard::Rfc3986 => [OF_RFCS, LENIENT, OF_ANY],
        Standard::RequestTarget => [OF_RFCS, &[], OF_ANY],
    })
}
