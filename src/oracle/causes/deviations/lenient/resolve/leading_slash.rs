//! Deviations in how the target's path starts: a slash is missing, or a `/` or a `./` is added.

use crate::model::{Component, Reading};
use crate::operations::plain_split;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::{is_relative_path, is_rootless};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static MERGE_ADDS_NO_SLASH: Cause = Cause {
    name: "merge-adds-no-slash",
    text: "Against a base with an authority and no path, no `/` is put before the reference. Written out, the \
           path can run into the host.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "http://a.example")],
    stance: Stance::Bug,
};

pub(super) static RELATIVE_BASE_ADDS_NO_SLASH: Cause = Cause {
    name: "relative-base-adds-no-slash",
    text: "Against a base that has no scheme and no path, no `/` is put between its host and the reference.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "//a.example")],
    stance: Stance::Bug,
};

pub(super) static EMPTY_HOST_ADDS_NO_SLASH: Cause = Cause {
    name: "empty-host-adds-no-slash",
    text: "Against a base with an empty host and no path, the reference is merged as if there were no authority.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve(".", "http://"), Resolve(".", "//")],
    stance: Stance::Bug,
};

pub(super) static TARGET_PATH_ROOTED: Cause = Cause {
    name: "target-path-rooted",
    text: "A target path that does not start with `/` is given one.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("q", "file:p/r")],
    stance: Stance::Intended(&[("go", "the comment on the leading slash in `resolvePath`, and its tests")]),
};

pub(super) static COLON_GUARDED: Cause = Cause {
    name: "colon-guarded",
    text: "A target without a scheme gets `./` before a first segment with a colon, so that it cannot be read as \
           a scheme.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Resolve("./p:q", "r")],
    stance: Stance::Permitted,
};

/// Acts before dot segments are removed. Says whether a deviation changed the path.
pub(super) fn in_merged_path(
    path: &mut Vec<u8>,
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> bool {
    let merge_added_slash = is_relative_path(reference) && base.host.is_some() && base.path.is_empty();
    let lacks_slash = merge_added_slash
        && (switches.fire(&MERGE_ADDS_NO_SLASH)
            || base.scheme.is_none() && switches.fire(&RELATIVE_BASE_ADDS_NO_SLASH)
            || base.host == Some(b"") && switches.fire(&EMPTY_HOST_ADDS_NO_SLASH));
    if lacks_slash {
        path.remove(0);
    }
    let gets_root = is_rootless(path) && switches.fire(&TARGET_PATH_ROOTED);
    if gets_root {
        path.insert(0, b'/');
    }
    lacks_slash || gets_root
}

/// Acts last, because a `..` can take the root away again or bring a colon into the first segment.
pub(super) fn in_target(target: &mut Reading, switches: &mut Switches<'_>) {
    let parts = target.parts();
    if is_rootless(parts.path) && switches.fire(&TARGET_PATH_ROOTED) {
        target.set(Component::Path, Some(&[b"/", parts.path].concat()));
    } else if plain_split::has_colon_in_first_segment(&parts) && switches.fire(&COLON_GUARDED) {
        target.set(Component::Path, Some(&[b"./", parts.path].concat()));
    }
}
