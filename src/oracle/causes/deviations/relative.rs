//! Deviations in making a URL relative to a base. The model writes a reference, and is judged by where that leads.

use super::Switches;
use crate::model::{Component, Op, Purpose, Reading, Request};
use crate::operations::relative;
use crate::oracle::causes::{
    Cause,
    Clause::{Rfc, Url},
    Example::On,
    Stance,
};
use crate::parsers::{Standard, references};
use crate::strict::{parts::Parts, resolve::remove_dot_segments, split};

pub(crate) static ALL: &[&Cause] = &[
    &DRIVE_OVERLOOKED,
    &FINAL_DOTDOT_OF_BASE_FOLLOWED,
    &EMPTY_SEGMENTS_MERGED,
    &DOTS_OF_BASE_COUNTED,
    &BASE_NAME_AS_FOLDER,
    &CLIMB_ENDS_AT_EMPTY_SEGMENT,
    &EMPTY_SEGMENTS_LOST,
    &EMPTY_SEGMENT_UNGUARDED,
    &PATH_AS_AUTHORITY,
    &EMPTY_PATH_AS_ROOT,
    &ROOT_FOR_OWN_FOLDER,
    &OWN_FOLDER_AS_EMPTY,
    &BASE_QUERY_INHERITED,
    &COLON_UNGUARDED,
    &CREDENTIALS_IGNORED,
];

static DRIVE_OVERLOOKED: Cause = Cause {
    name: "drive-overlooked",
    text: "In a file URL, `..` is written to climb out of a drive, or a reference starts like one.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[On(Op::Relative, "file:///p", "file:///c:/q")],
    stance: Stance::Bug,
};

static FINAL_DOTDOT_OF_BASE_FOLLOWED: Cause = Cause {
    name: "final-dotdot-of-base-followed",
    text: "A `..` at the end of the base is followed. Resolving drops it, as it does any last segment.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/q", "https://a.example/p/..")],
    stance: Stance::Bug,
};

static EMPTY_SEGMENTS_MERGED: Cause = Cause {
    name: "empty-segments-merged",
    text: "Empty segments are removed from both paths before they are compared.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p//q", "https://a.example/")],
    stance: Stance::Bug,
};

static DOTS_OF_BASE_COUNTED: Cause = Cause {
    name: "dots-of-base-counted",
    text: "A segment `.` or `..` of the base counts as a folder to climb out of.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p/q", "https://a.example/p/./")],
    stance: Stance::Bug,
};

static BASE_NAME_AS_FOLDER: Cause = Cause {
    name: "base-name-as-folder",
    text: "The last segment of the base is taken for a folder. Resolving drops it.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p/q", "https://a.example/p")],
    stance: Stance::Bug,
};

static CLIMB_ENDS_AT_EMPTY_SEGMENT: Cause = Cause {
    name: "climb-ends-at-empty-segment",
    text: "An empty segment of the base gets no `..`, and nor does any after it.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p", "https://a.example/x//y/z")],
    stance: Stance::Bug,
};

static EMPTY_SEGMENTS_LOST: Cause = Cause {
    name: "empty-segments-lost",
    text: "Empty segments with which the reference would start are left out. They need a `./` before them.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example//p", "https://a.example/")],
    stance: Stance::Bug,
};

static EMPTY_SEGMENT_UNGUARDED: Cause = Cause {
    name: "empty-segment-unguarded",
    text: "A reference starts with an empty segment and no `./`, and so passes for an absolute path or a host.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[On(Op::Relative, "https://a.example///b.example", "https://a.example/")],
    stance: Stance::Bug,
};

static PATH_AS_AUTHORITY: Cause = Cause {
    name: "path-as-authority",
    text: "A path that starts with `//` is given as it is, so its first segment becomes the host.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[On(Op::Relative, "https://a.example//b.example", "https://a.example")],
    stance: Stance::Bug,
};

static EMPTY_PATH_AS_ROOT: Cause = Cause {
    name: "empty-path-as-root",
    text: "The reference from an empty path to `/` is empty.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[On(Op::Relative, "x://a.example/", "x://a.example")],
    stance: Stance::Bug,
};

