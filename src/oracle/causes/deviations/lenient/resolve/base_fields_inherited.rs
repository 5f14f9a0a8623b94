//! Deviations that carry a field of the base into the target, where the reference should have replaced it.

use crate::model::{ComponentSet, Reading};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::path_segments::directory;
use crate::oracle::causes::shared::url_predicates::{has_no_path, is_blank, is_same};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static BASE_FRAGMENT_KEPT: Cause = Cause {
    name: "base-fragment-kept",
    text: "If the reference has no path and no fragment, the base's fragment stays. It should never be inherited.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("", "http://a.example/p#f")],
    stance: Stance::Intended(&[("python-urllib", "the empty reference in its test `test_RFC1808`")]),
};

pub(super) static BASE_CREDENTIALS_KEPT: Cause = Cause {
    name: "base-credentials-kept",
    text: "The base's userinfo is carried over to the host that the reference names.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/", "http://u:p@a.example/")],
    stance: Stance::Bug,
};

pub(super) static SAME_HOST_CREDENTIALS_KEPT: Cause = Cause {
    name: "same-host-credentials-kept",
    text: "The base's userinfo stays if the reference names the base's own scheme and host.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("http://a.example/q", "http://u:p@a.example/")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the history of `url.resolve` in Node's documentation, on `auth`",
    )]),
};

pub(super) static BASE_HOST_KEPT: Cause = Cause {
    name: "base-host-kept",
    text: "If the reference's authority has an empty host, its userinfo and port are put with the base's host.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//u@/q", "http://a.example/p")],
    stance: Stance::Bug,
};

pub(super) static BASE_PORT_KEPT: Cause = Cause {
    name: "base-port-kept",
    text: "The base's port is carried over to the host that the reference names.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/", "x://a.example:81/")],
    stance: Stance::Bug,
};

pub(super) static EMPTY_AUTHORITY_KEEPS_PATH: Cause = Cause {
    name: "empty-authority-keeps-path",
    text: "A reference with an empty authority and no path replaces the base's host, but keeps its path.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//", "ftp://a.example/p")],
    stance: Stance::Bug,
};

pub(super) static BASE_PASSWORD_KEPT: Cause = Cause {
    name: "base-password-kept",
    text: "The base's password is carried over to the user and the host that the reference names.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//v@b.example/", "http://u:p@a.example/")],
    stance: Stance::Bug,
};

pub(super) fn apply<'a>(
    mut target: Parts<'a>,
    base: &Parts<'a>,
    reference: &Parts<'_>,
    switches: &mut Switches<'_>,
) -> Reading {
    let mut inherit = |cause, own: &mut Option<_>, of_base: Option<_>| {
        if of_base.is_some() && *own != of_base && switches.fire(cause) {
            *own = of_base;
        }
    };
    if has_no_path(reference) && is_blank(reference.fragment) {
        inherit(&BASE_FRAGMENT_KEPT, &mut target.fragment, base.fragment);
    }
    if reference.scheme.is_none() && reference.host.is_some() {
        if is_blank(reference.userinfo) {
            inherit(&BASE_CREDENTIALS_KEPT, &mut target.userinfo, base.userinfo);
        }
        if is_blank(reference.userinfo) && is_same(reference.host, base.host) {
            inherit(&SAME_HOST_CREDENTIALS_KEPT, &mut target.userinfo, base.userinfo);
        }
        if is_blank(reference.port) {
            inherit(&BASE_PORT_KEPT, &mut target.port, base.port);
        }
        if is_blank(reference.host) {
            inherit(&BASE_HOST_KEPT, &mut target.host, base.host);
            if target.path.is_empty() && !base.path.is_empty() && switches.fire(&EMPTY_AUTHORITY_KEEPS_PATH) {
                target.path = if reference.query.is_some() { directory(base.path) } else { base.path };
            }
        }
    }
    let credentials = with_base_password(base, reference, switches);
    // Only a reference whose empty host was overlooked, such as `http://u@`, has a userinfo and no host.
    let is_merged = !reference.path.is_empty()
        || reference.query.is_none() && !(target.path.is_empty() && is_blank(base.host));
    let stray =
        reference.userinfo.filter(|userinfo| reference.host.is_none() && !userinfo.is_empty() && is_merged);
    let userinfo = credentials.as_deref().or(stray).or(target.userinfo);
    Reading::from_parts(&Parts { userinfo, ..target }, ComponentSet::default())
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
