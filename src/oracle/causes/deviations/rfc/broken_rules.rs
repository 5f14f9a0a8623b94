//! Names the rule of the grammar that a parser does not enforce.
//!
//! A parser accepts `http://a|b.example/` and gives the host `a|b.example`. No switch of its model accounts for that,
//! and none has to: the reading is the plain split. What is left to say is that the rule `reg-name` is broken.

use crate::model::{Component, Reading, Request, Standard};
use crate::operations::plain_split::{has_colon_in_first_segment, invalid_components, stray_bytes};
use crate::oracle::causes::Example::{Parse, Resolve};
use crate::oracle::causes::{Cause, Clause::Rfc, Stance};
use crate::strict::split;

pub(crate) static ALL: &[&Cause] = &[
    &CONTROL,
    &IPV6,
    &IPVFUTURE,
    &USERINFO,
    &REG_NAME,
    &PORT,
    &PATH,
    &FIRST_SEGMENT,
    &QUERY,
    &FRAGMENT,
    &ESCAPE,
    &ACCEPTS_INVALID,
];

const URLLIB: (&str, &str) = ("python-urllib", "the section `URL parsing security` of its manual");
const PHP: (&str, &str) = ("php", "its manual, which says that `parse_url` is not meant to validate");
const NODE: (&str, &str) = ("node-legacy", "the documentation of `url.parse`, which calls it lenient");
const JAVA: (&str, &str) = ("java-url", "the Javadoc of `URL`, which leaves escaping to the caller");

/// Some libraries say that they do not validate, and one only that it does not mind what is left unescaped.
const UNVALIDATED: Stance = Stance::Intended(&[URLLIB, PHP, NODE]);
const UNESCAPED: Stance = Stance::Intended(&[URLLIB, PHP, NODE, JAVA]);

static CONTROL: Cause = Cause {
    name: "accepts-invalid-control",
    text: "A raw control character is accepted, and handed on. No component may hold one.",
    clauses: &[Rfc(3986, "2")],
    examples: &[Parse("http://a.example/a\x01b")],
    stance: UNVALIDATED,
};

static IPV6: Cause = Cause {
    name: "accepts-invalid-ipv6",
    text: "A host that starts with `[` is accepted although it is no IPv6 address in brackets.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[1::2::3]/")],
    stance: UNVALIDATED,
};

static IPVFUTURE: Cause = Cause {
    name: "accepts-invalid-ipvfuture",
    text: "A host that starts with `[v` is accepted although it breaks the rule `IPvFuture`.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[v1.a|b]/")],
    stance: UNVALIDATED,
};

static USERINFO: Cause = Cause {
    name: "accepts-invalid-userinfo",
    text: "A userinfo is accepted with a raw character that the rule `userinfo` does not have.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[Parse("http://a|b@a.example/")],
    stance: UNESCAPED,
};

static REG_NAME: Cause = Cause {
    name: "accepts-invalid-reg-name",
    text: "A host is accepted with a raw character that the rule `reg-name` does not have.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a|b.example/")],
    stance: UNVALIDATED,
};

static PORT: Cause = Cause {
    name: "accepts-invalid-port",
    text: "A port is accepted that is not all digits.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:8a/")],
    stance: UNVALIDATED,
};

static PATH: Cause = Cause {
    name: "accepts-invalid-pchar",
    text: "A path is accepted with a raw character that the rule `pchar` does not have.",
    clauses: &[Rfc(3986, "3.3")],
    examples: &[Parse("http://a.example/a b")],
    stance: UNESCAPED,
};

static FIRST_SEGMENT: Cause = Cause {
    name: "accepts-invalid-first-segment",
    text: "A relative path is accepted with a colon in its first segment, where others may find a scheme.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Parse("1:p")],
    stance: UNVALIDATED,
};

