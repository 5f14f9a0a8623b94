//! Takes a path apart at its slashes.

/// The path up to its last slash: `/p/` of `/p/q`.
pub(crate) fn directory(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)]
}

pub(crate) fn last_segment(path: &[u8]) -> &[u8] {
    &path[directory(path).len()..]
}

/// How many `../` a path starts with, after at most one `./`, and what follows them.
pub(crate) fn leading_dots(path: &[u8]) -> (usize, &[u8]) {
    let rest = path.strip_prefix(b"./").unwrap_or(path);
    let levels = rest.chunks(3).take_while(|chunk| chunk == b"../").count();
    (levels, &rest[3 * levels..])
}
