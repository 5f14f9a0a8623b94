//! Deviations from the URL Standard. Each is a [`Departure`] in the `whatwg` reference.

use super::Switches;
use crate::causes::Clause::Url;
use crate::causes::Example::{Parse, Resolve};
use crate::causes::{Cause, Stance};
use crate::model::{Reading, Request};
use crate::parsers::references::read_whatwg;
use crate::whatwg::Departure;

pub(super) static ALL: &[&Cause] = &[
    &BACKSLASH_STARTS_REFERENCE,
    &THIRD_SLASH_REFUSED,
    &EMPTY_HOST_AFTER_AT,
    &DRIVE_GLUED_TO_REFERENCE,
    &TAB_ENDS_DRIVE,
    &DRIVE_BAR_KEPT,
    &DRIVE_SEGMENT_KEPT,
    &FILE_SLASHES_COLLAPSED,
    &BASE_HOST_LOST_TO_DRIVE,
    &OPAQUE_SPACE_KEPT,
    &CARET_KEPT,
    &DOTDOT_DROPS_ROOT,
    &DRIVE_PREFIX_KEPT,
    &EMPTY_BASE_QUERY_LOST,
    &LATER_DOTS_OVERLOOKED,
    &OPAQUE_BASE_MERGED,
];

pub(super) fn predict(request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    read_whatwg(request, &mut |departure| cause_of(departure).is_some_and(|cause| switches.fire(cause)))
}

fn cause_of(departure: Departure) -> Option<&'static Cause> {
    Some(match departure {
        Departure::BackslashStartsReference => &BACKSLASH_STARTS_REFERENCE,
        Departure::BaseHostLostToDrive => &BASE_HOST_LOST_TO_DRIVE,
        Departure::CaretKept => &CARET_KEPT,
        Departure::DotDotDropsRoot => &DOTDOT_DROPS_ROOT,
        Departure::DrivePrefixKept => &DRIVE_PREFIX_KEPT,
        Departure::EmptyBaseQueryLost => &EMPTY_BASE_QUERY_LOST,
        Departure::LaterDotsOverlooked => &LATER_DOTS_OVERLOOKED,
        Departure::OpaqueBaseMerged => &OPAQUE_BASE_MERGED,
        Departure::DriveBarKept => &DRIVE_BAR_KEPT,
        Departure::DriveGluedToReference => &DRIVE_GLUED_TO_REFERENCE,
        Departure::DriveSegmentKept => &DRIVE_SEGMENT_KEPT,
        Departure::EmptyHostAfterAt => &EMPTY_HOST_AFTER_AT,
        Departure::FileSlashesCollapsed => &FILE_SLASHES_COLLAPSED,
        Departure::OpaqueSpaceKept => &OPAQUE_SPACE_KEPT,
        Departure::TabEndsDrive => &TAB_ENDS_DRIVE,
        Departure::ThirdSlashRefused => &THIRD_SLASH_REFUSED,
        _ => return super::whatwg_domains::cause_of(departure),
    })
}

static BACKSLASH_STARTS_REFERENCE: Cause = Cause {
    name: "backslash-starts-reference",
    text: "A `\\` at the start of a reference counts as `/` although the base's scheme is not special, so `/\\b` \
           names another host. It should be an ordinary character of the path.",
    clauses: &[Url("relative slash state", "relative-slash-state")],
    examples: &[Resolve("/\\b.example", "x://a.example/p"), Resolve("\\q", "x://a.example/p/")],
    stance: Stance::Bug,
};

static THIRD_SLASH_REFUSED: Cause = Cause {
    name: "third-slash-refused",
    text: "A reference that starts with three slashes is refused against a special base. The extra slashes should \
           be skipped, and a host read after them.",
    clauses: &[Url("special authority ignore slashes state", "special-authority-ignore-slashes-state")],
    examples: &[Resolve("///b.example/p", "http://a.example/")],
    stance: Stance::Bug,
};

static EMPTY_HOST_AFTER_AT: Cause = Cause {
    name: "empty-host-after-at",
    text: "An `@` with empty credentials before it and no host after it is accepted. It should be refused.",
    clauses: &[Url("authority state", "authority-state")],
    examples: &[Parse("x://@"), Parse("x://:@/p")],
    stance: Stance::Bug,
};

