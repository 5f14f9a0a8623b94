//! The steps of parsing, in their order, and the operations on one text that start with them.

use super::input_role::Role;
use super::scheme_and_slashes::{self, Rest};
use super::{authority, fields_dropped_or_moved, input_cleanup, valid_input_refused};
use crate::model::{Component, ComponentSet, Reading, Request};
use crate::operations::plain_decoding;
use crate::oracle::causes::deviations::rfc::splitting::{Grammar, Split};
use crate::oracle::causes::deviations::{Switches, rfc};
use crate::parsers::{Standard, references};
use crate::strict::{parts::Parts, split};

pub(crate) fn parse(grammar: Grammar, input: &[u8], switches: &mut Switches<'_>) -> Reading {
    let mut reading = read(grammar, input, Role::Input, switches);
    fields_dropped_or_moved::apply(&mut reading, switches);
    reading
}

pub(crate) fn normalize(grammar: Grammar, input: &[u8], switches: &mut Switches<'_>) -> Reading {
    let parsed = read(grammar, input, Role::Input, switches);
    rfc::panics::on_uri(&parsed, switches).unwrap_or_else(|| rfc::normalization::normalize(&parsed, switches))
}

pub(crate) fn decode_target(request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    match rfc::splitting::origin_form(request.input, switches) {
        Some(target) => {
            plain_decoding::of_parsed(&read(Grammar::RequestTarget, &target, Role::Input, switches))
        }
        None => references::of(Standard::RequestTarget).read(request),
    }
}

/// Cleans a text up, splits it and checks it.
pub(crate) fn read(grammar: Grammar, input: &[u8], role: Role, switches: &mut Switches<'_>) -> Reading {
    if grammar == Grammar::RequestTarget {
        return check(grammar, input, split::request_target(input), role, switches);
    }
    let text = input_cleanup::apply(input, switches);
    let (scheme, rest) = scheme_and_slashes::split(&text, role, switches);
    let mut moved_path = Vec::new();
    let cleaned;
    let parts = match rest {
        Rest::Path(rest) => split::from_path(rest),
        Rest::Authority(rest) => {
            cleaned = input_cleanup::in_authority(rest, switches);
            authority::split(&cleaned, &mut moved_path, switches)
        }
    };
    let parts = scheme_and_slashes::with_stray_port(&text, Parts { scheme, ..parts }, switches);
    check(grammar, &text, parts, role, switches)
}

fn check(
    grammar: Grammar,
    text: &[u8],
    parts: Parts<'_>,
    role: Role,
    switches: &mut Switches<'_>,
) -> Reading {
    let Split { parts, mut invalid, has_authority_after_slashes } =
        rfc::splitting::resplit(grammar, text, parts, switches);
    rfc::invalid_input_accepted::forgive(&parts, &mut invalid, switches);
    if grammar == Grammar::RequestTarget {
        invalid = invalid.or(rfc::invalid_input_accepted::unforgiven_in_target(&parts, switches));
    }
    let mut reading = Reading::from_parts(&parts, invalid);
    rfc::normalized_while_parsing::apply(&mut reading, has_authority_after_slashes, switches);
    if reading.is_accepted()
        && (rfc::valid_input_refused::refuses(&parts, text.len(), switches)
            || valid_input_refused::refuses(&parts, role, switches))
    {
        reading.set_invalid(ComponentSet::of(Component::Acceptance));
    }
    reading
}
