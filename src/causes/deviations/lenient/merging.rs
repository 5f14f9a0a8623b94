//! Deviations in the two paths that are merged.

use super::Switches;
use super::dots::without_dot_segments_or_root;
use super::resolution::directory;
use crate::causes::Clause::Rfc;
use crate::causes::Example::Resolve;
use crate::causes::{Cause, Stance, decoded_only};
use crate::strict::charset::PATH;
use crate::strict::parts::Parts;
use crate::strict::percent::{escape, escape_at};
use crate::strict::resolve::without_dot_segments;

pub(super) static ALL: &[&Cause] = &[
    &REFERENCE_DECODED_FIRST,
    &BASE_DECODED_FIRST,
    &BASE_DIRECTORY_DECODED,
    &OPAQUE_BASE_PATH_LOST,
    &MERGE_KEEPS_BASE_STEM,
    &SLASH_AFTER_DOTS_LOST,
    &EMPTY_PARAMETERS_DROPPED,
    &CLIMB_LOSES_EMPTY_SEGMENT,
    &BASE_DOT_IS_A_NAME,
    &BASE_NORMALIZED_FIRST,
];

static REFERENCE_DECODED_FIRST: Cause = Cause {
    name: "reference-decoded-first",
    text: "Escaped slashes and dots in the reference are decoded before the merge, so they can climb out of a \
           directory.",
    clauses: &[Rfc(3986, "2.4"), Rfc(3986, "5.2.4")],
    examples: &[Resolve("q%2F..%2Fr|", "http://a.example/p/")],
    stance: Stance::Bug,
};

static BASE_DECODED_FIRST: Cause = Cause {
    name: "base-decoded-first",
    text: "Escaped slashes and dots in the base are decoded before the merge, so its last segment becomes a \
           directory.",
    clauses: &[Rfc(3986, "2.4"), Rfc(3986, "5.2.3")],
    examples: &[Resolve("r", "http://a.example/p%2Fq|")],
    stance: Stance::Bug,
};

static BASE_DIRECTORY_DECODED: Cause = Cause {
    name: "base-directory-decoded",
    text: "Escaped slashes in the base's directory are decoded for the merge, so `..` climbs less far.",
    clauses: &[Rfc(3986, "2.4"), Rfc(3986, "5.2.3")],
    examples: &[Resolve("../r", "http://a.example/p%2Fq/s")],
    stance: Stance::Bug,
};

static OPAQUE_BASE_PATH_LOST: Cause = Cause {
    name: "opaque-base-path-lost",
    text: "The path of a base with no slash after its scheme counts as empty.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "x:p/r")],
    stance: Stance::Bug,
};

static MERGE_KEEPS_BASE_STEM: Cause = Cause {
    name: "merge-keeps-base-stem",
    text: "A base path without a slash loses only its last byte, and becomes a directory. The merge should drop \
           it whole.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "x:abc")],
    stance: Stance::Bug,
};

static SLASH_AFTER_DOTS_LOST: Cause = Cause {
    name: "slash-after-dots-lost",
    text: "An empty segment straight after the leading dot segments of a reference is lost.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve(".//q", "http://a.example/p/")],
    stance: Stance::Bug,
};

static EMPTY_PARAMETERS_DROPPED: Cause = Cause {
    name: "empty-parameters-dropped",
    text: "A `;` at the end of a path is dropped, as the start of parameters that are empty. It is part of the \
           segment.",
    clauses: &[Rfc(3986, "3.3")],
    examples: &[Resolve("q;", "http://a.example/p/")],
    stance: Stance::Bug,
};

pub(super) static CLIMB_LOSES_EMPTY_SEGMENT: Cause = Cause {
    name: "climb-loses-empty-segment",
    text: "If the base's directory is `//` once the reference's leading `..` have climbed, one slash is lost.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("../q", "http://a.example//p/r")],
    stance: Stance::Bug,
};

static BASE_DOT_IS_A_NAME: Cause = Cause {
    name: "base-dot-is-a-name",
    text: "A `.` in the base stays and counts as a directory, and a `..` there can remove the root.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("../r", "http://a.example/p/./q")],
    stance: Stance::Bug,
};

static BASE_NORMALIZED_FIRST: Cause = Cause {
    name: "base-normalized-first",
    text: "The base's dot segments are removed before anything else, as the standard allows.",
    clauses: &[Rfc(3986, "5.2.1")],
    examples: &[Resolve("", "http://a.example/p/q/..?k")],
    stance: Stance::Permitted,
};