static BASE_HOST_LOST_TO_DRIVE: Cause = Cause {
    name: "base-host-lost-to-drive",
    text: "The host of a file base is dropped when the result's path starts with a drive letter, so a remote file \
           becomes a local one. The host should stay.",
    clauses: &[Url("file slash state", "file-slash-state")],
    examples: &[Resolve("/c:/p", "file://a.example/q"), Resolve("/p", "file://a.example/c:/q")],
    stance: Stance::Bug,
};

static DRIVE_GLUED_TO_REFERENCE: Cause = Cause {
    name: "drive-glued-to-reference",
    text: "The last segment of a file base stays if it looks like a drive letter, and the reference is joined on \
           without a slash. Only a path that is nothing but a drive letter should keep it.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[Resolve("p", "file:///w/a:")],
    stance: Stance::Bug,
};

static TAB_ENDS_DRIVE: Cause = Cause {
    name: "tab-ends-drive",
    text: "A tab or newline after a leading `c:` in a file path turns into a slash. It should only be removed.",
    clauses: &[Url("basic URL parser", "concept-basic-url-parser")],
    examples: &[Parse("file:/c:\tp")],
    stance: Stance::Bug,
};

static DRIVE_BAR_KEPT: Cause = Cause {
    name: "drive-bar-kept",
    text: "After `file:///`, the drive letter `c|` keeps its bar. It should become `c:`.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("file:///c|/p")],
    stance: Stance::Bug,
};

static DRIVE_SEGMENT_KEPT: Cause = Cause {
    name: "drive-segment-kept",
    text: "`..` does not remove a segment that looks like a drive letter, in any scheme and at any depth. Only the \
           first segment of a file path should stay.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[Parse("https://a.example/a/c:/..")],
    stance: Stance::Bug,
};

static FILE_SLASHES_COLLAPSED: Cause = Cause {
    name: "file-slashes-collapsed",
    text: "Empty segments at the start of a file path are dropped, as earlier drafts of the standard asked. They \
           should stay.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("file:////p")],
    stance: Stance::Bug,
};

static OPAQUE_SPACE_KEPT: Cause = Cause {
    name: "opaque-space-kept",
    text: "A space at the end of an opaque path, before `?` or `#`, stays raw. It should become `%20`.",
    clauses: &[Url("opaque path state", "cannot-be-a-base-url-path-state")],
    examples: &[Parse("x:p ?q")],
    stance: Stance::Bug,
};

static CARET_KEPT: Cause = Cause {
    name: "caret-kept",
    text: "A `^` stays raw in a path, as earlier drafts of the standard had it. It should become `%5E`.",
    clauses: &[Url("path percent-encode set", "path-percent-encode-set")],
    examples: &[Parse("http://a.example/^")],
    stance: Stance::Bug,
};

static DOTDOT_DROPS_ROOT: Cause = Cause {
    name: "dotdot-drops-root",
    text: "If the scheme is not special, a `..` that empties the path leaves no `/` behind.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("x://a.example/..")],
    stance: Stance::Bug,
};

static DRIVE_PREFIX_KEPT: Cause = Cause {
    name: "drive-prefix-kept",
    text: "The first segment of a file path cannot be removed if it merely starts like a drive letter.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[Parse("file:///c:p/..")],
    stance: Stance::Bug,
};

static EMPTY_BASE_QUERY_LOST: Cause = Cause {
    name: "empty-base-query-lost",
    text: "An empty query of the base is not inherited. It should be, like any other.",
    clauses: &[Url("relative state", "relative-state")],
    examples: &[Resolve("", "http://a.example/?")],
    stance: Stance::Bug,
};

static LATER_DOTS_OVERLOOKED: Cause = Cause {
    name: "later-dots-overlooked",
    text: "If the first segment that starts with a dot is a name, later dot segments stay in the path.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("http://a.example/p/.q/../r")],
    stance: Stance::Bug,
};

static OPAQUE_BASE_MERGED: Cause = Cause {
    name: "opaque-base-merged",
    text: "Against a base with an opaque path, a reference is resolved if it has a `#` anywhere. It must start \
           with one.",
    clauses: &[Url("no scheme state", "no-scheme-state")],
    examples: &[Resolve("//b.example/p#", "about:blank")],
    stance: Stance::Bug,
};
