//! Deviations in the removal of dot segments. Most parsers keep a stack of segments, where the
//! standard moves text between two buffers, and they differ at its edges.

use super::resolution::TARGET_PATH_ROOTED;
use super::{Switches, merging, textual_dots};
use crate::causes::Clause::Rfc;
use crate::causes::Example::Resolve;
use crate::causes::deviations::rfc_resolution::{self, ESCAPED_DOTS_REMOVED};
use crate::causes::standards::with_plain_dots;
use crate::causes::{Cause, Stance};
use crate::strict::parts::Parts;

pub(super) static ALL: &[&Cause] = &[
    &ABSOLUTE_DOTS_KEPT,
    &ROOTED_DOTS_KEPT,
    &MERGE_ADDS_NO_SLASH,
    &EMPTY_SEGMENTS_DROPPED,
    &EXCESS_DOTDOT_KEPT,
    &DOTDOT_EATS_ROOT,
    &ROOTLESS_STAYS_ROOTLESS,
    &FINAL_DOT_DROPS_SLASH,
    &NETWORK_DOTS_KEPT,
    &DOTS_KEPT_WITHOUT_BASE_PATH,
    &RELATIVE_BASE_ADDS_NO_SLASH,
    &ROOTLESS_DOTDOT_KEPT,
    &FINAL_DOT_MERGES_SLASH,
    &EMPTY_HOST_ADDS_NO_SLASH,
    &QUERY_DROPS_FINAL_SLASH,
    &DOTDOT_UNROOTS,
    &KEPT_DOTDOT_GETS_SLASH,
    &FRAGMENT_REMOVES_BASE_DOTS,
];

static ABSOLUTE_DOTS_KEPT: Cause = Cause {
    name: "absolute-dots-kept",
    text: "Dot segments stay in a reference that has a scheme.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("file:/p/../q", "http://a.example/")],
    stance: Stance::Bug,
};

static ROOTED_DOTS_KEPT: Cause = Cause {
    name: "rooted-dots-kept",
    text: "Dot segments stay in a reference whose path starts with `/`, as in RFC 2396.",
    clauses: &[Rfc(3986, "5.2.2"), Rfc(2396, "5.2")],
    examples: &[Resolve("/p/../q", "http://a.example/")],
    stance: Stance::Bug,
};

static MERGE_ADDS_NO_SLASH: Cause = Cause {
    name: "merge-adds-no-slash",
    text: "Against a base with an authority and no path, no `/` is put before the reference. Written out, the \
           path can run into the host.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "http://a.example")],
    stance: Stance::Bug,
};

static EMPTY_SEGMENTS_DROPPED: Cause = Cause {
    name: "empty-segments-dropped",
    text: "Empty segments are dropped from a merged path. They are segments like any other.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("q//r", "http://a.example/p/")],
    stance: Stance::Bug,
};

static EXCESS_DOTDOT_KEPT: Cause = Cause {
    name: "excess-dotdot-kept",
    text: "A `..` that would climb above the root stays in the path, as RFC 2396 allowed.",
    clauses: &[Rfc(3986, "5.2.4"), Rfc(2396, "5.2")],
    examples: &[Resolve("../q", "http://a.example/")],
    stance: Stance::Bug,
};

static DOTDOT_EATS_ROOT: Cause = Cause {
    name: "dotdot-eats-root",
    text: "A `..` that would climb above the root removes the first slash, so an empty segment after it is lost.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("/..//q", "http://a.example/")],
    stance: Stance::Bug,
};

static ROOTLESS_STAYS_ROOTLESS: Cause = Cause {
    name: "rootless-stays-rootless",
    text: "When `..` removes the first segment of a path that does not start with `/`, no slash is left. By the \
           letter of the standard one is.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("../r", "p/q")],
    stance: Stance::Bug,
};

static FINAL_DOT_DROPS_SLASH: Cause = Cause {
    name: "final-dot-drops-slash",
    text: "A path that ends in a dot segment loses the slash that should remain at its end.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("/p/q/..", "http://a.example/")],
    stance: Stance::Bug,
};

static NETWORK_DOTS_KEPT: Cause = Cause {
    name: "network-dots-kept",
    text: "Dot segments stay in a reference that has an authority.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/p/../q", "http://a.example/")],
    stance: Stance::Bug,
};

static DOTS_KEPT_WITHOUT_BASE_PATH: Cause = Cause {
    name: "dots-kept-without-base-path",
    text: "Dot segments stay in the reference if the base has no directory.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("p/../q", "http://a.example")],
    stance: Stance::Bug,
};

