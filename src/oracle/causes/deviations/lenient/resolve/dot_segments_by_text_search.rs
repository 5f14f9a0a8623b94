//! A deviation of parsers that remove dot segments by searching the path's text.
//!
//! No option of the stack can express it: the search also matches the start of a name such as `..q`.

use memchr::{memmem, memrchr};

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::is_relative_path;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static DOTS_SOUGHT_AS_TEXT: Cause = Cause {
    name: "dots-sought-as-text",
    text: "Dot segments are sought as text, one kind after another. So a name that starts with `..` is taken for \
           a final `..`, and some stay near the start of the path.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("..q/r/..", "http://a.example/p/")],
    stance: Stance::Bug,
};

/// The merged path without its dot segments, if that is not the `usual` result.
pub(super) fn apply(
    merged: &[u8],
    usual: &[u8],
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Option<Vec<u8>> {
    // Each removal searches from the start again, so a long path would take quadratic time.
    if !is_relative_path(reference) || !switches.is_on(&DOTS_SOUGHT_AS_TEXT) || merged.len() > 8192 {
        return None;
    }
    let mut path = merged.to_vec();
    while let Some(at) = memmem::find(&path, b"/./") {
        path.drain(at..at + 2);
    }
    let with_parent = |path: &[u8], at| {
        memrchr(b'/', &path[..at])
            .filter(|&parent| parent > 0 || !path.starts_with(b"/../"))
            .map(|parent| parent..at + 3)
    };
    let next = |path: &[u8]| {
        (0..path.len()).filter(|&at| path[at..].starts_with(b"/../")).find_map(|at| with_parent(path, at))
    };
    while let Some(range) = next(&path) {
        path.drain(range);
    }
    if path.ends_with(b"/..")
        && let Some(parent) = memmem::find(&path, b"/..").and_then(|first| memrchr(b'/', &path[..first]))
    {
        path.truncate(parent + 1);
    }
    let path = path.strip_prefix(b"./").filter(|rest| !rest.is_empty()).unwrap_or(&path);
    let path = &path[..path.len() - usize::from(path.ends_with(b"/."))];
    (path != usual && switches.fire(&DOTS_SOUGHT_AS_TEXT)).then(|| path.to_vec())
}