static ROOT_FOR_OWN_FOLDER: Cause = Cause {
    name: "root-for-own-folder",
    text: "The reference to the base's own folder is `/`, which leads to the root. It should be `./`.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p/", "https://a.example/p/q")],
    stance: Stance::Bug,
};

static OWN_FOLDER_AS_EMPTY: Cause = Cause {
    name: "own-folder-as-empty",
    text: "Before a query, the reference to the base's own folder has no path, and so leads to the base. It should \
           be `./`.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[On(Op::Relative, "https://a.example/p/?r", "https://a.example/p/q")],
    stance: Stance::Bug,
};

static BASE_QUERY_INHERITED: Cause = Cause {
    name: "base-query-inherited",
    text: "For the base's path without a query the reference has no path, and so inherits the base's query.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[On(Op::Relative, "https://a.example/p", "https://a.example/p?q")],
    stance: Stance::Bug,
};

static COLON_UNGUARDED: Cause = Cause {
    name: "colon-unguarded",
    text: "A first segment with a colon is written without `./`, and so passes for a scheme.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[On(Op::Relative, "https://a.example/http:b.example", "https://a.example/")],
    stance: Stance::Bug,
};

static CREDENTIALS_IGNORED: Cause = Cause {
    name: "credentials-ignored",
    text: "The userinfo is not compared, so the reference leads to the URL with that of the base.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[On(Op::Relative, "https://a.example/p", "https://u:p@a.example/")],
    stance: Stance::Intended(&[("url", "a comment in `Url::make_relative`")]),
};

pub(super) fn predict(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let reference = references::of(standard);
    let [right, base] =
        [request.input, request.base].map(|input| reference.read(&Request { input, ..*request }));
    let (url, base) = (right.parts(), base.parts());
    let has_drives = standard == Standard::Whatwg
        && url.scheme == Some(b"file")
        && [url.path, base.path].into_iter().any(has_drive);
    let ends_in_dots = standard != Standard::Whatwg && split::reference(request.base).path.ends_with(b"/..");
    if !right.is_accepted()
        || !is_reachable(&url, &base)
        || has_drives && !switches.fire(&DRIVE_OVERLOOKED)
        || ends_in_dots && !switches.fire(&FINAL_DOTDOT_OF_BASE_FOLLOWED)
    {
        return right;
    }
    // The URL Standard has no dot segments left by now.
    let [raw_url, raw_base] = [(request.input, url.path), (request.base, base.path)]
        .map(|(text, path)| if standard == Standard::Whatwg { path } else { split::reference(text).path });
    let [url_path, mut base_path] = [(raw_url, url.path), (raw_base, base.path)].map(|(raw, path)| {
        let mut merged = raw.to_vec();
        merged.dedup_by(|a, b| [*a, *b] == *b"//");
        if merged != raw && switches.fire(&EMPTY_SEGMENTS_MERGED) {
            remove_dot_segments(&String::from_utf8_lossy(&merged)).into_bytes()
        } else {
            path.to_vec()
        }
    });
    if has_dots(raw_base) && switches.fire(&DOTS_OF_BASE_COUNTED) {
        base_path = raw_base.into();
    }
    let path = if raw_url.starts_with(b"//") && switches.fire(&PATH_AS_AUTHORITY) {
        raw_url.into()
    } else {
        path(&Parts { path: &url_path, ..url }, &Parts { path: &base_path, ..base }, switches)
    };
    let end = Parts { query: url.query, fragment: url.fragment, ..Parts::default() }.recompose();
    let written = Reading::accepted().with(Component::Serialized, Some([path, end].concat()));
    let place = relative::followed(standard, &Request { purpose: Purpose::Search, ..*request }, written);
    if url.userinfo == base.userinfo || switches.fire(&CREDENTIALS_IGNORED) {
        return place;
    }
    place.with(Component::Userinfo, url.userinfo)
}

fn is_reachable(url: &Parts<'_>, base: &Parts<'_>) -> bool {
    (url.scheme, url.host, url.port) == (base.scheme, base.host, base.port)
        && !base.is_opaque()
        && (url.path.starts_with(b"/") || url.path == base.path)
}

