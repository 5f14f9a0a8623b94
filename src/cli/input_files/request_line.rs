//! The first line of an HTTP request, as logs have it: `GET /p?k=v HTTP/1.1`.

use memchr::memmem;

use super::{Content, Input};
use crate::model::Op;
use crate::strict::split;

/// `None` for what servers also log in its place: a timeout as `-`, or whatever else came.
pub(super) fn target(request: &[u8]) -> Option<&[u8]> {
    let method = request.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || byte == b'-').count();
    let rest = request[method..].strip_prefix(b" ").filter(|_| request[0].is_ascii_alphabetic())?;
    Some(&rest[..version_at(rest).unwrap_or(rest.len())])
}

/// With a method in capitals and a version, so that no other text passes for one.
pub(super) fn is_whole(request: &[u8]) -> bool {
    request.first().is_some_and(u8::is_ascii_uppercase)
        && target(request).is_some()
        && version_at(request).is_some()
}

fn version_at(text: &[u8]) -> Option<usize> {
    memmem::rfind(text, b" HTTP/").filter(|&at| !text[at + 1..].contains(&b' '))
}

/// The operation `target` is for the origin form. What is sent to a proxy has a host, and is parsed.
pub(super) fn input(target: &[u8]) -> Content {
    let op = if target.starts_with(b"/") { Op::Target } else { Op::Parse };
    Content::Input(Input { text: target.to_vec(), op: Some(op), ..Input::default() })
}

/// A load balancer puts the scheme and the host before the target that it got.
pub(super) fn without_origin(target: &[u8]) -> &[u8] {
    match split::scheme(target) {
        (Some(_), [b'/', b'/', rest @ ..]) => memchr::memchr(b'/', rest).map_or(target, |at| &rest[at..]),
        _ => target,
    }
}
