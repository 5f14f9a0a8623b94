//! Deviations in how `.` and `..` are removed from the merged path. Each sets one option of the stack.

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::dot_segments::{self, Options};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};

pub(super) static EMPTY_SEGMENTS_DROPPED: Cause = Cause {
    name: "empty-segments-dropped",
    text: "Empty segments are dropped from a merged path. They are segments like any other.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("q//r", "http://a.example/p/")],
    stance: Stance::Intended(&[
        ("python-urllib", "the comment on redundant slashes in the source of `urljoin`"),
        ("java-uri", "the comment on normal paths in the source of `URI`"),
    ]),
};

pub(super) static EXCESS_DOTDOT_KEPT: Cause = Cause {
    name: "excess-dotdot-kept",
    text: "A `..` that would climb above the root stays in the path, as RFC 2396 allowed.",
    clauses: &[Rfc(3986, "5.2.4"), Rfc(2396, "5.2")],
    examples: &[Resolve("../q", "http://a.example/")],
    stance: Stance::Intended(&[("java-uri", "the Javadoc of `URI.normalize`, on leading `..` segments")]),
};

pub(super) static ROOTLESS_DOTDOT_KEPT: Cause = Cause {
    name: "rootless-dotdot-kept",
    text: "A `..` that would climb out of a path that does not start with `/` stays in it.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("../q", "p")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the comment on restoring a leading `..` in `resolveObject`",
    )]),
};

pub(super) static DOTDOT_EATS_ROOT: Cause = Cause {
    name: "dotdot-eats-root",
    text: "A `..` that would climb above the root removes the first slash, so an empty segment after it is lost.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("/..//q", "http://a.example/")],
    stance: Stance::Bug,
};

pub(super) static DOTDOT_UNROOTS: Cause = Cause {
    name: "dotdot-unroots",
    text: "A `..` that would climb above the root leaves a path that no longer starts with `/`.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("/../q", "p")],
    stance: Stance::Bug,
};

pub(super) static ROOTLESS_STAYS_ROOTLESS: Cause = Cause {
    name: "rootless-stays-rootless",
    text: "When `..` removes the first segment of a path that does not start with `/`, no slash is left. By the \
           letter of the standard one is.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("../r", "p/q")],
    stance: Stance::Intended(&[
        ("node-legacy", "the cases against `foo:a/b` in Node's `test-url-relative.js`"),
        ("java-uri", "the Javadoc of `URI.normalize`, on removing `..` segments"),
    ]),
};

pub(super) static FINAL_DOT_DROPS_SLASH: Cause = Cause {
    name: "final-dot-drops-slash",
    text: "A path that ends in a dot segment loses the slash that should remain at its end.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("/p/q/..", "http://a.example/")],
    stance: Stance::Bug,
};

pub(super) static FINAL_DOT_MERGES_SLASH: Cause = Cause {
    name: "final-dot-merges-slash",
    text: "An empty segment before a final dot segment is lost.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("q//.", "http://a.example/")],
    stance: Stance::Bug,
};

type SetOption = fn(&mut Options);

static OPTIONS: [(&Cause, SetOption); 8] = [
    (&EMPTY_SEGMENTS_DROPPED, |options| options.drops_empty_segments = true),
    (&EXCESS_DOTDOT_KEPT, |options| options.keeps_excess_dotdot = true),
    (&ROOTLESS_DOTDOT_KEPT, |options| options.keeps_rootless_dotdot = true),
    // These two differ in their examples: a parser that puts the root back afterwards shows only the first.
    (&DOTDOT_EATS_ROOT, |options| options.dotdot_removes_root = true),
    (&DOTDOT_UNROOTS, |options| options.dotdot_removes_root = true),
    (&ROOTLESS_STAYS_ROOTLESS, |options| options.stays_rootless = true),
    (&FINAL_DOT_DROPS_SLASH, |options| options.drops_final_slash = true),
    (&FINAL_DOT_MERGES_SLASH, |options| options.merges_final_slash = true),
];

/// A path, and what is left of it with all the options that are switched on.
pub(super) struct DotRemoval<'a> {
    path: &'a [u8],
    on: Vec<(&'static Cause, SetOption)>,
    pub result: Vec<u8>,
}

impl<'a> DotRemoval<'a> {
    pub(super) fn of(path: &'a [u8], switches: &Switches<'_>) -> Self {
        let on = OPTIONS.into_iter().filter(|(cause, _)| switches.is_on(cause)).collect();
        let mut removal = Self { path, on, result: Vec::new() };
        removal.result = removal.with(|_| true);
        removal
    }

    /// Whether the parser or the standard would change the path.
    pub(super) fn has_effect(&self) -> bool {
        self.result != self.path || !self.on.is_empty() && self.with(|_| false) != self.path
    }

    /// Fires the options that matter, and says whether any does. An option matters if the result is another
    /// without it. Two can stand in for each other, so it also matters if it alone leaves the standard.
    pub(super) fn fire_options(&self, switches: &mut Switches<'_>) -> bool {
        if self.on.is_empty() {
            return false;
        }
        let standard = self.with(|_| false);
        let mut has_fired = false;
        for &(cause, _) in &self.on {
            let matters = self.with(|other| other != cause) != self.result
                || self.with(|other| other == cause) != standard;
            has_fired |= matters && switches.fire(cause);
        }
        has_fired
    }

    fn with(&self, is_wanted: impl Fn(&Cause) -> bool) -> Vec<u8> {
        let mut options = Options::default();
        self.on.iter().filter(|(cause, _)| is_wanted(cause)).for_each(|(_, set)| set(&mut options));
        dot_segments::remove(self.path, options)
    }
}
