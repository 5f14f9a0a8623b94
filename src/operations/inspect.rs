//! `inspect`: a URL is read through the rest of an API. The components come from its slices, where it has those.

use super::operation::{Operation, ParseUrl};
use super::{parse, roundtrip};
use crate::model::{Component, Reading, Request};
use crate::whatwg::{default_port, percent};

pub(super) const OPERATION: Operation = Operation {
    whatwg,
    request_target: None,
    sweep: &[("", "http://u:p@a:81/p?r#s"), ("", "x://"), ("", "file:///c:/p"), ("", "blob:http://a")],
    weight: 1,
    ..roundtrip::OPERATION
};

fn whatwg(request: &Request<'_>, parse_url: ParseUrl<'_>) -> Reading {
    let url = (parse::OPERATION.whatwg)(request, parse_url);
    if !url.is_accepted() {
        return url;
    }
    let origin = if url.value(Component::Scheme) == Some(b"blob") {
        let inner = parse_url(&String::from_utf8_lossy(url.parts().path), None);
        tuple_origin(&inner).filter(|origin| origin.starts_with(b"http"))
    } else {
        tuple_origin(&url)
    };
    let file_path = file_path(&url).filter(|path| slashes(path) == slashes(url.parts().path));
    url.with(Component::Origin, Some(origin.unwrap_or(b"null".into()))).with(Component::FilePath, file_path)
}

fn tuple_origin(url: &Reading) -> Option<Vec<u8>> {
    let parts = url.parts();
    default_port(parts.scheme?)?;
    let port = parts.port.map(|port| [b":", port].concat()).unwrap_or_default();
    Some([parts.scheme?, b"://", parts.host?, &port].concat())
}

/// The decoded path of a local `file` URL. It has a segment too many if one of the URL's has `%2F`, which no file's name can.
pub(crate) fn file_path(url: &Reading) -> Option<Vec<u8>> {
    let parts = url.parts();
    (parts.scheme? == b"file" && parts.host?.is_empty()).then(|| percent::decode(parts.path).into_owned())
}

fn slashes(path: &[u8]) -> usize {
    memchr::memchr_iter(b'/', path).count()
}
