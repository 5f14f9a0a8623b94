//! A deviation of parsers that resolve by cutting the base's text and appending the reference's.

use super::Switches;
use super::resolution::{directory, is_blank};
use crate::causes::Clause::Rfc;
use crate::causes::Example::Resolve;
use crate::causes::{Cause, Stance};
use crate::model::{ComponentSet, Reading};
use crate::strict::resolve::without_dot_segments;
use crate::strict::{parts::Parts, split};

pub(super) static ALL: &[&Cause] = &[&BASE_FRAGMENT_SPLICED];

static BASE_FRAGMENT_SPLICED: Cause = Cause {
    name: "base-fragment-spliced",
    text: "The reference is joined to the base's text with its fragment still on, and ends up inside that \
           fragment.",
    clauses: &[Rfc(3986, "5.2.1")],
    examples: &[Resolve("?q", "http://a.example/p#f")],
    stance: Stance::Bug,
};

pub(super) fn into_fragment(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Option<Reading> {
    let is_appended = reference.scheme.or(reference.host).is_none() && !reference.path.starts_with(b"/");
    let only_query = reference.path.is_empty() && reference.query.is_some();
    let is_file = base.scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case(b"file"));
    // The text is cut at its first `?`, wherever that stands. A file URI is written without its query.
    let fragment = base.fragment.filter(|_| is_appended && (is_blank(base.query) || is_file))?;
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
    Some(Reading::from_parts(
        &Parts { path: &without_dot_segments(path), query, fragment, ..*base },
        ComponentSet::default(),
    ))
}
