//! Deviations that merge nothing, and all but ignore either the base or the reference.

use crate::model::{ComponentSet, Reading};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::{is_blank, is_slashed};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::{parts::Parts, split};

pub(super) static UNKNOWN_BASE_IGNORED: Cause = Cause {
    name: "unknown-base-ignored",
    text: "Against a base whose scheme the parser does not list, the reference comes back unresolved. Resolution \
           does not depend on the scheme.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("q", "x://a.example/p")],
    stance: Stance::Intended(&[("python-urllib", "the list of supported schemes at the top of its manual")]),
};

pub(super) static OPAQUE_BASE_IGNORED: Cause = Cause {
    name: "opaque-base-ignored",
    text: "Against a base with no slash after its scheme, the reference comes back unresolved, as in RFC 2396.",
    clauses: &[Rfc(3986, "5.2.2"), Rfc(2396, "5.2")],
    examples: &[Resolve("q", "x:p/r")],
    stance: Stance::Intended(&[("java-uri", "the Javadoc of `URI.resolve`, on an opaque base")]),
};

pub(super) static OPAQUE_BASE_PATH_WINS: Cause = Cause {
    name: "opaque-base-path-wins",
    text: "Against a base with no slash after its scheme, the reference's path is ignored.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("q", "x:p")],
    stance: Stance::Bug,
};

pub(super) static MAILTO_BASE_IGNORED: Cause = Cause {
    name: "mailto-base-ignored",
    text: "Against a mailto base, the reference replaces the whole path.",
    clauses: &[Rfc(3986, "5.2.3")],
    examples: &[Resolve("q", "mailto:/p/r")],
    stance: Stance::Bug,
};

pub(super) static FIRST_SEGMENT_AS_HOST: Cause = Cause {
    name: "first-segment-as-host",
    text: "If a reference has another scheme of the web and no host, the first segment of its path becomes the \
           host.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("ws:b.example/p", "http://a.example/")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the case `https:/a/b/c/d` in Node's `test-url-relative.js`",
    )]),
};

pub(super) fn target(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Option<Reading> {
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
