//! A log line of any layout that has the request line in quotes, as those of ALB and HAProxy do.

use memchr::memmem;

use super::{Content, access_log, request_line};

pub(super) fn target(line: &[u8]) -> Content {
    match request(line) {
        Some(request) => request_line::target(&request).map_or(Content::Nothing, |target| {
            // HAProxy makes up a whole URL only from the pseudo-headers of HTTP/2 and later.
            let is_as_sent =
                is_of_haproxy(line) && [b"/1.0", b"/1.1"].iter().any(|end| request.ends_with(*end));
            request_line::input(if is_as_sent { target } else { request_line::without_origin(target) })
        }),
        // How HAProxy, ALB and the others log a connection that brought no request.
        None if [&b"\"<BADREQ>\""[..], b" \"- "].iter().any(|mark| memmem::find(line, mark).is_some()) => {
            Content::Nothing
        }
        None => Content::Bad(r#"expected a log line with "METHOD TARGET HTTP/VERSION""#.to_owned()),
    }
}

/// The first quoted field that is a request line, with the server's escapes undone.
pub(super) fn request(line: &[u8]) -> Option<Vec<u8>> {
    let line = line.trim_ascii_end();
    let mut rest = line;
    loop {
        let start = &rest[memchr::memchr(b'"', rest)? + 1..];
        let (field, after) = access_log::quoted(start, |_| true)?;
        if request_line::is_whole(&field) {
            let is_haproxy = after.is_empty() && is_of_haproxy(line);
            return Some(if is_haproxy { without_hash_escapes(&start[..start.len() - 1]) } else { field });
        }
        rest = after;
    }
}

/// Its lines have syslog's tag or the lengths of its queues before the request.
fn is_of_haproxy(line: &[u8]) -> bool {
    let start = line.split(|&byte| byte == b'"').next().unwrap_or_default();
    memmem::find(start, b"]: ").or(memmem::find(start, b"/0 ")).is_some()
}

/// HAProxy leaves a backslash as it is, and writes `#22` for a quote.
fn without_hash_escapes(mut rest: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((&first, after)) = rest.split_first() {
        let escaped = after.get(..2).filter(|_| first == b'#').and_then(|digits| hex::decode(digits).ok());
        bytes.push(escaped.as_ref().map_or(first, |byte| byte[0]));
        rest = if escaped.is_some() { &after[2..] } else { after };
    }
    bytes
}