/// The paths of the base and of the reference, as they go into the merge.
pub(super) fn prepared(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> [Vec<u8>; 2] {
    let is_merged =
        reference.scheme.or(reference.host).is_none() && !matches!(reference.path, [] | [b'/', ..]);
    let (mut ours, mut theirs) = (base.path.to_vec(), reference.path.to_vec());
    let mut change = |path: &mut Vec<u8>, cause, rewrite: &dyn Fn(&[u8]) -> Option<Vec<u8>>| {
        let rewritten = switches.is_on(cause).then(|| rewrite(path)).flatten();
        if let Some(rewritten) = rewritten.filter(|rewritten| rewritten != path && switches.fire(cause)) {
            *path = rewritten;
        }
    };
    change(&mut theirs, &REFERENCE_DECODED_FIRST, &|path| Some(decoded(path)));
    change(&mut ours, &BASE_DECODED_FIRST, &|path| Some(decoded(path)));
    for path in [&mut ours, &mut theirs] {
        change(path, &EMPTY_PARAMETERS_DROPPED, &|path| {
            path.strip_suffix(b";").filter(|rest| !last_segment(rest).contains(&b';')).map(Vec::from)
        });
    }
    change(&mut ours, &BASE_NORMALIZED_FIRST, &|path| Some(without_dot_segments(path)));
    change(&mut ours, &BASE_DIRECTORY_DECODED, &|path| {
        let (directory, last) = path.split_at(path.len() - last_segment(path).len());
        (is_merged && !last.is_empty()).then(|| [&decoded(directory), last].concat())
    });
    change(&mut ours, &OPAQUE_BASE_PATH_LOST, &|_| base.is_opaque().then(Vec::new));
    change(&mut ours, &MERGE_KEEPS_BASE_STEM, &|path| {
        let escaped = with_stray_bytes_escaped(&without_dot_segments_or_root(path));
        let (_, stem) = escaped.split_last().filter(|_| is_merged && !escaped.contains(&b'/'))?;
        Some([stem, b"/"].concat())
    });
    let (levels, rest) = leading_dots(&theirs);
    let (dots, rest) = (theirs[..theirs.len() - rest.len()].to_vec(), rest.to_vec());
    change(&mut theirs, &SLASH_AFTER_DOTS_LOST, &|_| {
        Some([&dots, rest.strip_prefix(b"/").filter(|_| is_merged)?].concat())
    });
    change(&mut ours, &CLIMB_LOSES_EMPTY_SEGMENT, &|path| {
        let reached = (0..levels).fold(directory(path), |at, _| directory(&at[..at.len().saturating_sub(1)]));
        (is_merged && reached == b"//").then(|| path[1..].to_vec())
    });
    [ours, theirs]
}

/// The target's path, if the base's dot segments are treated otherwise than the reference's.
pub(super) fn with_named_dots(base: &[u8], reference: &[u8], switches: &mut Switches<'_>) -> Option<Vec<u8>> {
    let is_dots = |segment: &[u8]| matches!(segment, b"." | b"..");
    if !base.split(|&byte| byte == b'/').any(is_dots) || !switches.fire(&BASE_DOT_IS_A_NAME) {
        return None;
    }
    let mut stack: Vec<&[u8]> = Vec::new();
    for segment in base.split(|&byte| byte == b'/') {
        if segment == b".." { stack.truncate(stack.len().saturating_sub(1)) } else { stack.push(segment) }
    }
    stack.extend(base.ends_with(b"..").then_some(&b""[..]));
    if reference.is_empty() {
        return Some(stack.join(&b'/'));
    }
    stack.pop();
    let floor = stack.len().min(1);
    for segment in reference.split(|&byte| byte == b'/').filter(|&segment| segment != b".") {
        if segment == b".." {
            stack.truncate(stack.len().saturating_sub(1).max(floor))
        } else {
            stack.push(segment)
        }
    }
    stack.extend(is_dots(last_segment(reference)).then_some(&b""[..]));
    Some(stack.join(&b'/'))
}

/// How many `../` a path starts with, after at most one `./`, and what follows them.
pub(super) fn leading_dots(path: &[u8]) -> (usize, &[u8]) {
    let rest = path.strip_prefix(b"./").unwrap_or(path);
    let levels = rest.chunks(3).take_while(|chunk| chunk == b"../").count();
    (levels, &rest[3 * levels..])
}

fn last_segment(path: &[u8]) -> &[u8] {
    &path[directory(path).len()..]
}

/// With only those escapes decoded that change how a path is read. The others are a matter of spelling.
fn decoded(path: &[u8]) -> Vec<u8> {
    decoded_only(path, |byte| matches!(byte, b'/' | b'.' | b':'))
}

fn with_stray_bytes_escaped(path: &[u8]) -> Vec<u8> {
    let stays = |at: usize| PATH.contains(path[at]) || escape_at(path, at).is_some();
    let is_digit = |at: usize| (1..=2).any(|back| at >= back && escape_at(path, at - back).is_some());
    let spelled = |at: usize| if is_digit(at) { path[at].to_ascii_uppercase() } else { path[at] };
    (0..path.len())
        .flat_map(|at| if stays(at) { vec![spelled(at)] } else { escape(path[at]).into() })
        .collect()
}
