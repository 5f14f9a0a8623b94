//! Deviations in which parts of the base and of the reference make the target.

use super::{Switches, dots};
use crate::causes::Clause::Rfc;
use crate::causes::Example::Resolve;
use crate::causes::{Cause, Stance};
use crate::model::{ComponentSet, Reading};
use crate::strict::{parts::Parts, split};

pub(super) static ALL: &[&Cause] = &[&UNKNOWN_BASE_IGNORED, &OPAQUE_BASE_IGNORED, &SAME_SCHEME_IGNORED, &EMPTY_AUTHORITY_IGNORED, &EMPTY_QUERY_IGNORED, &QUERY_DROPS_LAST_SEGMENT, &EMPTY_REFERENCE_DROPS_LAST_SEGMENT, &BASE_FRAGMENT_KEPT, &BASE_QUERY_KEPT, &BASE_CREDENTIALS_KEPT, &BASE_PORT_KEPT, &BASE_PATH_KEPT, &TARGET_PATH_ROOTED, &TARGET_READ_AGAIN, ];

static UNKNOWN_BASE_IGNORED: Cause = Cause {
    name: "unknown-base-ignored",
    text: "Against a base whose scheme the parser does not list, the reference comes back unresolved. Resolution \
           does not depend on the scheme.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("q", "x://a.example/p")],
    stance: Stance::Bug,
};

static OPAQUE_BASE_IGNORED: Cause = Cause {
    name: "opaque-base-ignored",
    text: "Against a base with no slash after its scheme, the reference comes back unresolved, as in RFC 2396.",
    clauses: &[Rfc(3986, "5.2.2"), Rfc(2396, "5.2")],
    examples: &[Resolve("q", "x:p/r")],
    stance: Stance::Bug,
};

static SAME_SCHEME_IGNORED: Cause = Cause {
    name: "same-scheme-ignored",
    text: "A reference with the scheme of its base is taken as relative, as the standard lets a parser that is \
           not strict do.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("http:q", "http://a.example/p/r")],
    stance: Stance::Permitted,
};

static EMPTY_AUTHORITY_IGNORED: Cause = Cause {
    name: "empty-authority-ignored",
    text: "An empty authority in the reference counts as none, so the base's host stays. It should replace the \
           base's.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("///q", "http://a.example/p")],
    stance: Stance::Bug,
};

static EMPTY_QUERY_IGNORED: Cause = Cause {
    name: "empty-query-ignored",
    text: "An empty query in the reference counts as none, so the base's query stays. It should replace the \
           base's.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("?", "http://a.example/p?q")],
    stance: Stance::Bug,
};

static QUERY_DROPS_LAST_SEGMENT: Cause = Cause {
    name: "query-drops-last-segment",
    text: "A reference that is only a query leads to the base's directory, as in RFC 2396. The base's path should \
           stay whole.",
    clauses: &[Rfc(3986, "5.2.2"), Rfc(2396, "5.2")],
    examples: &[Resolve("?q", "http://a.example/p/r")],
    stance: Stance::Bug,
};

static EMPTY_REFERENCE_DROPS_LAST_SEGMENT: Cause = Cause {
    name: "empty-reference-drops-last-segment",
    text: "A reference with no path and no query leads to the base's directory. It should lead to the base \
           itself.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("", "http://a.example/p/r?q")],
    stance: Stance::Bug,
};

static BASE_FRAGMENT_KEPT: Cause = Cause {
    name: "base-fragment-kept",
    text: "If the reference has no path and no fragment, the base's fragment stays. It should never be inherited.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("", "http://a.example/p#f")],
    stance: Stance::Bug,
};

static BASE_QUERY_KEPT: Cause = Cause {
    name: "base-query-kept",
    text: "The base's query stays although the reference has an authority or a path.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example", "http://a.example/p?q")],
    stance: Stance::Bug,
};

static BASE_CREDENTIALS_KEPT: Cause = Cause {
    name: "base-credentials-kept",
    text: "The base's userinfo is carried over to the host that the reference names.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/", "http://u:p@a.example/")],
    stance: Stance::Bug,
};

static BASE_PORT_KEPT: Cause = Cause {
    name: "base-port-kept",
    text: "The base's port is carried over to the host that the reference names.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/", "x://a.example:81/")],
    stance: Stance::Bug,
};

static BASE_PATH_KEPT: Cause = Cause {
    name: "base-path-kept",
    text: "The base's path stays if the reference has an authority and no path.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example", "http://a.example/p")],
    stance: Stance::Bug,
};

