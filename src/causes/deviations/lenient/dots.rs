//! Deviations in the removal of dot segments. Most parsers keep a stack of segments, where the
//! standard moves text between two buffers, and they differ at its edges.

use super::Switches;
use crate::causes::Clause::Rfc;
use crate::causes::Example::Resolve;
use crate::causes::{Cause, Stance};
use crate::strict::parts::Parts;
use crate::strict::resolve::{merged_path, without_dot_segments};

pub(super) static ALL: &[&Cause] = &[&ABSOLUTE_DOTS_KEPT, &ROOTED_DOTS_KEPT, &MERGE_ADDS_NO_SLASH, &EMPTY_SEGMENTS_DROPPED, &EXCESS_DOTDOT_KEPT, &DOTDOT_EATS_ROOT, &ROOTLESS_STAYS_ROOTLESS, &FINAL_DOT_DROPS_SLASH, ];

static ABSOLUTE_DOTS_KEPT: Cause = Cause {
    name: "absolute-dots-kept",
    text: "Dot segments stay in a reference that has a scheme or an authority.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/p/../q", "http://a.example/")],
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
    examples: &[Resolve("q/../r", "p")],
    stance: Stance::Bug,
};

static FINAL_DOT_DROPS_SLASH: Cause = Cause {
    name: "final-dot-drops-slash",
    text: "A path that ends in a dot segment loses the slash that should remain at its end.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("/p/q/..", "http://a.example/")],
    stance: Stance::Bug,
};


/// Each of them changes one rule of the stack.
const HABITS: [&Cause; 5] = [&EMPTY_SEGMENTS_DROPPED, &EXCESS_DOTDOT_KEPT, &DOTDOT_EATS_ROOT, &ROOTLESS_STAYS_ROOTLESS, &FINAL_DOT_DROPS_SLASH];

/// The target's path, if a deviation here has a say in it.
pub(super) fn target_path(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> Option<Vec<u8>> {
    let mut merged = merged_path(base, reference)?.into_owned();
    let by_rfc = without_dot_segments(&merged);
    let is_absolute = reference.scheme.or(reference.host).is_some();
    let is_rooted = reference.path.starts_with(b"/");
    if merged != by_rfc && (is_absolute && switches.fire(&ABSOLUTE_DOTS_KEPT) || !is_absolute && is_rooted && switches.fire(&ROOTED_DOTS_KEPT)) {
        return Some(merged);
    }
    let lacks_slash = !is_absolute && !is_rooted && base.host.is_some() && base.path.is_empty() && switches.fire(&MERGE_ADDS_NO_SLASH);
    if lacks_slash {
        merged.remove(0);
    }
    let on = HABITS.map(|habit| switches.is_on(habit));
    let result = stacked(&merged, on);
    let mut has_say = lacks_slash;
    for (place, habit) in HABITS.into_iter().enumerate().filter(|&(place, _)| on[place]) {
        let only = |wanted: bool| std::array::from_fn(|other| on[other] && (other == place) == wanted);
        let matters = stacked(&merged, only(false)) != result || stacked(&merged, only(true)) != stacked(&merged, [false; 5]);
        has_say |= matters && switches.fire(habit);
    }
    has_say.then_some(result)
}

pub(in crate::causes) fn without_dot_segments_or_root(path: &[u8]) -> Vec<u8> {
    stacked(path, HABITS.map(|habit| habit == &DOTDOT_EATS_ROOT || habit == &ROOTLESS_STAYS_ROOTLESS))
}

/// With no habit, this is the standard's result.
fn stacked(path: &[u8], [drops_empty, keeps_excess, eats_root, stays_rootless, drops_slash]: [bool; 5]) -> Vec<u8> {
    let mut is_rooted = path.starts_with(b"/");
    let segments: Vec<&[u8]> = path[usize::from(is_rooted)..].split(|&byte| byte == b'/').collect();
    let mut stack: Vec<&[u8]> = Vec::new();
    for (place, &segment) in segments.iter().enumerate() {
        match segment {
            b"" if drops_empty && place + 1 < segments.len() => {}
            b"." => {}
            b".." if stack.last().is_some_and(|last| *last != b"..") => {
                stack.pop();
                is_rooted |= stack.is_empty() && !stays_rootless;
            }
            b".." if keeps_excess => stack.push(segment),
            b".." => is_rooted &= !eats_root,
            _ => stack.push(segment),
        }
    }
    let ends_in_dots = matches!(segments[segments.len() - 1], b"." | b"..");
    let was_kept = segments[segments.len() - 1] == b".." && stack.last() == Some(&&b".."[..]);
    stack.extend((ends_in_dots && !was_kept && !drops_slash).then_some(&b""[..]));
    [&b"/"[..usize::from(is_rooted)], &stack.join(&b'/')].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn without_habits_the_stack_is_the_standard(path in r"(a|\.|\.\.|/|/|/){0,10}") {
            prop_assert_eq!(super::stacked(path.as_bytes(), [false; 5]), super::without_dot_segments(path.as_bytes()));
        }
    }
}
