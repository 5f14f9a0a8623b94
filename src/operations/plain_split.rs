//! The plain split as a reading: the components of any input, and which of them are invalid.

use crate::model::{Component, ComponentSet, Reading};
use crate::strict::charset::{self, Charset};
use crate::strict::parts::Parts;
use crate::strict::percent::escape_at;
use crate::strict::{ip, normalize, resolve, split};

pub(crate) fn reference(input: &[u8]) -> Reading {
    let parts = split::reference(input);
    Reading::from_parts(&parts, invalid_components(&parts))
}

pub(crate) fn request_target(input: &[u8]) -> Reading {
    let parts = split::request_target(input);
    Reading::from_parts(&parts, invalid_components(&parts).or(outside_target_forms(&parts)))
}

/// Section 5.2 on plain splits.
pub(crate) fn resolved(base: &Parts<'_>, reference: &Parts<'_>) -> Reading {
    let mut invalid = invalid_components(base).or(invalid_components(reference));
    if base.scheme.is_none() {
        invalid.insert(Component::Scheme);
    }
    Reading::from_parts(&resolve::transform(base, reference).parts(), invalid)
}

/// Section 6 on a plain split. Only a URI has a normal form.
pub(crate) fn normalized(split: &Reading) -> Reading {
    let mut invalid = split.invalid;
    if split.value(Component::Scheme).is_none() {
        invalid.insert(Component::Scheme);
    }
    normalize::with_normal_parts(&split.parts(), |parts| Reading::from_parts(parts, invalid))
}

/// The components that break the grammar of RFC 3986.
pub(crate) fn invalid_components(parts: &Parts<'_>) -> ComponentSet {
    let breaks =
        |component, part: Option<&[u8]>| stray_bytes(component, part.unwrap_or_default()).next().is_some();
    let host = parts.host.unwrap_or_default();
    let bad_host = match host {
        [b'[', ..] => ip::literal_end(host, 0, false) != Ok(host.len()),
        _ => breaks(Component::Host, parts.host),
    };
    [
        (Component::Userinfo, breaks(Component::Userinfo, parts.userinfo)),
        (Component::Host, bad_host),
        (Component::Port, !parts.port.unwrap_or_default().iter().all(u8::is_ascii_digit)),
        (Component::Path, breaks(Component::Path, Some(parts.path)) || has_colon_in_first_segment(parts)),
        (Component::Query, breaks(Component::Query, parts.query)),
        (Component::Fragment, breaks(Component::Fragment, parts.fragment)),
    ]
    .into_iter()
    .filter_map(|(component, invalid)| invalid.then_some(component))
    .collect()
}

/// The components that no form of request target has room for. A bare name is a bad host.
pub(crate) fn outside_target_forms(parts: &Parts<'_>) -> ComponentSet {
    let authority_form = parts.scheme.is_none() && parts.host.is_some();
    [
        (Component::Userinfo, authority_form && parts.userinfo.is_some()),
        (Component::Host, authority_form && parts.port.is_none()),
        (Component::Path, authority_form && !parts.path.is_empty()),
        (Component::Query, authority_form && parts.query.is_some()),
        (Component::Fragment, parts.fragment.is_some()),
    ]
    .into_iter()
    .filter_map(|(component, invalid)| invalid.then_some(component))
    .collect()
}

pub(crate) fn has_colon_in_first_segment(parts: &Parts<'_>) -> bool {
    let mut first_segment = parts.path.iter().take_while(|&&byte| byte != b'/');
    parts.scheme.is_none() && parts.host.is_none() && first_segment.any(|&byte| byte == b':')
}

/// The bytes that the grammar does not allow in this component. A `%` among them is a bad escape.
pub(crate) fn stray_bytes(component: Component, part: &[u8]) -> impl Iterator<Item = u8> {
    let allowed: &Charset = match component {
        Component::Userinfo => &charset::USERINFO,
        Component::Host => &charset::REG_NAME,
        Component::Path => &charset::PATH,
        _ => &charset::QUERY,
    };
    let is_stray =
        move |&(at, &byte): &(usize, &u8)| !allowed.contains(byte) && escape_at(part, at).is_none();
    part.iter().enumerate().filter(is_stray).map(|(_, &byte)| byte)
}
