//! Deviations in how a path is parsed: dot segments, drive letters and percent-encoding.

use super::two_pass_paths::Scan;
use crate::oracle::causes::cause::{Cause, Clause::Url, Example::Parse, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{Parser, State};
use crate::whatwg::{drive, is_c0_or_space, is_double_dot, is_single_dot, is_tab_or_newline, percent};

/// What a deviating parser still knows when it comes to the path, and the standard's has forgotten.
pub(super) struct PathContext {
    /// For each tab or newline that was removed, how many bytes are left after it, in ascending order.
    tabs: Vec<usize>,
    /// The path follows `file:///`, and no `..` has climbed above it.
    after_empty_file_host: bool,
    pub scan: Scan,
}

impl PathContext {
    pub(super) fn of(input: &str) -> Self {
        Self::of_untrimmed(input.trim_matches(is_c0_or_space))
    }

    pub(super) fn of_untrimmed(input: &str) -> Self {
        let mut tabs = Vec::new();
        for (bytes_after, byte) in input.bytes().rev().enumerate() {
            if is_tab_or_newline(byte.into()) {
                tabs.push(bytes_after - tabs.len());
            }
        }
        Self { tabs, after_empty_file_host: false, scan: Scan::default() }
    }
}

pub(super) fn path_start_state<'a>(parser: &mut Parser<'a>, context: &mut PathContext) -> State<'a> {
    context.after_empty_file_host = parser.url.is_file() && parser.url.host.as_deref() == Some("");
    parser.path_start_state()
}

pub(super) static DOTDOT_DROPS_ROOT: Cause = Cause {
    name: "dotdot-drops-root",
    text: "If the scheme is not special, a `..` that empties the path leaves no `/` behind.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("x://a.example/..")],
    stance: Stance::Bug,
};

pub(super) static FILE_SLASHES_COLLAPSED: Cause = Cause {
    name: "file-slashes-collapsed",
    text: "Empty segments at the start of a file path are dropped, as earlier drafts of the standard asked. They \
           should stay.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("file:////p")],
    stance: Stance::Bug,
};

/// Parses the whole path, where the standard's state parses one segment.
pub(super) fn path_state<'a>(
    parser: &mut Parser<'a>,
    context: &mut PathContext,
    switches: &mut Switches<'_>,
) -> State<'a> {
    if overlooks_later_dots(parser.input, switches) {
        for segment in parser.take_until(&['?', '#']).split('/') {
            append_segment(parser, segment, context, switches);
        }
        return parser.query_or_fragment();
    }
    let mut is_last = false;
    while !is_last {
        let follows_drive = tab_ends_drive(parser, context, switches);
        if follows_drive {
            let letter = parser.take(2);
            parser.url.append_segment(letter);
        }
        let (segment, is_raw) = context.scan.take_segment(parser, switches);
        is_last = !context.scan.skip_delimiter(parser, segment, switches);
        if is_raw {
            parser.url.path.extend(["/", segment]);
        } else if is_double_dot(segment.as_bytes()) && !follows_drive {
            if !keeps_drive_segment(parser, switches) {
                context.after_empty_file_host &= !parser.url.path.is_empty();
                shorten_path(parser, &mut context.scan, switches);
            }
            let may_drop_root = !parser.url.is_special() && parser.url.path.is_empty();
            if is_last && !(may_drop_root && switches.fire(&DOTDOT_DROPS_ROOT)) {
                parser.url.append_segment("");
            }
        } else if !is_single_dot(segment.as_bytes()) || follows_drive {
            append_segment(parser, segment, context, switches);
        } else if is_last {
            parser.url.append_segment("");
        }
    }
    context.scan.finish(&parser.url);
    if parser.url.is_file() && parser.url.path.starts_with("//") && switches.fire(&FILE_SLASHES_COLLAPSED) {
        parser.url.path = format!("/{}", parser.url.path.trim_start_matches('/'));
    }
    parser.query_or_fragment()
}

pub(super) static LATER_DOTS_OVERLOOKED: Cause = Cause {
    name: "later-dots-overlooked",
    text: "If the first segment that starts with a dot is a name, later dot segments stay in the path.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("http://a.example/p/.q/../r")],
    stance: Stance::Bug,
};

fn overlooks_later_dots(input: &str, switches: &mut Switches<'_>) -> bool {
    let path = input.split(['?', '#']).next().unwrap_or_default();
    let mut dotted = path.split('/').filter(|segment| segment.starts_with('.'));
    dotted.next().is_some_and(|first| first != "." && !first.starts_with(".."))
        && dotted.any(|later| matches!(later, "." | ".."))
        && !path.starts_with('.')
        && !path.contains(['%', '\\'])
        && switches.fire(&LATER_DOTS_OVERLOOKED)
}

pub(super) static TAB_ENDS_DRIVE: Cause = Cause {
    name: "tab-ends-drive",
    text: "A tab or newline after a leading `c:` in a file path turns into a slash. It should only be removed.",
    clauses: &[Url("basic URL parser", "concept-basic-url-parser")],
    examples: &[Parse("file:/c:\tp")],
    stance: Stance::Bug,
};