static RELATIVE_BASE_ADDS_NO_SLASH: Cause = Cause {
    name: "relative-base-adds-no-slash",
    text: "Against a base that has no scheme and no path, no `/` is put between its host and the reference.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "//a.example")],
    stance: Stance::Bug,
};

static ROOTLESS_DOTDOT_KEPT: Cause = Cause {
    name: "rootless-dotdot-kept",
    text: "A `..` that would climb out of a path that does not start with `/` stays in it.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("../q", "p")],
    stance: Stance::Bug,
};

static FINAL_DOT_MERGES_SLASH: Cause = Cause {
    name: "final-dot-merges-slash",
    text: "An empty segment before a final dot segment is lost.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("q//.", "http://a.example/")],
    stance: Stance::Bug,
};

static EMPTY_HOST_ADDS_NO_SLASH: Cause = Cause {
    name: "empty-host-adds-no-slash",
    text: "Against a base with an empty host and no path, the reference is merged as if there were no authority.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve(".", "//")],
    stance: Stance::Bug,
};

static QUERY_DROPS_FINAL_SLASH: Cause = Cause {
    name: "query-drops-final-slash",
    text: "If a query follows the reference's leading dot segments, the directory loses its final slash.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("./?q", "http://a.example/p/r")],
    stance: Stance::Bug,
};

static DOTDOT_UNROOTS: Cause = Cause {
    name: "dotdot-unroots",
    text: "A `..` that would climb above the root leaves a path that no longer starts with `/`.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("/../q", "p")],
    stance: Stance::Bug,
};

static KEPT_DOTDOT_GETS_SLASH: Cause = Cause {
    name: "kept-dotdot-gets-slash",
    text: "A `..` that was kept at the end of the path gets a slash after it.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("./..", "p")],
    stance: Stance::Bug,
};

static FRAGMENT_REMOVES_BASE_DOTS: Cause = Cause {
    name: "fragment-removes-base-dots",
    text: "A reference that is only a fragment, or the base's scheme, removes the dot segments of the base's path, which should stay as it is.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("#f", "http://a.example/p/../q")],
    stance: Stance::Bug,
};

/// Each of them changes one rule of the stack.
const HABITS: [&Cause; 8] = [
    &EMPTY_SEGMENTS_DROPPED,
    &EXCESS_DOTDOT_KEPT,
    &ROOTLESS_DOTDOT_KEPT,
    &DOTDOT_EATS_ROOT,
    &DOTDOT_UNROOTS,
    &ROOTLESS_STAYS_ROOTLESS,
    &FINAL_DOT_DROPS_SLASH,
    &FINAL_DOT_MERGES_SLASH,
];

