//! Deviations in which parts of the base and of the reference make the target.

use super::borders::is_slashed;
use super::{Switches, dots, merging, splicing};
use crate::causes::Clause::Rfc;
use crate::causes::Example::Resolve;
use crate::causes::{Cause, Stance};
use crate::model::{Component, ComponentSet, Reading};
use crate::strict::{parts::Parts, split};

pub(super) static ALL: &[&Cause] = &[
    &UNKNOWN_BASE_IGNORED,
    &OPAQUE_BASE_IGNORED,
    &SAME_SCHEME_IGNORED,
    &EMPTY_AUTHORITY_IGNORED,
    &EMPTY_QUERY_IGNORED,
    &QUERY_DROPS_LAST_SEGMENT,
    &EMPTY_REFERENCE_DROPS_LAST_SEGMENT,
    &BASE_FRAGMENT_KEPT,
    &BASE_CREDENTIALS_KEPT,
    &BASE_PORT_KEPT,
    &TARGET_PATH_ROOTED,
    &BARE_SLASHES_IGNORED,
    &EMPTY_AUTHORITY_KEEPS_PATH,
    &OPAQUE_BASE_PATH_WINS,
    &MAILTO_BASE_IGNORED,
    &FIRST_SEGMENT_AS_HOST,
    &COLON_GUARDED,
    &OPAQUE_BASE_REFUSES_QUERY,
    &BASE_HOST_KEPT,
    &HOSTLESS_AUTHORITY_IGNORED,
    &SAME_SCHEME_SLASHES_IGNORED,
    &BASE_PASSWORD_KEPT,
    &SAME_HOST_CREDENTIALS_KEPT,
];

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

pub(super) static TARGET_PATH_ROOTED: Cause = Cause {
    name: "target-path-rooted",
    text: "A target path that does not start with `/` is given one.",
    clauses: &[Rfc(3986, "5.2.4")],
    examples: &[Resolve("q", "file:p/r")],
    stance: Stance::Bug,
};

static BARE_SLASHES_IGNORED: Cause = Cause {
    name: "bare-slashes-ignored",
    text: "A reference with an empty authority and no path counts as if it had neither, so the base's host stays.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//", "http://a.example/p/?q")],
    stance: Stance::Bug,
};

static EMPTY_AUTHORITY_KEEPS_PATH: Cause = Cause {
    name: "empty-authority-keeps-path",
    text: "A reference with an empty authority and no path replaces the base's host, but keeps its path.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//", "ftp://a.example/p")],
    stance: Stance::Bug,
};

static OPAQUE_BASE_PATH_WINS: Cause = Cause {
    name: "opaque-base-path-wins",
    text: "Against a base with no slash after its scheme, the reference's path is ignored.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("q", "x:p")],
    stance: Stance::Bug,
};

static MAILTO_BASE_IGNORED: Cause = Cause {
    name: "mailto-base-ignored",
    text: "Against a mailto base, the reference replaces the whole path.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "mailto:/p/r")],
    stance: Stance::Bug,
};

static FIRST_SEGMENT_AS_HOST: Cause = Cause {
    name: "first-segment-as-host",
    text: "If a reference has another scheme of the web and no host, the first segment of its path becomes the \
           host.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("ws:b.example/p", "http://a.example/")],
    stance: Stance::Bug,
};

static COLON_GUARDED: Cause = Cause {
    name: "colon-guarded",
    text: "A target without a scheme gets `./` before a first segment with a colon, so that it cannot be read as \
           a scheme.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Resolve("./p:q", "r")],
    stance: Stance::Permitted,
};

static OPAQUE_BASE_REFUSES_QUERY: Cause = Cause {
    name: "opaque-base-refuses-query",
    text: "Against a base with no slash after its scheme, a reference with a query is refused.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("?q", "x:p")],
    stance: Stance::Bug,
};

static BASE_HOST_KEPT: Cause = Cause {
    name: "base-host-kept",
    text: "If the reference's authority has an empty host, its userinfo and port are put with the base's host.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//u@/q", "http://a.example/p")],
    stance: Stance::Bug,
};

static HOSTLESS_AUTHORITY_IGNORED: Cause = Cause {
    name: "hostless-authority-ignored",
    text: "A reference that has an authority but no host counts as if it had no authority.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("://", "http://a.example/p")],
    stance: Stance::Bug,
};

static SAME_SCHEME_SLASHES_IGNORED: Cause = Cause {
    name: "same-scheme-slashes-ignored",
    text: "A reference with the scheme of its base, an empty host and no path leads to the base, with any userinfo that it brings.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("http://", "http://a.example/p")],
    stance: Stance::Bug,
};