fn tab_ends_drive(parser: &Parser<'_>, context: &PathContext, switches: &mut Switches<'_>) -> bool {
    let input = parser.input.as_bytes();
    let is_at_start = parser.url.is_file() && parser.url.path.is_empty() && !context.after_empty_file_host;
    is_at_start
        && input.get(..2).is_some_and(drive::is_normalized_letter)
        && !drive::starts_with_letter(input)
        && context.tabs.binary_search(&(input.len() - 2)).is_ok()
        && switches.fire(&TAB_ENDS_DRIVE)
}

pub(super) static DRIVE_SEGMENT_KEPT: Cause = Cause {
    name: "drive-segment-kept",
    text: "`..` does not remove a segment that looks like a drive letter, in any scheme and at any depth. Only the \
           first segment of a file path should stay.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[Parse("https://a.example/a/c:/..")],
    stance: Stance::Bug,
};

fn keeps_drive_segment(parser: &Parser<'_>, switches: &mut Switches<'_>) -> bool {
    let path = parser.url.path.as_bytes();
    let last = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let is_root = parser.url.is_file() && drive::root(path) == Some(path);
    drive::starts_with_letter(last) && !is_root && switches.fire(&DRIVE_SEGMENT_KEPT)
}

pub(super) static DRIVE_PREFIX_KEPT: Cause = Cause {
    name: "drive-prefix-kept",
    text: "The first segment of a file path cannot be removed if it merely starts like a drive letter.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[Parse("file:///c:p/..")],
    stance: Stance::Bug,
};

pub(super) fn shorten_path(
    Parser { url, .. }: &mut Parser<'_>,
    scan: &mut Scan,
    switches: &mut Switches<'_>,
) {
    let may_keep = url.is_file() && starts_like_drive(&url.path) && scan.has_segments(url, 1, switches);
    let keeps = may_keep && (drive::root(url.path.as_bytes()).is_some() || switches.fire(&DRIVE_PREFIX_KEPT));
    if !keeps && scan.may_climb(url, switches) {
        url.path.truncate(url.path.rfind('/').unwrap_or_default());
    }
}

/// True of `/c:p` as well as of `/c:/p`.
pub(super) fn starts_like_drive(path: &str) -> bool {
    path.as_bytes().get(1..3).is_some_and(drive::is_normalized_letter)
}

pub(super) static DRIVE_BAR_KEPT: Cause = Cause {
    name: "drive-bar-kept",
    text: "After `file:///`, the drive letter `c|` keeps its bar. It should become `c:`.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("file:///c|/p")],
    stance: Stance::Bug,
};

pub(super) static CARET_KEPT: Cause = Cause {
    name: "caret-kept",
    text: "A `^` stays raw in a path, as earlier drafts of the standard had it. It should become `%5E`.",
    clauses: &[Url("path percent-encode set", "path-percent-encode-set")],
    examples: &[Parse("http://a.example/^")],
    stance: Stance::Intended(&[(
        "node-url",
        "the path percent-encode set in Node 20's documentation of `url`",
    )]),
};

fn append_segment(
    Parser { url, .. }: &mut Parser<'_>,
    segment: &str,
    context: &PathContext,
    switches: &mut Switches<'_>,
) {
    let is_drive =
        context.after_empty_file_host && url.path.is_empty() && drive::is_letter(segment.as_bytes());
    if is_drive && segment.ends_with('|') && switches.fire(&DRIVE_BAR_KEPT) {
        url.path.extend(["/", segment]);
    } else if segment.contains('^') && switches.fire(&CARET_KEPT) {
        let pieces: Vec<_> = segment.split('^').map(|piece| percent::encode(piece, &percent::PATH)).collect();
        url.path.extend(["/", &pieces.join("^")]);
    } else if url.is_file() && drive::is_letter(segment.as_bytes()) && segment.ends_with('|') {
        let is_first = context.scan.has_segments(url, 0, switches);
        url.path.extend(["/", &segment[..1], if is_first { ":" } else { "|" }]);
    } else {
        url.append_segment(segment);
    }
}

pub(super) static OPAQUE_SPACE_KEPT: Cause = Cause {
    name: "opaque-space-kept",
    text: "A space at the end of an opaque path, before `?` or `#`, stays raw. It should become `%20`.",
    clauses: &[Url("opaque path state", "cannot-be-a-base-url-path-state")],
    examples: &[Parse("x:p ?q")],
    stance: Stance::Bug,
};

pub(super) fn opaque_path_state<'a>(parser: &mut Parser<'a>, switches: &mut Switches<'_>) -> State<'a> {
    let ends_in_space = parser.input.split_once(['?', '#']).is_some_and(|(path, _)| path.ends_with(' '));
    let next = parser.opaque_path_state();
    if ends_in_space && switches.fire(&OPAQUE_SPACE_KEPT) {
        parser.url.path.replace_range(parser.url.path.len() - "%20".len().., " ");
    }
    next
}