/// The target's path, if a deviation here has a say in it. `was_empty` is about the reference as it was written.
pub(super) fn target_path(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    was_empty: bool,
    switches: &mut Switches<'_>,
) -> Option<Vec<u8>> {
    let merged = rfc_resolution::merged(base, reference, switches);
    let is_local = reference.scheme.or(reference.host).is_none();
    let is_relative = is_local && !matches!(reference.path, [] | [b'/', ..]);
    if let Some(path) = (is_local && !reference.path.starts_with(b"/"))
        .then(|| merging::with_named_dots(base.path, reference.path, switches))
        .flatten()
    {
        return Some(path);
    }
    let mut path = merged.as_deref().unwrap_or(base.path).to_vec();
    let plain =
        (path.contains(&b'%') && switches.is_on(&ESCAPED_DOTS_REMOVED)).then(|| with_plain_dots(&path));
    let has_escaped_dots = plain.as_ref().is_some_and(|plain| *plain != path);
    path = plain.unwrap_or(path);
    let lacks_slash = is_relative
        && base.host.is_some()
        && base.path.is_empty()
        && (switches.fire(&MERGE_ADDS_NO_SLASH)
            || base.scheme.is_none() && switches.fire(&RELATIVE_BASE_ADDS_NO_SLASH)
            || base.host == Some(b"") && switches.fire(&EMPTY_HOST_ADDS_NO_SLASH));
    if lacks_slash {
        path.remove(0);
    }
    let keepers = [
        (reference.host.is_some(), &NETWORK_DOTS_KEPT),
        (reference.scheme.is_some(), &ABSOLUTE_DOTS_KEPT),
        (is_local && reference.path.starts_with(b"/"), &ROOTED_DOTS_KEPT),
        (is_relative && !base.path.contains(&b'/'), &DOTS_KEPT_WITHOUT_BASE_PATH),
    ];
    let on = HABITS.map(|habit| switches.is_on(habit));
    let gets_root = !matches!(path[..], [] | [b'/', ..]) && switches.fire(&TARGET_PATH_ROOTED);
    if gets_root {
        path.insert(0, b'/');
    }
    let (mut result, by_rfc) = (stacked(&path, on), stacked(&path, [false; 8]));
    if (path != by_rfc || path != result)
        && keepers.into_iter().any(|(applies, cause)| applies && switches.fire(cause))
    {
        return Some(path);
    }
    if let Some(path) = is_relative.then(|| textual_dots::removed(&path, &result, switches)).flatten() {
        return Some(path);
    }
    let has_no_path = merged.is_none() && reference.query.is_none() && !was_empty;
    let mut has_say = has_no_path && result != path && switches.fire(&FRAGMENT_REMOVES_BASE_DOTS);
    has_say |= lacks_slash || gets_root;
    for (place, habit) in HABITS.into_iter().enumerate().filter(|&(place, _)| on[place]) {
        let only = |wanted: bool| std::array::from_fn(|other| on[other] && (other == place) == wanted);
        let matters = stacked(&path, only(false)) != result || stacked(&path, only(true)) != by_rfc;
        has_say |= matters && switches.fire(habit);
    }
    if (result == b".." || result.ends_with(b"/.."))
        && path.contains(&b'/')
        && switches.fire(&KEPT_DOTDOT_GETS_SLASH)
    {
        result.push(b'/');
    }
    let ends_at_query =
        is_relative && reference.query.is_some() && merging::leading_dots(reference.path).1.is_empty();
    let shorter = result
        .strip_suffix(b"/")
        .filter(|rest| ends_at_query && !rest.is_empty() && switches.fire(&QUERY_DROPS_FINAL_SLASH));
    has_say |= shorter.is_some();
    if has_say && has_escaped_dots {
        switches.fire(&ESCAPED_DOTS_REMOVED);
    }
    has_say.then(|| shorter.unwrap_or(&result).to_vec())
}

pub(in crate::causes) fn without_dot_segments_or_root(path: &[u8]) -> Vec<u8> {
    stacked(path, HABITS.map(|habit| habit == &DOTDOT_EATS_ROOT || habit == &ROOTLESS_STAYS_ROOTLESS))
}

/// With no habit, this is the standard's result.
fn stacked(path: &[u8], habits: [bool; 8]) -> Vec<u8> {
    let [
        drops_empty,
        keeps_excess,
        keeps_if_rootless,
        eats_root,
        unroots,
        stays_rootless,
        drops_slash,
        merges_slash,
    ] = habits;
    let mut is_rooted = path.starts_with(b"/");
    let segments: Vec<&[u8]> = path[usize::from(is_rooted)..].split(|&byte| byte == b'/').collect();
    let (mut stack, mut ends_in_dots) = (Vec::<&[u8]>::new(), false);
    for (place, &segment) in segments.iter().enumerate() {
        let is_last = place + 1 == segments.len();
        ends_in_dots = matches!(segment, b"." | b"..");
        match segment {
            b"" if drops_empty && !is_last => {}
            b"." => {}
            b".." if stack.last().is_some_and(|last| *last != b"..") => {
                stack.pop();
                is_rooted |= stack.is_empty() && !stays_rootless && !path.starts_with(b"/");
            }
            b".." if keeps_excess || keeps_if_rootless && !is_rooted => {
                stack.push(segment);
                ends_in_dots = false;
            }
            b".." => is_rooted &= !(eats_root || unroots),
            _ => stack.push(segment),
        }
    }
    is_rooted &= !(ends_in_dots && drops_slash && stack.is_empty());
    let has_slash = merges_slash && stack.last().is_some_and(|last| last.is_empty());
    stack.extend((ends_in_dots && !drops_slash && !has_slash).then_some(&b""[..]));
    [&b"/"[..usize::from(is_rooted)], &stack.join(&b'/')].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn without_habits_the_stack_is_the_standard(path in r"(a|\.|\.\.|/|/|/){0,10}") {
            prop_assert_eq!(super::stacked(path.as_bytes(), [false; 8]), crate::strict::resolve::without_dot_segments(path.as_bytes()));
        }
    }
}
