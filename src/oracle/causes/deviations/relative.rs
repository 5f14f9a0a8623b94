//! Deviations in making a URL relative to a base. The model writes a reference, and is judged by where that leads.

use super::Switches;
use crate::model::{Component, Op, Purpose, Reading, Request};
use crate::operations::relative;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::On, Stance};
use crate::parsers::{Standard, references};
use crate::strict::parts::Parts;

pub(crate) static ALL: &[&Cause] = &[
    &CREDENTIALS_IGNORED,
    &BASE_QUERY_INHERITED,
    &COLON_UNGUARDED,
    &ROOT_FOR_OWN_FOLDER,
    &EMPTY_SEGMENTS_LOST,
    &CLIMB_ENDS_AT_EMPTY_SEGMENT,
    &BASE_NAME_AS_FOLDER,
    &UNREACHABLE_PATH_ATTEMPTED,
];

static CREDENTIALS_IGNORED: Cause = Cause {
    name: "credentials-ignored",
    text: "The userinfo is not compared, so the reference leads to the URL with that of the base.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[On(Op::Relative, "https://a.example/p", "https://u:p@a.example/")],
    stance: Stance::Intended(&[("url", "a comment in `Url::make_relative`")]),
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

static ROOT_FOR_OWN_FOLDER: Cause = Cause {
    name: "root-for-own-folder",
    text: "The reference to the base's own folder is `/`, which leads to the root. It should be `./`.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p/", "https://a.example/p/q")],
    stance: Stance::Bug,
};

static EMPTY_SEGMENTS_LOST: Cause = Cause {
    name: "empty-segments-lost",
    text: "Empty segments with which the reference would start are left out. They need a `./` before them.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example//p", "https://a.example/")],
    stance: Stance::Bug,
};

static CLIMB_ENDS_AT_EMPTY_SEGMENT: Cause = Cause {
    name: "climb-ends-at-empty-segment",
    text: "An empty segment of the base gets no `..`, and nor does any after it.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p", "https://a.example/x//y/z")],
    stance: Stance::Bug,
};

static BASE_NAME_AS_FOLDER: Cause = Cause {
    name: "base-name-as-folder",
    text: "The last segment of the base is taken for a folder. Resolving drops it.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "https://a.example/p/q", "https://a.example/p")],
    stance: Stance::Bug,
};

static UNREACHABLE_PATH_ATTEMPTED: Cause = Cause {
    name: "unreachable-path-attempted",
    text: "A relative path is given where none leads to the URL: for a path that is empty or has no root, or past a \
           drive letter. The URL itself should be.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[On(Op::Relative, "x://a.example", "x://a.example/p/q")],
    stance: Stance::Bug,
};

pub(super) fn predict(standard: Standard, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let reference = references::of(standard);
    let [right, base] =
        [request.input, request.base].map(|input| reference.read(&Request { input, ..*request }));
    let (url, base) = (right.parts(), base.parts());
    let is_near = right.is_accepted()
        && (url.scheme, url.host.unwrap_or_default(), url.port)
            == (base.scheme, base.host.unwrap_or_default(), base.port)
        && !base.is_opaque()
        && (url.userinfo == base.userinfo || switches.fire(&CREDENTIALS_IGNORED));
    let is_reachable = url.host == base.host
        && url.path.starts_with(b"/")
        && !(url.scheme == Some(b"file") && [url.path, base.path].iter().any(|path| has_drive(path)));
    if !is_near || !is_reachable && !switches.fire(&UNREACHABLE_PATH_ATTEMPTED) {
        return right;
    }
    let path = path(&url, &base, switches);
    let text = Parts { path: b"", query: url.query, fragment: url.fragment, ..Parts::default() }.recompose();
    let written = Reading::accepted().with(Component::Serialized, Some([path, text].concat()));
    relative::followed(standard, &Request { purpose: Purpose::Search, ..*request }, written)
}

fn has_drive(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/').any(crate::whatwg::drive::is_letter)
}

/// The segments of a path's folder, and its last one. The first byte of a path stands for its root.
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
    if steps.is_empty() && name == base_name && (!inherits || switches.fire(&BASE_QUERY_INHERITED)) {
        return Vec::new();
    }
    if steps.is_empty() && name.is_empty() && switches.fire(&ROOT_FOR_OWN_FOLDER) {
        return b"/".into();
    }
    steps.push(name);
    let is_guarded = steps[0].is_empty() || steps[0].contains(&b':') && !switches.fire(&COLON_UNGUARDED);
    [if is_guarded { &b"./"[..] } else { b"" }, &steps.join(&b'/')].concat()
}
