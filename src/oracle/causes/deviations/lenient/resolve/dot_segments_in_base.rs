//! Deviations in what becomes of the `.` and `..` in the base's own path.

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::dot_segments::{Options, Stack, is_dots};
use crate::oracle::causes::shared::path_segments::last_segment;
use crate::oracle::causes::shared::url_predicates::{has_no_path, is_relative_path};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static BASE_DOT_IS_A_NAME: Cause = Cause {
    name: "base-dot-is-a-name",
    text: "A `.` in the base stays and counts as a directory, and a `..` there can remove the root.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("../r", "http://a.example/p/./q")],
    stance: Stance::Bug,
};

pub(super) static FRAGMENT_REMOVES_BASE_DOTS: Cause = Cause {
    name: "fragment-removes-base-dots",
    text: "A reference that is only a fragment, or the base's scheme, removes the dot segments of the base's path, which should stay as it is.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("#f", "http://a.example/p/../q")],
    stance: Stance::Bug,
};

/// The target's path, if the parser walks the base with other options than the reference.
pub(super) fn taken_for_names(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Option<Vec<u8>> {
    let uses_base = is_relative_path(reference) || has_no_path(reference);
    if !uses_base
        || !base.path.split(|&byte| byte == b'/').any(is_dots)
        || !switches.fire(&BASE_DOT_IS_A_NAME)
    {
        return None;
    }
    let mut stack = Stack::default();
    stack.walk(base.path, Options { dot_is_a_name: true, ..Options::default() });
    if base.path.ends_with(b"..") {
        stack.segments.push(b"");
    }
    if !reference.path.is_empty() {
        stack.segments.pop();
        let keeps_first_segment = !stack.segments.is_empty();
        stack.walk(reference.path, Options { keeps_first_segment, ..Options::default() });
    }
    if is_dots(last_segment(reference.path)) {
        stack.segments.push(b"");
    }
    Some(stack.segments.join(&b'/'))
}

/// Whether they are removed for a reference such as `#f`, which should leave the base's path alone.
pub(super) fn are_removed(reference: &Parts<'_>, was_empty: bool, switches: &mut Switches<'_>) -> bool {
    has_no_path(reference)
        && reference.query.is_none()
        && !was_empty
        && switches.fire(&FRAGMENT_REMOVES_BASE_DOTS)
}
