//! Deviations from reference resolution (RFC 3986, section 5.2).

use std::borrow::Cow;

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::dot_segments::{self, Options, is_dots, with_plain_dots};
use crate::oracle::causes::shared::path_segments::{directory, last_segment};
use crate::oracle::causes::shared::url_predicates::is_relative_path;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;
use crate::strict::resolve::{inherit, merged_path};
use crate::whatwg;

pub(crate) static ALL: &[&Cause] = &[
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
    stance: Stance::Intended(&[
        FLUENT_URI,
        ("python-yarl", "its changelog on the path normalization of absolute URLs"),
        ("python-rfc3986", "the comment on normalizing the base in the source of `resolve_with`"),
    ]),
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
    stance: Stance::Intended(&[
        FLUENT_URI,
        ("python-yarl", "its changelog on the path normalization of absolute URLs"),
        ("python-rfc3986", "the comment on normalizing the base in the source of `resolve_with`"),
        ("java-uri", "the Javadoc of `URI.resolve`, on merging a relative path"),
    ]),
};

static ESCAPED_DOTS_REMOVED: Cause = Cause {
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
    stance: Stance::Intended(&[(
        "go",
        "the documentation of `URL.ResolveReference`, on absolute references",
    )]),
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

pub(crate) fn refuses(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> bool {
    let is_rootless = base.host.is_none() && !base.path.starts_with(b"/");
    let is_same_document = Parts { fragment: None, ..*reference } == Parts::default();
    is_rootless && reference.scheme.is_none() && !is_same_document && switches.fire(&ROOTLESS_BASE_REFUSED)
}

/// The target's path before its dot segments are removed, and what the deviations here make of it afterwards.
pub(crate) struct MergedPath<'a> {
    written: Cow<'a, [u8]>,
    /// With `.` for `%2e`, if the parser takes it for a dot and that changes the path.
    unescaped: Option<Vec<u8>>,
    keeps_dots: bool,
    /// Whether `/.` goes before the result, which would otherwise pass for an authority.
    is_guarded: bool,
}

impl<'a> MergedPath<'a> {
    pub(crate) fn of(base: &Parts<'a>, reference: &Parts<'a>, switches: &mut Switches<'_>) -> Self {
        let (written, keeps_dots) = match merge(base, reference, switches) {
            Some(path) => (path, false),
            None => (base.path.into(), !(has_dot_segments(base.path) && switches.fire(&BASE_DOTS_REMOVED))),
        };
        let keeps_dots = keeps_dots
            || !written.starts_with(b"/") && has_dot_segments(&written) && switches.fire(&ROOTLESS_DOTS_KEPT)
            || cancels_a_dot_segment(base.path, &written) && switches.fire(&DOT_SEGMENTS_MISCOUNTED);
        let mut path = Self { written, unescaped: None, keeps_dots, is_guarded: false };
        if path.written.contains(&b'%') && switches.is_on(&ESCAPED_DOTS_REMOVED) {
            path.unescaped = Some(with_plain_dots(&path.written)).filter(|plain| *plain != *path.written);
        }
        if !keeps_dots {
            path.fire_escaped_dots(switches);
        }
        path.is_guarded = inherit(base, reference).host.is_none()
            && switches.is_on(&DOUBLE_SLASH_GUARDED)
            && path.leads_to_double_slash()
            && switches.fire(&DOUBLE_SLASH_GUARDED);
        path
    }

    /// The text in which dot segments are sought.
    pub(crate) fn text(&self) -> &[u8] {
        self.unescaped.as_deref().unwrap_or(&self.written)
    }

    /// The target's path, given the text without its dot segments. If a lenient deviation has acted on
    /// that, it has the last word, and the deviations here neither put the dots back nor add a guard.
    pub(crate) fn finish(self, removed: Vec<u8>, is_lenient: bool, switches: &mut Switches<'_>) -> Vec<u8> {
        if is_lenient {
            self.fire_escaped_dots(switches);
            return removed;
        }
        let path = if self.keeps_dots { self.written.into_owned() } else { removed };
        if self.is_guarded { [b"/.", &path[..]].concat() } else { path }
    }

    fn fire_escaped_dots(&self, switches: &mut Switches<'_>) {
        if self.unescaped.is_some() {
            switches.fire(&ESCAPED_DOTS_REMOVED);
        }
    }

    fn leads_to_double_slash(&self) -> bool {
        if self.keeps_dots {
            return self.written.starts_with(b"//");
        }
        dot_segments::remove(self.text(), Options::default()).starts_with(b"//")
    }
}

/// `None` if the reference has no path, and the base's stays.
fn merge<'a>(base: &Parts<'a>, reference: &Parts<'a>, switches: &mut Switches<'_>) -> Option<Cow<'a, [u8]>> {
    let path = merged_path(base, reference)?;
    Some(if !is_relative_path(reference) {
        path
    } else if whatwg::is_double_dot(last_segment(base.path)) && switches.fire(&BASE_DOTDOT_APPLIED) {
        Cow::Owned([base.path, b"/", reference.path].concat())
    } else if directory(base.path) == b"//" && switches.fire(&BASE_EMPTY_SEGMENT_LOST) {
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
    let last = last_segment(base);
    let dots = merged.split(|&byte| byte == b'/').filter(|&segment| is_dots(segment));
    last.contains(&b'%') && dots.eq([&with_plain_dots(last)[..]])
}
