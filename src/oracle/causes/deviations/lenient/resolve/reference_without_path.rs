//! Deviations on a reference such as `?q`, `#f` or the empty one, which should leave the base's path alone.

use super::paths_before_merge::CLIMB_LOSES_EMPTY_SEGMENT;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::path_segments::directory;
use crate::oracle::causes::shared::url_predicates::has_no_path;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static EMPTY_QUERY_IGNORED: Cause = Cause {
    name: "empty-query-ignored",
    text: "An empty query in the reference counts as none, so the base's query stays. It should replace the \
           base's.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("?", "http://a.example/p?q")],
    stance: Stance::Bug,
};

pub(super) static QUERY_DROPS_LAST_SEGMENT: Cause = Cause {
    name: "query-drops-last-segment",
    text: "A reference that is only a query leads to the base's directory, as in RFC 2396. The base's path should \
           stay whole.",
    clauses: &[Rfc(3986, "5.2.2"), Rfc(2396, "5.2")],
    examples: &[Resolve("?q", "http://a.example/p/r")],
    stance: Stance::Intended(&[
        ("java-uri", "the Javadoc of `URI.resolve`, on merging a relative path"),
        ("java-url", "the Javadoc of `URL(URL, String)`, which resolves by RFC 2396"),
    ]),
};

pub(super) static EMPTY_REFERENCE_DROPS_LAST_SEGMENT: Cause = Cause {
    name: "empty-reference-drops-last-segment",
    text: "A reference with no path and no query leads to the base's directory. It should lead to the base \
           itself.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("", "http://a.example/p/r?q")],
    stance: Stance::Intended(&[("java-uri", "the Javadoc of `URI.resolve`, on merging a relative path")]),
};

/// The base and the reference, without what the parser loses of them.
pub(super) fn apply<'a>(
    mut base: Parts<'a>,
    mut reference: Parts<'a>,
    switches: &mut Switches<'_>,
) -> (Parts<'a>, Parts<'a>) {
    if !has_no_path(&reference) {
        return (base, reference);
    }
    if reference.query == Some(b"") && base.query.is_some() && switches.fire(&EMPTY_QUERY_IGNORED) {
        reference.query = None;
    }
    let has_query = reference.query.is_some();
    let cause = if has_query { &QUERY_DROPS_LAST_SEGMENT } else { &EMPTY_REFERENCE_DROPS_LAST_SEGMENT };
    if (!base.path.ends_with(b"/") || base.query.is_some()) && switches.fire(cause) {
        let gets_root = base.host.is_some() && base.path.is_empty() && has_query;
        (base.path, base.query) = (if gets_root { b"/" } else { directory(base.path) }, None);
    }
    if !has_query && base.path == b"//" && switches.fire(&CLIMB_LOSES_EMPTY_SEGMENT) {
        base.path = b"/";
    }
    (base, reference)
}
