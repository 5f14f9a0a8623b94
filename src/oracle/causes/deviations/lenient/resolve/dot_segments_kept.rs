//! Deviations that leave `.` and `..` in the target for some kinds of reference.

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::shared::url_predicates::is_relative_path;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static NETWORK_DOTS_KEPT: Cause = Cause {
    name: "network-dots-kept",
    text: "Dot segments stay in a reference that has an authority.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/p/../q", "http://a.example/")],
    stance: Stance::Intended(&[
        ("ruby", "the source of `merge`, which follows section 5.2 of RFC 2396"),
        ("java-uri", "the Javadoc of `URI.resolve`, on a reference with an authority"),
        ("java-url", "the Javadoc of `URL(URL, String)`, which cleans only relative paths"),
    ]),
};

pub(super) static ABSOLUTE_DOTS_KEPT: Cause = Cause {
    name: "absolute-dots-kept",
    text: "Dot segments stay in a reference that has a scheme.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("file:/p/../q", "http://a.example/")],
    stance: Stance::Intended(&[
        ("ruby", "the source of `merge`, which follows section 5.2 of RFC 2396"),
        ("java-uri", "the Javadoc of `URI.resolve`, on a reference that is absolute"),
        ("java-url", "the Javadoc of `URL(URL, String)`, which cleans only relative paths"),
    ]),
};

pub(super) static ROOTED_DOTS_KEPT: Cause = Cause {
    name: "rooted-dots-kept",
    text: "Dot segments stay in a reference whose path starts with `/`, as in RFC 2396.",
    clauses: &[Rfc(3986, "5.2.2"), Rfc(2396, "5.2")],
    examples: &[Resolve("/p/../q", "http://a.example/")],
    stance: Stance::Intended(&[
        ("java-uri", "the Javadoc of `URI.resolve`, on an absolute path"),
        ("java-url", "the Javadoc of `URL(URL, String)`, which cleans only relative paths"),
    ]),
};

pub(super) static DOTS_KEPT_WITHOUT_BASE_PATH: Cause = Cause {
    name: "dots-kept-without-base-path",
    text: "Dot segments stay in the reference if the base has no directory.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("p/../q", "http://a.example")],
    stance: Stance::Bug,
};

pub(super) fn keeps(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> bool {
    let is_rooted_path = reference.scheme.or(reference.host).is_none() && reference.path.starts_with(b"/");
    reference.host.is_some() && switches.fire(&NETWORK_DOTS_KEPT)
        || reference.scheme.is_some() && switches.fire(&ABSOLUTE_DOTS_KEPT)
        || is_rooted_path && switches.fire(&ROOTED_DOTS_KEPT)
        || is_relative_path(reference)
            && !base.path.contains(&b'/')
            && switches.fire(&DOTS_KEPT_WITHOUT_BASE_PATH)
}