static BASE_PASSWORD_KEPT: Cause = Cause {
    name: "base-password-kept",
    text: "The base's password is carried over to the user and the host that the reference names.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//v@b.example/", "http://u:p@a.example/")],
    stance: Stance::Bug,
};

static SAME_HOST_CREDENTIALS_KEPT: Cause = Cause {
    name: "same-host-credentials-kept",
    text: "The base's userinfo stays if the reference names the base's own scheme and host.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("http://a.example/q", "http://u:p@a.example/")],
    stance: Stance::Bug,
};

type Resolver = fn(&Parts<'_>, &Parts<'_>, &mut Switches<'_>) -> Reading;

/// `by_rfc` resolves what is left when the lenient habits have had their say on the two texts.
pub(in crate::causes::deviations) fn resolve(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
    by_rfc: Resolver,
) -> Reading {
    if let Some(target) = without_merge(base, reference, switches) {
        return target;
    }
    let is_empty = *reference == Parts::default();
    let reference = as_understood(base, *reference, switches);
    let [base_path, path] = merging::prepared(base, &reference, switches);
    let (mut base, mut reference) = (Parts { path: &base_path, ..*base }, Parts { path: &path, ..reference });
    if let Some(target) = splicing::into_fragment(&base, &reference, switches) {
        return target;
    }
    let has_no_path = reference.scheme.or(reference.host).is_none() && reference.path.is_empty();
    if has_no_path
        && reference.query == Some(b"")
        && base.query.is_some()
        && switches.fire(&EMPTY_QUERY_IGNORED)
    {
        reference.query = None;
    }
    let to_directory = if reference.query.is_some() {
        &QUERY_DROPS_LAST_SEGMENT
    } else {
        &EMPTY_REFERENCE_DROPS_LAST_SEGMENT
    };
    let whole_base = base;
    if has_no_path && (!base.path.ends_with(b"/") || base.query.is_some()) && switches.fire(to_directory) {
        let is_bare = base.host.is_some() && base.path.is_empty() && reference.query.is_some();
        (base.path, base.query) = (if is_bare { b"/" } else { directory(base.path) }, None);
    }
    if has_no_path
        && reference.query.is_none()
        && base.path == b"//"
        && switches.fire(&merging::CLIMB_LOSES_EMPTY_SEGMENT)
    {
        base.path = b"/";
    }
    let mut target = by_rfc(&base, &reference, switches);
    if base.is_opaque() && reference.query.is_some() && switches.fire(&OPAQUE_BASE_REFUSES_QUERY) {
        target.invalid.insert(Component::Acceptance);
    }
    let path = dots::target_path(&base, &reference, is_empty, switches);
    let parts = Parts { path: path.as_deref().unwrap_or(target.parts().path), ..target.parts() };
    let parts = with_leftovers(parts, &whole_base, &reference, switches);
    let credentials = with_base_password(&whole_base, &reference, switches);
    // Only a reference whose empty host was overlooked has a userinfo and no host.
    let is_merged = !reference.path.is_empty()
        || reference.query.is_none() && !(parts.path.is_empty() && is_blank(base.host));
    let stray =
        reference.userinfo.filter(|userinfo| reference.host.is_none() && !userinfo.is_empty() && is_merged);
    let parts = Parts { userinfo: credentials.as_deref().or(stray).or(parts.userinfo), ..parts };
    let is_rootless = !matches!(parts.path, [] | [b'/', ..]);
    let prefix: &[u8] = match () {
        () if is_rootless && switches.fire(&TARGET_PATH_ROOTED) => b"/",
        () if crate::parsers::plain::has_colon_in_first_segment(&parts) && switches.fire(&COLON_GUARDED) => {
            b"./"
        }
        () => b"",
    };
    Reading::from_parts(&Parts { path: &[prefix, parts.path].concat(), ..parts }, target.invalid)
}

pub(super) fn is_blank(field: Option<&[u8]>) -> bool {
    field.is_none_or(<[u8]>::is_empty)
}

pub(super) fn directory(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)]
}

