//! Deviations in how a reference is resolved against a base.

use crate::oracle::causes::cause::{Cause, Clause::Url, Example::Resolve, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg;
use crate::whatwg::parser::{Next, Parser, State};

pub(super) static OPAQUE_BASE_MERGED: Cause = Cause {
    name: "opaque-base-merged",
    text: "Against a base with an opaque path, a reference is resolved if it has a `#` anywhere. It must start \
           with one.",
    clauses: &[Url("no scheme state", "no-scheme-state")],
    examples: &[Resolve("//b.example/p#", "about:blank")],
    stance: Stance::Bug,
};

pub(super) fn no_scheme_state<'a>(parser: &mut Parser<'a>, switches: &mut Switches<'_>) -> Next<'a> {
    let has_later_hash = !parser.input.starts_with('#') && parser.input.contains('#');
    match parser.base {
        Some(base) if base.has_opaque_path && has_later_hash && switches.fire(&OPAQUE_BASE_MERGED) => {
            Ok(State::Relative(base))
        }
        _ => parser.no_scheme_state(),
    }
}

pub(super) static THIRD_SLASH_REFUSED: Cause = Cause {
    name: "third-slash-refused",
    text: "A reference that starts with three slashes is refused against a special base. The extra slashes should \
           be skipped, and a host read after them.",
    clauses: &[Url("special authority ignore slashes state", "special-authority-ignore-slashes-state")],
    examples: &[Resolve("///b.example/p", "http://a.example/")],
    stance: Stance::Bug,
};

pub(super) static BACKSLASH_STARTS_REFERENCE: Cause = Cause {
    name: "backslash-starts-reference",
    text: "A `\\` at the start of a reference counts as `/` although the base's scheme is not special, so `/\\b` \
           names another host. It should be an ordinary character of the path.",
    clauses: &[Url("relative slash state", "relative-slash-state")],
    examples: &[Resolve("/\\b.example", "x://a.example/p"), Resolve("\\q", "x://a.example/p/")],
    stance: Stance::Bug,
};

pub(super) fn relative_state<'a>(
    parser: &mut Parser<'a>,
    base: &'a whatwg::Url,
    switches: &mut Switches<'_>,
) -> Next<'a> {
    let slashes = parser.input.len() - parser.input.trim_start_matches(['/', '\\']).len();
    if base.is_special()
        && parser.input.starts_with("//")
        && slashes > 2
        && switches.fire(&THIRD_SLASH_REFUSED)
    {
        return Err("host-missing");
    }
    let has_backslash = parser.input.starts_with('\\') || parser.input.starts_with("/\\");
    if !base.is_special() && has_backslash && switches.fire(&BACKSLASH_STARTS_REFERENCE) {
        parser.url.scheme.clone_from(&base.scheme);
        parser.take(slashes);
        return Ok(if slashes > 1 { State::Authority } else { State::RelativeSlash(base) });
    }
    Ok(parser.relative_state(base))
}

pub(super) static EMPTY_BASE_QUERY_LOST: Cause = Cause {
    name: "empty-base-query-lost",
    text: "An empty query of the base is not inherited. It should be, like any other.",
    clauses: &[Url("relative state", "relative-state")],
    examples: &[Resolve("", "http://a.example/?")],
    stance: Stance::Bug,
};

pub(super) fn lose_empty_query(parser: &mut Parser<'_>, switches: &mut Switches<'_>) {
    if parser.url.query.as_deref() == Some("") && switches.fire(&EMPTY_BASE_QUERY_LOST) {
        parser.url.query = None;
    }
}