fn has_dots(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/').any(|segment| matches!(segment, b"." | b".."))
}

fn has_drive(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/').any(crate::whatwg::drive::is_letter)
}

/// The segments of a path's folder, and its last one.
fn folders_and_name(path: &[u8]) -> (Vec<&[u8]>, &[u8]) {
    let (folder, name) = path.split_at(memchr::memrchr(b'/', path).unwrap_or(0));
    (folder.split(|&byte| byte == b'/').collect(), name.get(1..).unwrap_or_default())
}

fn path(url: &Parts<'_>, base: &Parts<'_>, switches: &mut Switches<'_>) -> Vec<u8> {
    let ((folders, name), (mut base_folders, mut base_name)) =
        (folders_and_name(url.path), folders_and_name(base.path));
    let is_below = url.path.strip_prefix(base.path).is_some_and(|rest| rest.starts_with(b"/"));
    if is_below && !base_name.is_empty() && switches.fire(&BASE_NAME_AS_FOLDER) {
        base_folders.push(std::mem::take(&mut base_name));
    }
    let shared = folders.iter().zip(&base_folders).take_while(|(a, b)| a == b).count();
    let mut climbs = base_folders.len() - shared;
    if let Some(empty) = base_folders[shared..].iter().position(|folder| folder.is_empty())
        && switches.fire(&CLIMB_ENDS_AT_EMPTY_SEGMENT)
    {
        climbs = empty;
    }
    let mut steps: Vec<&[u8]> = [&vec![&b".."[..]; climbs], &folders[shared..]].concat();
    while steps.first().is_some_and(|step| step.is_empty()) && switches.fire(&EMPTY_SEGMENTS_LOST) {
        steps.remove(0);
    }
    let inherits = url.query.is_none() && base.query.is_some();
    if steps.is_empty()
        && name == base_name
        && (base.path.is_empty() == url.path.is_empty() || switches.fire(&EMPTY_PATH_AS_ROOT))
        && (!inherits || switches.fire(&BASE_QUERY_INHERITED))
        || steps.is_empty() && name.is_empty() && url.query.is_some() && switches.fire(&OWN_FOLDER_AS_EMPTY)
    {
        return Vec::new();
    }
    if url.path.is_empty() {
        return Parts { query: None, fragment: None, ..*url }.recompose();
    }
    if steps.is_empty() && name.is_empty() && switches.fire(&ROOT_FOR_OWN_FOLDER) {
        return b"/".into();
    }
    steps.push(name);
    let is_guarded = steps[0].is_empty() && (steps.len() == 1 || !switches.fire(&EMPTY_SEGMENT_UNGUARDED))
        || steps[0].contains(&b':') && !switches.fire(&COLON_UNGUARDED);
    [if is_guarded { &b"./"[..] } else { b"" }, &steps.join(&b'/')].concat()
}

pub(super) static UNREACHABLE_PATH_ATTEMPTED: Cause = Cause {
    name: "unreachable-path-attempted",
    text: "A relative path is given where none leads to the URL, as for a path that is empty or has no root. The \
           URL itself should be.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "x:p", "x:/")],
    stance: Stance::Bug,
};

/// This cause is no switch, as any such reference is wrong, whatever it has.
pub(crate) fn of_unreachable(url: &Reading, base: &Reading, reference: &[u8]) -> Option<&'static Cause> {
    let (url, base, reference) = (url.parts(), base.parts(), split::reference(reference));
    let has_same_start = (url.scheme, url.host.unwrap_or_default(), url.port)
        == (base.scheme, base.host.unwrap_or_default(), base.port);
    let is_rootless = !url.path.starts_with(b"/") || base.is_opaque() || url.host != base.host;
    let is_attempted = reference.scheme != url.scheme
        || Parts { query: None, fragment: None, ..reference }.recompose().len() <= url.path.len();
    (is_rootless && is_attempted && (has_same_start || url.host.is_none()))
        .then_some(&UNREACHABLE_PATH_ATTEMPTED)
}