static TARGET_PATH_ROOTED: Cause = Cause {
    name: "target-path-rooted",
    text: "A target path that does not start with `/` is given one.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("q", "file:p/r")],
    stance: Stance::Bug,
};

static TARGET_READ_AGAIN: Cause = Cause {
    name: "target-read-again",
    text: "The target is written as text and split again, so a path that starts with `//` becomes a host.",
    clauses: &[Rfc(3986, "3.3"), Rfc(3986, "5.3")],
    examples: &[Resolve("/.//b.example/", "file:/")],
    stance: Stance::Bug,
};


/// `by_rfc` resolves what is left when the lenient habits have had their say on the two texts.
pub(in crate::causes::deviations) fn resolve(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
    by_rfc: fn(&Parts<'_>, &Parts<'_>, &mut Switches<'_>) -> Reading,
) -> Reading {
    let is_listed = base.scheme.is_none_or(|scheme| crate::whatwg::is_special(&scheme.to_ascii_lowercase()));
    let is_opaque = base.scheme.is_some() && base.host.is_none() && !base.path.starts_with(b"/");
    if (!is_listed || *base == Parts::default()) && switches.fire(&UNKNOWN_BASE_IGNORED) || is_opaque && switches.fire(&OPAQUE_BASE_IGNORED) {
        return Reading::from_parts(reference, ComponentSet::default());
    }
    let mut reference = *reference;
    let is_same_scheme = reference.scheme.zip(base.scheme).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    if is_same_scheme && reference.host.is_none_or(<[u8]>::is_empty) && switches.fire(&SAME_SCHEME_IGNORED) {
        reference.scheme = None;
    }
    let has_empty_authority = reference.host == Some(b"") && reference.userinfo.or(reference.port).is_none();
    if has_empty_authority && reference.scheme.is_none() && switches.fire(&EMPTY_AUTHORITY_IGNORED) {
        reference.host = None;
    }
    let is_local = reference.scheme.or(reference.host).is_none();
    let has_no_path = is_local && reference.path.is_empty();
    if has_no_path && reference.query == Some(b"") && base.query.is_some() && switches.fire(&EMPTY_QUERY_IGNORED) {
        reference.query = None;
    }
    let to_directory = if reference.query.is_some() { &QUERY_DROPS_LAST_SEGMENT } else { &EMPTY_REFERENCE_DROPS_LAST_SEGMENT };
    let mut base = *base;
    if has_no_path && (!base.path.ends_with(b"/") || base.query.is_some()) && switches.fire(to_directory) {
        base.path = &base.path[..memchr::memrchr(b'/', base.path).map_or(0, |slash| slash + 1)];
        base.query = None;
    }
    let target = by_rfc(&base, &reference, switches);
    let path = dots::target_path(&base, &reference, switches);
    let mut parts = Parts { path: path.as_deref().unwrap_or(target.parts().path), ..target.parts() };
    let names_host = reference.scheme.is_none() && reference.host.is_some();
    let mut inherit = |applies: bool, cause, own: &mut Option<_>, of_base: Option<_>| {
        if applies && of_base.is_some() && *own != of_base && switches.fire(cause) {
            *own = of_base;
        }
    };
    let is_blank = |field: Option<&[u8]>| field.is_none_or(<[u8]>::is_empty);
    inherit(has_no_path && is_blank(reference.fragment), &BASE_FRAGMENT_KEPT, &mut parts.fragment, base.fragment);
    inherit(reference.scheme.is_none() && reference.query.is_none(), &BASE_QUERY_KEPT, &mut parts.query, base.query);
    inherit(names_host && reference.userinfo.is_none(), &BASE_CREDENTIALS_KEPT, &mut parts.userinfo, base.userinfo);
    inherit(names_host && is_blank(reference.port), &BASE_PORT_KEPT, &mut parts.port, base.port);
    if names_host && parts.path.is_empty() && !base.path.is_empty() && switches.fire(&BASE_PATH_KEPT) {
        parts.path = base.path;
    }
    let rooted = [b"/", parts.path].concat();
    if !matches!(parts.path, [] | [b'/', ..]) && switches.fire(&TARGET_PATH_ROOTED) {
        parts.path = &rooted;
    }
    if is_blank(parts.host) && parts.userinfo.or(parts.port).is_none() && parts.path.starts_with(b"//") && switches.fire(&TARGET_READ_AGAIN) {
        parts = Parts { scheme: parts.scheme, query: parts.query, fragment: parts.fragment, ..split::from_authority(&parts.path[2..]) };
    }
    Reading::from_parts(&parts, target.invalid)
}
