//! Deviations from reference resolution (RFC 3986, section 5.2).

use std::borrow::Cow;

use super::Switches;
use crate::causes::Clause::Rfc;
use crate::causes::Example::Resolve;
use crate::causes::standards::with_plain_dots;
use crate::causes::{Cause, Stance};
use crate::model::{Component, ComponentSet, Reading};
use crate::strict::parts::Parts;
use crate::strict::resolve::{inherit, merged_path, without_dot_segments};
use crate::whatwg;

pub(super) static ALL: &[&Cause] = &[
    &ROOTLESS_BASE_REFUSED,
    &BASE_DOTDOT_APPLIED,
    &BASE_EMPTY_SEGMENT_LOST,
    &BASE_DOTS_REMOVED,
    &ESCAPED_DOTS_REMOVED,
    &ROOTLESS_DOTS_KEPT,
    &DOT_SEGMENTS_MISCOUNTED,
    &DOUBLE_SLASH_GUARDED,
];

const FLUENT_URI: (&str, &str) = ("fluent-uri", "the documentation of `resolve_against`");

static ROOTLESS_BASE_REFUSED: Cause = Cause {
    name: "rootless-base-refused",
    text: "Against a base such as `mailto:a`, a reference is refused unless it has a scheme, is empty or is a \
           fragment. The standard resolves any reference.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("q", "x:p"), Resolve("//b.example/", "x:p")],
    stance: Stance::Intended(&[FLUENT_URI]),
};

static BASE_DOTDOT_APPLIED: Cause = Cause {
    name: "base-dotdot-applied",
    text: "A `..` at the end of the base takes effect before the merge. The merge should drop it, like any last \
           segment.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "http://a.example/p/..")],
    stance: Stance::Intended(&[FLUENT_URI]),
};

static BASE_EMPTY_SEGMENT_LOST: Cause = Cause {
    name: "base-empty-segment-lost",
    text: "When the base's directory is `//`, the merge loses one slash.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "http://a.example//p")],
    stance: Stance::Bug,
};

static BASE_DOTS_REMOVED: Cause = Cause {
    name: "base-dots-removed",
    text: "For a reference without a path, the dot segments of the base's path are removed. It should be taken as \
           it is.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("?q", "http://a.example/p/../r")],
    stance: Stance::Intended(&[FLUENT_URI]),
};

pub(super) static ESCAPED_DOTS_REMOVED: Cause = Cause {
    name: "escaped-dots-removed",
    text: "`%2e` counts as a dot when dot segments are removed. Resolution removes only the literal `.` and `..`.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("%2e%2e/r", "http://a.example/p/q")],
    stance: Stance::Intended(&[
        FLUENT_URI,
        ("iri-string", "the documentation of `FixedBaseResolver::resolve`"),
    ]),
};

pub(super) static ROOTLESS_DOTS_KEPT: Cause = Cause {
    name: "rootless-dots-kept",
    text: "Dot segments stay in a target path that does not start with `/`. They should be removed from any path.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("x:p/../q", "http://a.example/")],
    stance: Stance::Bug,
};

static DOT_SEGMENTS_MISCOUNTED: Cause = Cause {
    name: "dot-segments-miscounted",
    text: "When the base ends in `%2e` or `%2e%2e`, the one `.` or `..` segment before it is not removed.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("r", "http://a.example/p/../%2e%2e")],
    stance: Stance::Bug,
};

pub(super) static DOUBLE_SLASH_GUARDED: Cause = Cause {
    name: "double-slash-guarded",
    text: "A target with no authority whose path starts with `//` gets `/.` before it, so that it cannot be read as \
           a host. The standard leaves this case open.",
    clauses: &[Rfc(3986, "3.3"), Rfc(3986, "5.3")],
    examples: &[Resolve("/.//b.example", "x:/")],
    stance: Stance::Permitted,
};

pub(super) fn resolve(&base: &Parts<'_>, &reference: &Parts<'_>, switches: &mut Switches<'_>) -> Reading {
    let mut invalid = ComponentSet::default();
    let is_rootless = base.host.is_none() && !base.path.starts_with(b"/");
    let is_same_document = Parts { fragment: None, ..reference } == Parts::default();
    if is_rootless && reference.scheme.is_none() && !is_same_document && switches.fire(&ROOTLESS_BASE_REFUSED)
    {
        invalid.insert(Component::Acceptance);
    }
    let target = inherit(&base, &reference);
    let mut path = target_path(&base, &reference, switches);
    if target.host.is_none() && path.starts_with(b"//") && switches.fire(&DOUBLE_SLASH_GUARDED) {
        path = [b"/.", &path[..]].concat();
    }
    Reading::from_parts(&Parts { path: &path, ..target }, invalid)
}

fn target_path(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> Vec<u8> {
    let mut path = match merged(base, reference, switches) {
        Some(path) => path.into_owned(),
        None if has_dot_segments(base.path) && switches.fire(&BASE_DOTS_REMOVED) => base.path.to_vec(),
        None => return base.path.to_vec(),
    };
    if !path.starts_with(b"/") && has_dot_segments(&path) && switches.fire(&ROOTLESS_DOTS_KEPT) {
        return path;
    }
    if cancels_a_dot_segment(base.path, &path) && switches.fire(&DOT_SEGMENTS_MISCOUNTED) {
        return path;
    }
    if path.contains(&b'%') {
        let plain = with_plain_dots(&path);
        if plain != path && switches.fire(&ESCAPED_DOTS_REMOVED) {
            path = plain;
        }
    }
    without_dot_segments(&path)
}

pub(super) fn merged<'a>(
    base: &Parts<'a>,
    reference: &Parts<'a>,
    switches: &mut Switches<'_>,
) -> Option<Cow<'a, [u8]>> {
    let path = merged_path(base, reference)?;
    if matches!(path, Cow::Borrowed(_)) {
        return Some(path);
    }
    let (directory, last) = base.path.split_at(memchr::memrchr(b'/', base.path).map_or(0, |slash| slash + 1));
    Some(if whatwg::is_double_dot(last) && switches.fire(&BASE_DOTDOT_APPLIED) {
        Cow::Owned([base.path, b"/", reference.path].concat())
    } else if directory == b"//" && switches.fire(&BASE_EMPTY_SEGMENT_LOST) {
        Cow::Owned(path[1..].to_vec())
    } else {
        path
    })
}

fn has_dot_segments(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/')
        .any(|segment| whatwg::is_single_dot(segment) || whatwg::is_double_dot(segment))
}

/// Whether the base's last segment is the escaped form of the merged path's only dot segment.
fn cancels_a_dot_segment(base: &[u8], merged: &[u8]) -> bool {
    let last = base.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let dots = merged.split(|&byte| byte == b'/').filter(|&segment| segment == b"." || segment == b"..");
    last.contains(&b'%') && dots.eq([&with_plain_dots(last)[..]])
}
