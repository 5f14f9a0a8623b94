//! Deviations that change the base's path or the reference's before the two are merged.

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::dot_segments::{self, Options};
use crate::oracle::causes::shared::path_segments::{directory, last_segment, leading_dots};
use crate::oracle::causes::shared::url_predicates::is_relative_path;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance, decoded_only};
use crate::strict::percent::{escape, escape_at};
use crate::strict::{charset::PATH, parts::Parts};

pub(super) static REFERENCE_DECODED_FIRST: Cause = Cause {
    name: "reference-decoded-first",
    text: "Escaped slashes and dots in the reference are decoded before the merge, so they can climb out of a \
           directory.",
    clauses: &[Rfc(3986, "2.4"), Rfc(3986, "5.2.4")],
    examples: &[Resolve("q%2F..%2Fr|", "http://a.example/p/")],
    stance: Stance::Intended(&[(
        "poco",
        "the documentation of `Poco::URI`, and its test that resolves `%2e%2e`",
    )]),
};

pub(super) static BASE_DECODED_FIRST: Cause = Cause {
    name: "base-decoded-first",
    text: "Escaped slashes and dots in the base are decoded before the merge, so its last segment becomes a \
           directory.",
    clauses: &[Rfc(3986, "2.4"), Rfc(3986, "5.2.3")],
    examples: &[Resolve("r", "http://a.example/p%2Fq|")],
    stance: Stance::Intended(&[("poco", "the documentation of `Poco::URI`, on storing parts decoded")]),
};

pub(super) static EMPTY_PARAMETERS_DROPPED: Cause = Cause {
    name: "empty-parameters-dropped",
    text: "A `;` at the end of a path is dropped, as the start of parameters that are empty. It is part of the \
           segment.",
    clauses: &[Rfc(3986, "3.3")],
    examples: &[Resolve("q;", "http://a.example/p/")],
    stance: Stance::Bug,
};

pub(super) static BASE_NORMALIZED_FIRST: Cause = Cause {
    name: "base-normalized-first",
    text: "The base's dot segments are removed before anything else, as the standard allows.",
    clauses: &[Rfc(3986, "5.2.1")],
    examples: &[Resolve("", "http://a.example/p/q/..?k")],
    stance: Stance::Permitted,
};

pub(super) static BASE_DIRECTORY_DECODED: Cause = Cause {
    name: "base-directory-decoded",
    text: "Escaped slashes in the base's directory are decoded for the merge, so `..` climbs less far.",
    clauses: &[Rfc(3986, "2.4"), Rfc(3986, "5.2.3")],
    examples: &[Resolve("../r", "http://a.example/p%2Fq/s")],
    stance: Stance::Bug,
};

pub(super) static OPAQUE_BASE_PATH_LOST: Cause = Cause {
    name: "opaque-base-path-lost",
    text: "The path of a base with no slash after its scheme counts as empty.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "x:p/r")],
    stance: Stance::Bug,
};

pub(super) static MERGE_KEEPS_BASE_STEM: Cause = Cause {
    name: "merge-keeps-base-stem",
    text: "A base path without a slash loses only its last byte, and becomes a directory. The merge should drop \
           it whole.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "x:abc")],
    stance: Stance::Bug,
};

pub(super) static SLASH_AFTER_DOTS_LOST: Cause = Cause {
    name: "slash-after-dots-lost",
    text: "An empty segment straight after the leading dot segments of a reference is lost.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve(".//q", "http://a.example/p/")],
    stance: Stance::Bug,
};

pub(super) static CLIMB_LOSES_EMPTY_SEGMENT: Cause = Cause {
    name: "climb-loses-empty-segment",
    text: "If the base's directory is `//` once the reference's leading `..` have climbed, one slash is lost.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("../q", "http://a.example//p/r")],
    stance: Stance::Bug,
};

/// The base's path and the reference's, as they go into the merge.
pub(super) fn apply(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> (Vec<u8>, Vec<u8>) {
    let (mut base_path, mut own_path) = (base.path.to_vec(), reference.path.to_vec());
    let mut change = |path: &mut Vec<u8>, cause, rewrite: &dyn Fn(&[u8]) -> Option<Vec<u8>>| {
        if switches.is_on(cause)
            && let Some(rewritten) = rewrite(path)
            && rewritten != *path
            && switches.fire(cause)
        {
            *path = rewritten;
        }
    };
    change(&mut own_path, &REFERENCE_DECODED_FIRST, &|path| Some(decoded(path)));
    change(&mut base_path, &BASE_DECODED_FIRST, &|path| Some(decoded(path)));
    for path in [&mut base_path, &mut own_path] {
        change(path, &EMPTY_PARAMETERS_DROPPED, &|path| {
            path.strip_suffix(b";").filter(|rest| !last_segment(rest).contains(&b';')).map(Vec::from)
        });
    }
    change(&mut base_path, &BASE_NORMALIZED_FIRST, &|path| {
        Some(dot_segments::remove(path, Options::default()))
    });
    let is_merged = is_relative_path(reference);
    change(&mut base_path, &BASE_DIRECTORY_DECODED, &|path| {
        let last = last_segment(path);
        (is_merged && !last.is_empty()).then(|| [&decoded(directory(path)), last].concat())
    });
    change(&mut base_path, &OPAQUE_BASE_PATH_LOST, &|_| base.is_opaque().then(Vec::new));
    if !is_merged {
        return (base_path, own_path);
    }
    change(&mut base_path, &MERGE_KEEPS_BASE_STEM, &|path| {
        let escaped = with_stray_bytes_escaped(&dot_segments::remove_with_root(path));
        let (_, stem) = escaped.split_last()?;
        (!escaped.contains(&b'/')).then(|| [stem, b"/"].concat())
    });
    let (levels, _) = leading_dots(&own_path);
    change(&mut own_path, &SLASH_AFTER_DOTS_LOST, &|path| {
        let (_, rest) = leading_dots(path);
        Some([&path[..path.len() - rest.len()], rest.strip_prefix(b"/")?].concat())
    });
    change(&mut base_path, &CLIMB_LOSES_EMPTY_SEGMENT, &|path| {
        let reached = (0..levels).fold(directory(path), |at, _| directory(&at[..at.len().saturating_sub(1)]));
        (reached == b"//").then(|| path[1..].to_vec())
    });
    (base_path, own_path)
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
