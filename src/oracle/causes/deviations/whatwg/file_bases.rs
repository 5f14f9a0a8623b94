//! Deviations in what a file URL inherits from its base. All concern Windows drive letters.

use std::mem;

use super::paths::{self, DRIVE_PREFIX_KEPT, PathContext};
use crate::oracle::causes::cause::{Cause, Clause::Url, Example::Resolve, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{Parser, State};
use crate::whatwg::{drive, is_double_dot, is_single_dot};

pub(super) fn file_state<'a>(
    parser: &mut Parser<'a>,
    context: &mut PathContext,
    base_miscount: isize,
    switches: &mut Switches<'_>,
) -> State<'a> {
    let next = parser.file_state();
    let (State::Path, Some(base)) = (next, parser.file_base()) else { return next };
    let (directory, last) = base.path.rsplit_once('/').unwrap_or_default();
    let ends_in_drive = !directory.is_empty() && drive::is_normalized_letter(last.as_bytes());
    if drive::starts_with_letter(parser.input.as_bytes()) {
        lose_base_host(parser, switches);
    } else if ends_in_drive && switches.fire(&DRIVE_GLUED_TO_REFERENCE) {
        return glue_to_drive(parser, last, context, switches);
    } else {
        // The base's path is shortened again, this time as the deviating parser does it.
        parser.url.path.clone_from(&base.path);
        context.scan.inherit(base, base_miscount);
        paths::shorten_path(parser, &mut context.scan, switches);
    }
    next
}

pub(super) fn file_slash_state<'a>(
    parser: &mut Parser<'a>,
    context: &mut PathContext,
    switches: &mut Switches<'_>,
) -> State<'a> {
    let next = parser.file_slash_state();
    let (State::Path, Some(base)) = (next, parser.file_base()) else { return next };
    if drive::starts_with_letter(parser.input.as_bytes()) || drive::root(base.path.as_bytes()).is_some() {
        lose_base_host(parser, switches);
    } else if paths::starts_like_drive(&base.path) && switches.fire(&DRIVE_PREFIX_KEPT) {
        parser.url.path.extend(["/", base.path[1..].split('/').next().unwrap_or_default()]);
    }
    if !parser.url.path.is_empty() && parser.url.path == base.path && switches.fire(&LONE_BASE_DRIVE_LOST) {
        parser.url.path.clear();
    }
    context.scan.inherit_uncounted(&parser.url);
    next
}

pub(super) static LONE_BASE_DRIVE_LOST: Cause = Cause {
    name: "lone-base-drive-lost",
    text: "A reference that starts with `/` does not inherit the drive of a file base whose path is that drive alone.",
    clauses: &[Url("file slash state", "file-slash-state")],
    examples: &[Resolve("/p", "file:///c:")],
    stance: Stance::Bug,
};

pub(super) static BASE_HOST_LOST_TO_DRIVE: Cause = Cause {
    name: "base-host-lost-to-drive",
    text: "The host of a file base is dropped when the result's path starts with a drive letter, so a remote file \
           becomes a local one. The host should stay.",
    clauses: &[Url("file slash state", "file-slash-state")],
    examples: &[Resolve("/c:/p", "file://a.example/q"), Resolve("/p", "file://a.example/c:/q")],
    stance: Stance::Bug,
};

fn lose_base_host(parser: &mut Parser<'_>, switches: &mut Switches<'_>) {
    if parser.url.host.as_deref() != Some("") && switches.fire(&BASE_HOST_LOST_TO_DRIVE) {
        parser.url.host = Some(String::new());
    }
}

pub(super) static DRIVE_GLUED_TO_REFERENCE: Cause = Cause {
    name: "drive-glued-to-reference",
    text: "The last segment of a file base stays if it looks like a drive letter, and the reference is joined on \
           without a slash. Only a path that is nothing but a drive letter should keep it.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[Resolve("p", "file:///w/a:")],
    stance: Stance::Bug,
};

/// Runs the path state on `a:p` in place of `p`, where `a:` was the last segment of the base.
fn glue_to_drive<'a>(
    parser: &mut Parser<'a>,
    drive: &str,
    context: &mut PathContext,
    switches: &mut Switches<'_>,
) -> State<'a> {
    let input = match parser.segment().as_bytes() {
        dots if is_double_dot(dots) => [drive, &parser.input[dots.len()..]].concat(),
        dots if is_single_dot(dots) => [drive, "/", parser.input].concat(),
        _ => [drive, parser.input].concat(),
    };
    let mut glued = Parser { url: mem::take(&mut parser.url), base: None, input: &input };
    paths::path_state(&mut glued, context, switches);
    parser.url = glued.url;
    parser.take_until(&['?', '#']);
    parser.query_or_fragment()
}
