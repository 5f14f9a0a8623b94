//! A deviation of parsers that resolve by cutting the base's text and appending the reference's.

use crate::model::{ComponentSet, Reading};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::dot_segments::{self, Options};
use crate::oracle::causes::shared::path_segments::directory;
use crate::oracle::causes::shared::url_predicates::{has_no_path, has_scheme, is_blank, is_relative_path};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::{parts::Parts, split};

pub(super) static BASE_FRAGMENT_SPLICED: Cause = Cause {
    name: "base-fragment-spliced",
    text: "The reference is joined to the base's text with its fragment still on, and ends up inside that \
           fragment.",
    clauses: &[Rfc(3986, "5.2.1")],
    examples: &[Resolve("?q", "http://a.example/p#f")],
    stance: Stance::Bug,
};

pub(super) fn target(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Option<Reading> {
    let fragment = base.fragment?;
    let is_appended = is_relative_path(reference) || has_no_path(reference);
    // The text is cut at its first `?`, wherever that stands. A file URI is written without its query.
    if !is_appended || !(is_blank(base.query) || has_scheme(base, "file")) {
        return None;
    }
    let only_query = reference.path.is_empty() && reference.query.is_some();
    let fragment = split::cut(fragment, memchr::memchr(b'?', fragment)).0;
    if !(only_query || fragment.contains(&b'/')) || !switches.fire(&BASE_FRAGMENT_SPLICED) {
        return None;
    }
    let (mut text, own) = ([base.path, b"#", fragment].concat(), reference.recompose());
    let mut rest = own.strip_prefix(b"./").unwrap_or(&own);
    text.truncate(if only_query { text.len() } else { directory(&text).len() });
    while let Some(shorter) = rest.strip_prefix(b"../") {
        text.truncate(directory(&text[..text.len().saturating_sub(1)]).len());
        rest = shorter;
    }
    text.extend_from_slice(rest.strip_prefix(b"/").unwrap_or(rest));
    let Parts { path, query, fragment, .. } = split::from_path(&text);
    let path = &dot_segments::remove(path, Options::default());
    Some(Reading::from_parts(&Parts { path, query, fragment, ..*base }, ComponentSet::default()))
}
