//! The ways in which a setter breaks a law. RFC 3986 has no setters to model, so each cause is proved on the URL
//! before the call, the value, and the URL after it.

use super::Clause::{Rfc, Url};
use super::{Cause, Example::On, Stance};
use crate::model::{Component, Op, Reading, Severity};
use crate::oracle::effect;
use crate::strict::percent::escape_at;
use crate::strict::resolve::remove_dot_segments;
use crate::whatwg::{self, percent};

pub(super) static ALL: &[&Cause] = &[
    &VALUE_NOT_CHECKED,
    &VALUE_NOT_NORMALIZED,
    &DOT_GUARD_LEFT,
    &VALUE_IGNORED,
    &VALUE_CUT,
    &TABS_DROPPED_FROM_VALUE,
    &COMPONENT_NOT_WRITTEN,
    &NULL_WRITTEN_AS_TEXT,
    &COLON_LEFT_IN_USER,
    &VALUE_MISREAD,
    &BLANK_PORT_IS_ZERO,
    &LATER_COMPONENTS_CLEARED,
];

pub(crate) static VALUE_NOT_CHECKED: Cause = Cause {
    name: "value-not-checked",
    text: "The setter takes a value with which the parser refuses the URL that it writes.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "host=[", "http://a.example/")],
    stance: Stance::Intended(&[("go", "`url.URL`, whose fields are set without a check")]),
};

pub(crate) static VALUE_NOT_NORMALIZED: Cause = Cause {
    name: "value-not-normalized",
    text: "The setter leaves a URL as parsing would not. The output is true to the object, and the parser reads \
           something else in it.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "hostname=0x1020304", "http://a.example/")],
    stance: Stance::Bug,
};

pub(crate) static DOT_GUARD_LEFT: Cause = Cause {
    name: "dot-guard-left",
    text: "The `/.` that kept a path from passing for a host is still written when there is no more need of it.",
    clauses: &[Url("URL serializer", "concept-url-serializer")],
    examples: &[On(Op::Set, "hostname=a.example", "x:/.//p")],
    stance: Stance::Bug,
};

static VALUE_IGNORED: Cause = Cause {
    name: "value-ignored",
    text: "The call does not fail, and changes nothing.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "port=81", "file:///p")],
    stance: Stance::Bug,
};

static VALUE_CUT: Cause = Cause {
    name: "value-cut",
    text: "Only the start of the value comes out, up to a delimiter or a bad escape.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "pathname=/p#q", "http://a.example/")],
    stance: Stance::Bug,
};

static TABS_DROPPED_FROM_VALUE: Cause = Cause {
    name: "tabs-dropped-from-value",
    text: "The value comes out without its tabs and newlines, and a port without its spaces.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "search=a\tb", "http://a.example/")],
    stance: Stance::Bug,
};

pub(crate) static COMPONENT_NOT_WRITTEN: Cause = Cause {
    name: "component-not-written",
    text: "The object has a component that its output lacks.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "pathname=*", "x://a.example")],
    stance: Stance::Bug,
};

pub(crate) static NULL_WRITTEN_AS_TEXT: Cause = Cause {
    name: "null-written-as-text",
    text: "A component that is not there is written as `(nil)`, as C prints a null pointer.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "pathname=", "file:/p")],
    stance: Stance::Bug,
};

pub(crate) static COLON_LEFT_IN_USER: Cause = Cause {
    name: "colon-left-in-user",
    text: "A colon in the user's name is not escaped, so what follows it becomes the password.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[On(Op::Set, "username=u:p", "http://a.example/")],
    stance: Stance::Bug,
};

pub(crate) static VALUE_MISREAD: Cause = Cause {
    name: "value-misread",
    text: "The value is written as it is, and the getters read something else in it.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "host=[]a", "http://a.example/")],
    stance: Stance::Bug,
};

static BLANK_PORT_IS_ZERO: Cause = Cause {
    name: "blank-port-is-zero",
    text: "A port of nothing but spaces becomes 0.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[On(Op::Set, "port= ", "http://a.example/")],
    stance: Stance::Bug,
};

static LATER_COMPONENTS_CLEARED: Cause = Cause {
    name: "later-components-cleared",
    text: "A new path clears the query and the fragment.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[On(Op::Set, "pathname=/q", "http://a.example/p?r#s")],
    stance: Stance::Intended(&[("python-yarl", "`keep_query` and `keep_fragment` of `URL.with_path`")]),
};

/// Whether a value has come out, in a spelling that RFC 3986 takes for the same, or escaped as data.
pub(crate) fn has_come_out(component: Component, scheme: Option<&[u8]>, value: &[u8], field: &[u8]) -> bool {
    let is_same = |value: &[u8]| {
        let decoded = percent::decode(field);
        effect::of_values(component, scheme, Some(value), Some(field)) == Severity::Info
            || [value, &percent::decode(value)].contains(&&*decoded)
    };
    is_same(value)
        || match component {
            Component::Path => {
                let rooted = [if value.starts_with(b"/") { &b""[..] } else { b"/" }, value].concat();
                let decoded = percent::decode(&rooted);
                let without_dots = |path| remove_dot_segments(&String::from_utf8_lossy(path)).into_bytes();
                is_same(&rooted)
                    || [value, &rooted, &decoded].iter().any(|path| {
                        is_same(&without_dots(path)) || is_same(&[b"/", &without_dots(path)[..]].concat())
                    })
            }
            Component::Host => is_same_host(value, field),
            Component::Scheme => lowercase(value) == lowercase(field),
            Component::Query => {
                is_same(&value.iter().map(|&byte| if byte == b' ' { b'+' } else { byte }).collect::<Vec<_>>())
            }
            _ => false,
        }
}

fn lowercase(text: &[u8]) -> String {
    String::from_utf8_lossy(text).to_lowercase()
}

/// An API may take or give an address without its brackets. Which edition of IDNA maps a name is a matter for `parse`.
fn is_same_host(value: &[u8], field: &[u8]) -> bool {
    let [value, field, decoded] = [value, field, &percent::decode(field)]
        .map(|text| lowercase(text).trim_matches(['[', ']']).to_owned());
    let address = |text: &str| {
        let (address, zone) = text.split_once('%').unwrap_or((text, ""));
        Some((whatwg::ipv6::parse(address.as_bytes()).ok()?, zone.to_owned()))
    };
    let name = |text: &str| {
        let is_only_a_host = !text.contains(['/', '?', '#', '@', ':', '\\', '\t', '\n', '\r']);
        whatwg::parse(&format!("ws://{text}"), None).ok().filter(|_| is_only_a_host)
    };
    [&field, &decoded].contains(&&value)
        || address(&value).is_some_and(|it| Some(it) == address(&field))
        || name(&value).is_some_and(|it| Some(it) == name(&field))
        || !value.is_ascii() && field.is_ascii() && (field.contains("xn--") || name(&value).is_none())
        || value.replace('ß', "ss").replace(['\u{200c}', '\u{200d}'], "") == field
}

/// Why a value has not come out. `is_unchanged` says that the URL is as it was before.
pub(crate) fn of_lost_value(
    component: Component,
    scheme: Option<&[u8]>,
    value: &[u8],
    field: &[u8],
    is_unchanged: bool,
) -> Option<&'static Cause> {
    let comes_out = |value: &[u8]| has_come_out(component, scheme, value, field);
    let without_tabs: Vec<u8> =
        value.iter().copied().filter(|&byte| !whatwg::is_tab_or_newline(byte.into())).collect();
    let is_port = component == Component::Port;
    let first = |delimiter| memchr::memchr(delimiter, value);
    let bad_escape = memchr::memchr_iter(b'%', value).find(|&at| escape_at(value, at).is_none());
    let mut ends = [first(b'?'), first(b'#'), bad_escape].into_iter().flatten();
    if is_port && value.trim_ascii().is_empty() && field == b"0" {
        Some(&BLANK_PORT_IS_ZERO)
    } else if comes_out(if is_port { without_tabs.trim_ascii() } else { &without_tabs }) {
        Some(&TABS_DROPPED_FROM_VALUE)
    } else if ends.any(|end| comes_out(&value[..end])) {
        Some(&VALUE_CUT)
    } else {
        is_unchanged.then_some(&VALUE_IGNORED)
    }
}

/// Why a component has changed that was not set.
pub(crate) fn of_other_change(set: Component, changed: Component, after: &Reading) -> Option<&'static Cause> {
    let parts = after.parts();
    (set == Component::Path && changed > set && parts.query.or(parts.fragment).is_none())
        .then_some(&LATER_COMPONENTS_CLEARED)
}