static QUERY: Cause = Cause {
    name: "accepts-invalid-query",
    text: "A query is accepted with a raw character that the rule `query` does not have.",
    clauses: &[Rfc(3986, "3.4")],
    examples: &[Parse("http://a.example/?a b")],
    stance: UNESCAPED,
};

static FRAGMENT: Cause = Cause {
    name: "accepts-invalid-fragment",
    text: "A fragment is accepted with a raw character that the rule `fragment` does not have.",
    clauses: &[Rfc(3986, "3.5")],
    examples: &[Parse("http://a.example/#a b")],
    stance: UNESCAPED,
};

static ESCAPE: Cause = Cause {
    name: "accepts-invalid-escape",
    text: "A `%` that two hexadecimal digits do not follow is accepted, and handed on.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Parse("http://a.example/#%")],
    stance: UNVALIDATED,
};

/// For what the rules above do not cover, such as a part of a base that is not in the result.
pub(crate) static ACCEPTS_INVALID: Cause = Cause {
    name: "accepts-invalid",
    text: "The parser accepts an input that breaks the grammar, and reads it as a plain split does.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Resolve("/p", "http://a.example/a b")],
    stance: UNVALIDATED,
};

pub(crate) static RELATIVE_BASE_ACCEPTED: Cause = Cause {
    name: "relative-base-accepted",
    text: "A reference is resolved against a base that has no scheme. RFC 3986 asks for an absolute base, and says \
           nothing of the result without one, so that result is not judged.",
    clauses: &[Rfc(3986, "5.1")],
    examples: &[Resolve("q", "/p/")],
    stance: Stance::Permitted,
};

/// The first rule that this component of a reading breaks, if it breaks one.
pub(crate) fn in_component(component: Component, reading: &Reading) -> Option<&'static Cause> {
    let parts = reading.parts();
    if !invalid_components(&parts).contains(component) {
        return None;
    }
    let value = reading.value(component).unwrap_or_default();
    let has_stray_byte = stray_bytes(component, value).any(|byte| byte != b'%');
    Some(match (component, value) {
        _ if value.iter().any(u8::is_ascii_control) => &CONTROL,
        (Component::Host, [b'[', b'v' | b'V', ..]) => &IPVFUTURE,
        (Component::Host, [b'[', ..]) => &IPV6,
        (Component::Port, _) => &PORT,
        (Component::Path, _) if !has_stray_byte && has_colon_in_first_segment(&parts) => &FIRST_SEGMENT,
        _ if !has_stray_byte => &ESCAPE,
        (Component::Userinfo, _) => &USERINFO,
        (Component::Host, _) => &REG_NAME,
        (Component::Path, _) => &PATH,
        (Component::Query, _) => &QUERY,
        _ => &FRAGMENT,
    })
}

/// Whether a field in another spelling still breaks the rule, so that a check is missing besides. An escaped control
/// does not. `[v1.a|b]` without its brackets still has the `|`.
pub(crate) fn is_still_broken(rule: &Cause, component: Component, respelled: &Reading) -> bool {
    in_component(component, respelled)
        .is_some_and(|broken| broken == rule || rule == &IPV6 || rule == &IPVFUTURE)
}

/// Whether the request is one to which RFC 3986 has no answer, because its base is not absolute.
pub(crate) fn has_relative_base(standard: Standard, request: &Request<'_>) -> bool {
    standard == Standard::Rfc3986 && request.base().is_some_and(|base| split::scheme(base).0.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operations::plain_split;

    #[test]
    fn each_example_breaks_its_own_rule_and_no_other() {
        for &cause in ALL.iter().filter(|&&cause| cause != &ACCEPTS_INVALID) {
            let reading = plain_split::reference(&cause.examples[0].case().input);
            let broken =
                Component::OF_URL.into_iter().filter_map(|component| in_component(component, &reading));
            assert_eq!(Vec::from_iter(broken.map(|rule| rule.name)), [cause.name]);
        }
    }
}
