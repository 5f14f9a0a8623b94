//! Deviations that overlook the reference's scheme or its authority, so that the base's is used.

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::{is_blank, is_same};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static SAME_SCHEME_IGNORED: Cause = Cause {
    name: "same-scheme-ignored",
    text: "A reference with the scheme of its base is taken as relative, as the standard lets a parser that is \
           not strict do.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("http:q", "http://a.example/p/r")],
    stance: Stance::Permitted,
};

pub(super) static SAME_SCHEME_SLASHES_IGNORED: Cause = Cause {
    name: "same-scheme-slashes-ignored",
    text: "A reference with the scheme of its base, an empty host and no path leads to the base, with any userinfo that it brings.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("http://", "http://a.example/p")],
    stance: Stance::Bug,
};

pub(super) static EMPTY_AUTHORITY_IGNORED: Cause = Cause {
    name: "empty-authority-ignored",
    text: "An empty authority in the reference counts as none, so the base's host stays. It should replace the \
           base's.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("///q", "http://a.example/p")],
    stance: Stance::Intended(&[(
        "java-uri",
        "the Javadoc of `URI`, on an empty authority as redundant syntax",
    )]),
};

pub(super) static BARE_SLASHES_IGNORED: Cause = Cause {
    name: "bare-slashes-ignored",
    text: "A reference with an empty authority and no path counts as if it had neither, so the base's host stays.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//", "http://a.example/p/?q")],
    stance: Stance::Bug,
};

pub(super) static HOSTLESS_AUTHORITY_IGNORED: Cause = Cause {
    name: "hostless-authority-ignored",
    text: "A reference that has an authority but no host counts as if it had no authority.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("://", "http://a.example/p")],
    stance: Stance::Bug,
};

pub(super) fn apply<'a>(
    base: &Parts<'_>,
    mut reference: Parts<'a>,
    switches: &mut Switches<'_>,
) -> Parts<'a> {
    let is_same_scheme = is_same(reference.scheme, base.scheme);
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
    if is_empty && switches.fire(&EMPTY_AUTHORITY_IGNORED)
        || is_empty && reference.path.is_empty() && switches.fire(&BARE_SLASHES_IGNORED)
        || is_hostless && switches.fire(&HOSTLESS_AUTHORITY_IGNORED)
    {
        reference = Parts { userinfo: None, host: None, port: None, ..reference };
    }
    reference
}
