//! The model of a parser that deviates from the URL Standard.
//!
//! It runs the reference's state machine one state at a time, and puts a version of its own in the place
//! of some states and of the domain parser. With all switches off, each does what the reference's does.

use super::paths::{self, PathContext};
use super::two_pass_paths::Scan;
use super::{authority, domain_mapping, domain_validity, domains, file_bases, hosts, relative_urls};
use crate::model::{Reading, Request};
use crate::oracle::causes::cause::Cause;
use crate::oracle::causes::deviations::switches::Switches;
use crate::parsers::references::read_whatwg;
use crate::whatwg::parser::{Parser, State, remove_whitespace};
use crate::whatwg::{Failure, Url};

pub(crate) static ALL: &[&Cause] = &[
    &domains::ASCII_PUNYCODE_CHECKED,
    &domain_mapping::NEW_CHARACTERS_REFUSED,
    &domain_mapping::PRECOMPOSED_NOT_REORDERED,
    &domain_mapping::HANGUL_NOT_COMPOSED,
    &domain_mapping::NEW_MARKS_NOT_REORDERED,
    &domains::PUNYCODE_HYPHEN_SKIPPED,
    &domains::NESTED_PUNYCODE_ACCEPTED,
    &domains::LONG_LABEL_REFUSED,
    &domains::LONG_DOMAIN_REFUSED,
    &domain_validity::STALE_PROPERTIES,
    &domain_validity::JOINING_LETTERS_MISSING,
    &domain_validity::JOINER_CONTEXT_LOOSE,
    &domain_validity::BIDI_RULE_PER_LABEL,
    &domain_validity::JOINER_ENDS_CHECKS,
    &domain_mapping::NEW_PAIRS_NOT_COMPOSED,
    &domain_mapping::OLD_MAPPING_TABLE,
    &domains::ASCII_PUNYCODE_ACCEPTED,
    &domain_validity::LAST_DIRECTION_UNCHECKED,
    &domain_validity::FIRST_DIRECTION_UNCHECKED,
    &relative_urls::BACKSLASH_STARTS_REFERENCE,
    &relative_urls::THIRD_SLASH_REFUSED,
    &authority::EMPTY_HOST_AFTER_AT,
    &file_bases::DRIVE_GLUED_TO_REFERENCE,
    &paths::TAB_ENDS_DRIVE,
    &paths::DRIVE_BAR_KEPT,
    &paths::DRIVE_SEGMENT_KEPT,
    &paths::FILE_SLASHES_COLLAPSED,
    &file_bases::BASE_HOST_LOST_TO_DRIVE,
    &paths::OPAQUE_SPACE_KEPT,
    &paths::CARET_KEPT,
    &paths::DOTDOT_DROPS_ROOT,
    &paths::DRIVE_PREFIX_KEPT,
    &relative_urls::EMPTY_BASE_QUERY_LOST,
    &paths::LATER_DOTS_OVERLOOKED,
    &relative_urls::OPAQUE_BASE_MERGED,
    &file_bases::LONE_BASE_DRIVE_LOST,
    &authority::USERNAME_CUT_AT_LAST_AT,
    &hosts::ESCAPED_DOMAIN_KEEPS_CASE,
    &hosts::OVERFLOW_ENDS_NUMBER_CHECK,
    &hosts::DOMAIN_UTF8_UNCHECKED,
    &domains::ASCII_PUNYCODE_UNWRAPPED,
    &domains::PUNYCODE_NFC_UNCHECKED,
    &domains::LONG_DOMAIN_LOSES_START,
    &domain_validity::LEADING_MARK_ACCEPTED,
    &domain_validity::JOINERS_UNCHECKED,
    &domain_validity::BIDI_RULE_UNCHECKED,
];

pub(crate) fn predict(request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let mut miscount = 0;
    read_whatwg(request, |input, base| parse_counting(input, base, &mut miscount, switches))
}

pub(super) fn parse(input: &str, base: Option<&Url>, switches: &mut Switches<'_>) -> Result<Url, Failure> {
    parse_counting(input, base, &mut 0, switches)
}

/// `miscount` comes in as that of the base's segments, and goes out as that of the result's.
fn parse_counting(
    input: &str,
    base: Option<&Url>,
    miscount: &mut isize,
    switches: &mut Switches<'_>,
) -> Result<Url, Failure> {
    let mut context = PathContext::of(input);
    context.scan = Scan::new(switches);
    let mut parser = Parser { url: Url::default(), base, input: &remove_whitespace(input) };
    let mut state = State::Scheme;
    while state != State::End {
        let may_inherit_query = matches!(state, State::NoScheme | State::Relative(_) | State::File);
        state = match state {
            State::NoScheme => relative_urls::no_scheme_state(&mut parser, switches)?,
            State::Relative(base) => {
                let next = relative_urls::relative_state(&mut parser, base, switches)?;
                if next == State::Path {
                    context.scan.inherit(base, *miscount);
                }
                next
            }
            State::Authority => authority::authority_state(&mut parser, switches)?,
            State::File => file_bases::file_state(&mut parser, &mut context, *miscount, switches),
            State::FileSlash => file_bases::file_slash_state(&mut parser, &mut context, switches),
            State::PathStart => paths::path_start_state(&mut parser, &mut context),
            State::Path => paths::path_state(&mut parser, &mut context, switches),
            State::OpaquePath => paths::opaque_path_state(&mut parser, switches),
            State::Host | State::FileHost => hosts::host_state(&mut parser, state, switches)?,
            _ => parser.run(state, |domain| domains::parse_domain(domain, switches))?,
        };
        if may_inherit_query {
            relative_urls::lose_empty_query(&mut parser, switches);
        }
    }
    *miscount = context.scan.miscount;
    Ok(parser.url)
}
