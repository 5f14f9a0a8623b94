//! Reads and replaces one component of an input, and leaves the others as they are.

use crate::model::{Case, Component, Input, Op, Setter, Standard};
use crate::oracle::regions::of_setting;
use crate::strict::{parts::Parts, split};

/// The components that an input of this operation can have.
pub(super) fn of(op: Op) -> &'static [Component] {
    match op.input() {
        Input::Url | Input::UrlAndBase | Input::Setting => &Component::OF_URL,
        Input::RequestTarget => &[Component::Path, Component::Query],
        Input::Text => &[Component::Query],
    }
}

fn parts(case: &Case) -> Parts<'_> {
    match case.op.input() {
        Input::Url | Input::UrlAndBase => split::reference(&case.input),
        Input::Setting => of_setting(Standard::Rfc3986, &case.input),
        Input::RequestTarget => split::from_path(&case.input),
        Input::Text => Parts { query: Some(&case.input), ..Parts::default() },
    }
}

/// Empty if it is absent.
pub(super) fn get(case: &Case, component: Component) -> &[u8] {
    parts(case).values()[component as usize].unwrap_or_default()
}

/// A userinfo or a port brings a host with it, and a host a slash before the path.
pub(super) fn with(case: &Case, component: Component, value: &[u8]) -> Case {
    let mut parts = parts(case);
    match component {
        _ if case.op.input() == Input::Text => return Case::new(case.op, value),
        _ if case.op == Op::Set => return Case { input: Setter::of(component).with(value), ..case.clone() },
        Component::Scheme => parts.scheme = Some(value),
        Component::Userinfo => (parts.userinfo, parts.host) = (Some(value), parts.host.or(Some(b"a"))),
        Component::Host => parts.host = Some(value),
        Component::Port => (parts.port, parts.host) = (Some(value), parts.host.or(Some(b"a"))),
        Component::Path => parts.path = value,
        Component::Query => parts.query = Some(value),
        _ => parts.fragment = Some(value),
    }
    let is_rooted = parts.host.is_some() || case.op.input() == Input::RequestTarget;
    let slash: &[u8] =
        if is_rooted && parts.path.first().is_some_and(|&byte| byte != b'/') { b"/" } else { b"" };
    let path = [slash, parts.path].concat();
    Case { op: case.op, input: Parts { path: &path, ..parts }.recompose(), base: case.base.clone() }
}

/// An input that any parser takes, and one that has every component.
pub(super) fn ordinary(op: Op) -> [Case; 2] {
    let inputs = match op.input() {
        Input::Url | Input::UrlAndBase => ["https://a.example/", "http://u:p@a.example:81/p/q?k=v#f"],
        Input::Setting => ["pathname=/p", "host=b.example"],
        Input::RequestTarget => ["/", "/p/q?k=v"],
        Input::Text => ["k=v", "a=1&b=2"],
    };
    let base = if op.has_base() { "https://a.example/x/y" } else { "" };
    inputs.map(|input| Case { op, input: input.into(), base: base.into() })
}
