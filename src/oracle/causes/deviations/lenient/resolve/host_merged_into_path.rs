//! A deviation of parsers that put the host before the path, merge the two, and split the host off again.
//!
//! Against `x://a.example/p/`, the reference `../../b.example/` is merged with `a.example/p/`. That gives
//! `b.example/`, and so the target `x://b.example/`.

use super::target_serialization::{brings_slashes, has_slashes, in_final_form, written};
use crate::model::Request;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::dot_segments::{Options, Stack};
use crate::oracle::causes::shared::path_segments::directory;
use crate::oracle::causes::shared::url_predicates::{is_blank, is_slashed};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static HOST_MERGED_AS_SEGMENT: Cause = Cause {
    name: "host-merged-as-segment",
    text: "If the parser does not know the base's scheme, its host counts as the first segment: `..` can replace \
           it, and a rooted reference drops it.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("../../b.example/", "x://a.example/p/")],
    stance: Stance::Intended(&[("node-legacy", "the comment on climbing up to the host in `resolveObject`")]),
};

/// The target as text, where the base's host is merged as the first segment of its path.
pub(super) fn target_text(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    request: &Request<'_>,
    switches: &mut Switches<'_>,
) -> Option<Vec<u8>> {
    let scheme = base.scheme.map(<[u8]>::to_ascii_lowercase).filter(|scheme| !is_slashed(scheme))?;
    let is_merged =
        reference.scheme.map_or(reference.host.is_none(), |own| own.eq_ignore_ascii_case(&scheme));
    if !is_merged || !switches.fire(&HOST_MERGED_AS_SEGMENT) {
        return None;
    }
    let slashes = has_slashes(request.base) || brings_slashes(request);
    let Parts { query, fragment, .. } = *reference;
    if *reference == Parts::default() {
        return Some(written(&Parts { fragment, ..*base }, slashes));
    }
    let (of_base, own) = (host_and_path(base), host_and_path(reference));
    let is_absolute =
        !is_blank(reference.host) || !is_blank(reference.port) || reference.path.starts_with(b"/");
    let has_host = !is_blank(base.host) || !is_blank(base.port);
    let drops_excess = is_absolute || base.path.starts_with(b"/") || has_host && !own.is_empty();
    let mut path = match own[..] {
        _ if is_absolute => without_dots(&own, true),
        [] if query.is_some() => of_base.clone(),
        [] => without_dots(&of_base, drops_excess),
        _ => without_dots(&[directory(&of_base), &own].concat(), drops_excess),
    };
    let is_gone = is_absolute && path.is_empty() && !own.contains(&b'/');
    if drops_excess
        && (of_base.starts_with(b"/") || own.starts_with(b"/"))
        && !path.starts_with(b"/")
        && !is_gone
    {
        path.insert(0, b'/');
    }
    let (host, path) = path.split_at(memchr::memchr(b'/', &path).unwrap_or(path.len()));
    // With only a query, the first segment becomes the host even if it stays in the path.
    let path = if own.is_empty() && query.is_some() { base.path } else { path };
    let text_has_user = host.contains(&b'@');
    let mut pieces = host.split(|&byte| byte == b'@');
    let (user, host) = match (pieces.next(), pieces.next()) {
        (Some(user @ [_, ..]), Some(host)) => (Some(user), host),
        _ if reference.scheme.is_none() => (base.userinfo, host),
        _ => (None, host),
    };
    // With a user and no host, nothing puts the path's first slash back.
    let is_rootless = host.is_empty() && !of_base.starts_with(b"/") && !is_absolute && text_has_user;
    let path = if is_rootless { path.strip_prefix(b"/").unwrap_or(path) } else { path };
    let userinfo = if own.is_empty() && query.is_some() { user } else { reference.userinfo.or(user) };
    let query = if own.is_empty() { query.or(base.query) } else { query };
    let target = Parts { scheme: base.scheme, userinfo, host: Some(host), port: None, path, query, fragment };
    Some(written(&target, slashes))
}

fn host_and_path(parts: &Parts<'_>) -> Vec<u8> {
    let mut host = in_final_form(parts.host.unwrap_or_default());
    host.extend(parts.port.filter(|port| !port.is_empty()).iter().flat_map(|port| [b":", *port].concat()));
    let needs_slash = match parts.path {
        [] => host.starts_with(b"["),
        [first, ..] => *first != b'/' && !host.is_empty(),
    };
    [&host, &b"/"[..usize::from(needs_slash)], parts.path].concat()
}

/// The first segment, which is the host or else empty, can be removed like any other.
fn without_dots(path: &[u8], drops_excess: bool) -> Vec<u8> {
    let mut stack = Stack::default();
    stack.walk(path, Options { keeps_excess_dotdot: !drops_excess, ..Options::default() });
    let mut result = stack.segments.join(&b'/');
    let is_directory = [&b"/"[..], b"/.", b"/.."].iter().any(|end| path.ends_with(end));
    if is_directory && !stack.segments.is_empty() && !result.ends_with(b"/") {
        result.push(b'/');
    }
    result
}
