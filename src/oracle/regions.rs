//! Where the scheme, the host and the other components stand in any input, valid or not.

use crate::model::{Component, Input, Op, Setter, Standard};
use crate::strict::{parts::Parts, split};
use crate::whatwg;

/// The fields of an input, roughly as this standard would see them, without their delimiters.
pub(crate) fn regions(op: Op, standard: Standard, input: &[u8]) -> impl Iterator<Item = (Component, &[u8])> {
    let parts = match op.input() {
        Input::Url | Input::UrlAndBase => of_url(standard, input),
        Input::Setting => of_setting(standard, input),
        Input::RequestTarget => split::from_path(input),
        Input::Text => Parts { path: &input[..0], query: Some(input), ..Parts::default() },
    };
    Component::OF_URL.into_iter().zip(parts.values()).filter_map(|(region, value)| Some((region, value?)))
}

/// The value of `hostname=b` is a host. A text that names no setter is the base.
pub(crate) fn of_setting(standard: Standard, input: &[u8]) -> Parts<'_> {
    let Some((setter, value)) = Setter::split(input) else { return of_url(standard, input) };
    let only = |component| (setter.component() == Some(component)).then_some(value);
    if setter == Setter::Href {
        return of_url(standard, value);
    }
    Parts {
        scheme: only(Component::Scheme),
        userinfo: only(Component::Userinfo),
        host: only(Component::Host),
        port: only(Component::Port),
        path: only(Component::Path).unwrap_or(&value[value.len()..]),
        query: only(Component::Query),
        fragment: only(Component::Fragment),
    }
}

fn of_url(standard: Standard, input: &[u8]) -> Parts<'_> {
    let has_lenient_slashes = |scheme: &[u8]| whatwg::default_port(&scheme.to_ascii_lowercase()).is_some();
    match (standard, split::scheme(input)) {
        (Standard::RequestTarget, _) => split::request_target(input),
        // `http:a` and `http:///a` both have the host `a`.
        (Standard::Whatwg, (Some(scheme), rest)) if has_lenient_slashes(scheme) => {
            let slashes = rest.iter().take_while(|&&byte| byte == b'/').count();
            Parts { scheme: Some(scheme), ..split::from_authority(&rest[slashes..]) }
        }
        (Standard::Whatwg | Standard::Rfc3986, (scheme, rest)) => split::after_scheme(scheme, rest),
    }
}

/// Where one of [`regions`]' fields starts in its input.
pub(crate) fn offset(input: &[u8], field: &[u8]) -> usize {
    field.as_ptr().addr() - input.as_ptr().addr()
}
