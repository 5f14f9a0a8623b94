//! Deviations that add or drop the slash at the end of a path whose dot segments have been removed.

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::path_segments::{last_segment, leading_dots};
use crate::oracle::causes::shared::url_predicates::is_relative_path;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static KEPT_DOTDOT_GETS_SLASH: Cause = Cause {
    name: "kept-dotdot-gets-slash",
    text: "A `..` that was kept at the end of the path gets a slash after it.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("./..", "p")],
    stance: Stance::Bug,
};

pub(super) static QUERY_DROPS_FINAL_SLASH: Cause = Cause {
    name: "query-drops-final-slash",
    text: "If a query follows the reference's leading dot segments, the directory loses its final slash.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("./?q", "http://a.example/p/r")],
    stance: Stance::Bug,
};

/// Says whether a deviation changed the path. `merged` is the path while it had its dot segments.
pub(super) fn apply(
    path: &mut Vec<u8>,
    merged: &[u8],
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> bool {
    let is_added =
        last_segment(path) == b".." && merged.contains(&b'/') && switches.fire(&KEPT_DOTDOT_GETS_SLASH);
    if is_added {
        path.push(b'/');
    }
    let ends_at_query =
        is_relative_path(reference) && reference.query.is_some() && leading_dots(reference.path).1.is_empty();
    let is_dropped =
        ends_at_query && matches!(path[..], [_, .., b'/']) && switches.fire(&QUERY_DROPS_FINAL_SLASH);
    if is_dropped {
        path.pop();
    }
    is_added || is_dropped
}
