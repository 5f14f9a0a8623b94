//! From RFC 3986 to the URL Standard: the steps that change a path's segments.

use std::borrow::Cow;

use crate::model::Component::Path;
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::Example::{Parse, Resolve};
use crate::oracle::causes::shared::dot_segments::with_plain_dots;
use crate::oracle::causes::standards_differ::rewriting::Rewriting;
use crate::oracle::causes::{Cause, Stance};
use crate::strict::parts::Parts;
use crate::strict::resolve::{merged_path, without_dot_segments};
use crate::whatwg::{self, drive};

pub(crate) static ALL: &[&Cause] =
    &[&OPAQUE_PATH_DOTS, &DOT_SEGMENTS, &ESCAPED_DOTS, &FILE_DRIVE_LETTER, &EMPTY_PATH];

static OPAQUE_PATH_DOTS: Cause = Cause {
    name: "opaque-path-dots",
    text: "The URL Standard leaves a path that does not start with `/` alone. RFC 3986 removes its dot segments \
           when it resolves.",
    clauses: &[Url("opaque path state", "cannot-be-a-base-url-path-state"), Rfc(3986, "5.2.2")],
    examples: &[Resolve("x:a/../b", "https://a.example/")],
    stance: Stance::StandardsDiffer,
};

static DOT_SEGMENTS: Cause = Cause {
    name: "dot-segments",
    text: "The URL Standard removes `.` and `..` segments while it parses. RFC 3986 keeps them until the reference \
           is resolved or normalized.",
    clauses: &[Url("path state", "path-state"), Rfc(3986, "3.3")],
    examples: &[Parse("http://a.example/public/../admin")],
    stance: Stance::StandardsDiffer,
};

static ESCAPED_DOTS: Cause = Cause {
    name: "escaped-dots",
    text: "The URL Standard takes `%2e` for a dot in `.` and `..` segments. RFC 3986's dot removal does not.",
    clauses: &[Url("double-dot URL path segment", "double-dot-path-segment"), Rfc(3986, "5.2.4")],
    examples: &[Parse("http://a.example/public/%2e%2e/admin")],
    stance: Stance::StandardsDiffer,
};

static FILE_DRIVE_LETTER: Cause = Cause {
    name: "file-drive-letter",
    text: "In a file URL the URL Standard makes a leading `c:` or `c|` the root: `..` stops at it, `/p` stays on it, \
           and a reference that starts with one replaces the base's path. To RFC 3986 it is a segment like any.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path"), Rfc(3986, "5.2.4")],
    examples: &[Resolve("/p", "file:///c:/q"), Parse("file:///c|/p")],
    stance: Stance::StandardsDiffer,
};

static EMPTY_PATH: Cause = Cause {
    name: "empty-path",
    text: "The URL Standard gives http, https, ws, wss, ftp and file URLs the path `/` where RFC 3986 reads none.",
    clauses: &[Url("path start state", "path-start-state"), Rfc(3986, "3.3")],
    examples: &[Parse("http://a.example")],
    stance: Stance::StandardsDiffer,
};

pub(super) fn apply(
    rewriting: &mut Rewriting,
    base: Option<&Parts<'_>>,
    reference: &Parts<'_>,
    scheme: &[u8],
) {
    if reference.is_opaque() {
        return rewriting.rewrite(&OPAQUE_PATH_DOTS, Path, Some(reference.path));
    }
    let merged = base.map_or(Some(Cow::Borrowed(reference.path)), |base| merged_path(base, reference));
    let Some(mut path) = merged else { return };
    if path.contains(&b'.') {
        rewriting.rewrite(&DOT_SEGMENTS, Path, Some(&without_dot_segments(&path)));
    }
    if path.contains(&b'%') {
        path = Cow::Owned(with_plain_dots(&path));
        rewriting.rewrite(&ESCAPED_DOTS, Path, Some(&without_dot_segments(&path)));
    }
    if scheme == b"file" && !path.is_empty() {
        if let Some(base) = base
            && reference.host.is_none()
            && let Some(rooted) = rooted_at_drive(base, reference)
        {
            path = Cow::Owned(rooted);
        }
        rewriting.rewrite(&FILE_DRIVE_LETTER, Path, Some(&without_dots_below_drive(&with_plain_dots(&path))));
    }
    if whatwg::is_special(scheme) && rewriting.value(Path).is_empty() {
        rewriting.rewrite(&EMPTY_PATH, Path, Some(b"/"));
    }
}

/// The merged path, where a drive letter makes it differ from RFC 3986's.
fn rooted_at_drive(base: &Parts<'_>, reference: &Parts<'_>) -> Option<Vec<u8>> {
    let relative = reference.path.strip_prefix(b"/").unwrap_or(reference.path);
    if drive::starts_with_letter(relative) {
        return Some([b"/", relative].concat());
    }
    let root =
        drive::root(base.path).filter(|&root| root == base.path || reference.path.starts_with(b"/"))?;
    Some([root, b"/", relative].concat())
}

/// Dot removal that starts afresh below the first drive letter to become the first segment.
fn without_dots_below_drive(path: &[u8]) -> Vec<u8> {
    let mut depth = 0_usize;
    let mut end = 0;
    for segment in path.split(|&byte| byte == b'/').skip(1) {
        end += 1 + segment.len();
        match segment {
            b"." => {}
            b".." => depth = depth.saturating_sub(1),
            _ if depth == 0 && drive::is_letter(segment) => {
                return [&[b'/', segment[0], b':'][..], &without_dot_segments(&path[end..])].concat();
            }
            _ => depth += 1,
        }
    }
    without_dot_segments(path)
}