/// The target, where one of the two texts is all but ignored.
fn without_merge(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> Option<Reading> {
    let scheme = base.scheme.map(<[u8]>::to_ascii_lowercase);
    let is_listed = scheme.as_deref().is_none_or(crate::whatwg::is_special) && *base != Parts::default();
    let own_scheme = reference.scheme.map(<[u8]>::to_ascii_lowercase);
    let is_other_web_scheme =
        own_scheme != scheme && own_scheme.as_deref().is_some_and(|own| is_slashed(own) && own != b"file");
    let text;
    let parts = if !is_listed && switches.fire(&UNKNOWN_BASE_IGNORED)
        || base.is_opaque() && switches.fire(&OPAQUE_BASE_IGNORED)
    {
        *reference
    } else if base.is_opaque()
        && !base.path.is_empty()
        && reference.scheme.or(reference.query).is_none()
        && switches.fire(&OPAQUE_BASE_PATH_WINS)
    {
        let Parts { userinfo, host, port, .. } = if reference.host.is_some() { *reference } else { *base };
        text = Parts { path: base.path, query: base.query, ..Parts::default() }.recompose();
        Parts { userinfo, host, port, path: &text, query: None, fragment: reference.fragment, ..*base }
    } else if scheme.as_deref() == Some(b"mailto")
        && reference.scheme.is_none()
        && switches.fire(&MAILTO_BASE_IGNORED)
    {
        text = Parts { query: None, fragment: None, ..*reference }.recompose();
        Parts { scheme: base.scheme, userinfo: None, host: None, port: None, path: &text, ..*reference }
    } else if is_other_web_scheme && is_blank(reference.host) && switches.fire(&FIRST_SEGMENT_AS_HOST) {
        let slashes = reference.path.iter().take_while(|&&byte| byte == b'/').count();
        let rest = &reference.path[slashes..];
        let (host, after) = split::cut(rest, memchr::memchr(b'/', rest));
        let after = after.unwrap_or_default();
        text = [b"/", after.strip_prefix(b"/").unwrap_or(after)].concat();
        Parts { host: Some(host), path: &text, ..*reference }
    } else {
        return None;
    };
    Some(Reading::from_parts(&parts, ComponentSet::default()))
}

/// The reference without what the parser overlooks in it.
fn as_understood<'a>(base: &Parts<'_>, mut reference: Parts<'a>, switches: &mut Switches<'_>) -> Parts<'a> {
    let is_same_scheme = reference.scheme.zip(base.scheme).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    if is_same_scheme && switches.fire(&SAME_SCHEME_IGNORED) {
        reference.scheme = None;
    }
    let is_hostless = reference.scheme.is_none() && reference.host == Some(b"");
    let is_empty = is_hostless && is_blank(reference.userinfo) && is_blank(reference.port);
    let is_rooted = reference.path.starts_with(b"/");
    if is_hostless
        && is_same_scheme
        && is_blank(reference.port)
        && !is_rooted
        && switches.fire(&SAME_SCHEME_SLASHES_IGNORED)
    {
        return Parts { host: None, port: None, ..reference };
    }
    let ignorers = [
        (is_empty, &EMPTY_AUTHORITY_IGNORED),
        (is_empty && reference.path.is_empty(), &BARE_SLASHES_IGNORED),
        (is_hostless, &HOSTLESS_AUTHORITY_IGNORED),
    ];
    if ignorers.into_iter().any(|(applies, cause)| applies && switches.fire(cause)) {
        reference = Parts { userinfo: None, host: None, port: None, ..reference };
    }
    reference
}

fn with_base_password(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Option<Vec<u8>> {
    let user = reference.userinfo.filter(|user| reference.scheme.is_none() && !user.contains(&b':'))?;
    let password = &base.userinfo?[memchr::memchr(b':', base.userinfo?)?..];
    switches.fire(&BASE_PASSWORD_KEPT).then(|| [user, password].concat())
}

/// The target with those fields of the base that the parser fails to drop.
fn with_leftovers<'a>(
    mut target: Parts<'a>,
    base: &Parts<'a>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Parts<'a> {
    let names_host = reference.scheme.is_none() && reference.host.is_some();
    let has_no_path = reference.scheme.or(reference.host).is_none() && reference.path.is_empty();
    let mut inherit = |applies: bool, cause, own: &mut Option<_>, of_base: Option<_>| {
        if applies && of_base.is_some() && *own != of_base && switches.fire(cause) {
            *own = of_base;
        }
    };
    inherit(
        has_no_path && is_blank(reference.fragment),
        &BASE_FRAGMENT_KEPT,
        &mut target.fragment,
        base.fragment,
    );
    inherit(
        names_host && is_blank(reference.userinfo),
        &BASE_CREDENTIALS_KEPT,
        &mut target.userinfo,
        base.userinfo,
    );
    let is_same_host = reference.host.zip(base.host).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    inherit(
        names_host && is_same_host && is_blank(reference.userinfo),
        &SAME_HOST_CREDENTIALS_KEPT,
        &mut target.userinfo,
        base.userinfo,
    );
    inherit(names_host && is_blank(reference.host), &BASE_HOST_KEPT, &mut target.host, base.host);
    inherit(names_host && is_blank(reference.port), &BASE_PORT_KEPT, &mut target.port, base.port);
    let is_bare = names_host && is_blank(reference.host) && target.path.is_empty();
    if is_bare && !base.path.is_empty() && switches.fire(&EMPTY_AUTHORITY_KEEPS_PATH) {
        target.path = if reference.query.is_some() { directory(base.path) } else { base.path };
    }
    target
}
