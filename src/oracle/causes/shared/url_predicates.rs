//! Yes-or-no questions about the components of a URL.

use crate::strict::parts::Parts;

/// Absent or empty, which many parsers cannot tell apart.
pub(crate) fn is_blank(field: Option<&[u8]>) -> bool {
    field.is_none_or(<[u8]>::is_empty)
}

/// Whether both fields are present and differ at most in case.
pub(crate) fn is_same(a: Option<&[u8]>, b: Option<&[u8]>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
}

pub(crate) fn has_scheme(parts: &Parts<'_>, name: &str) -> bool {
    is_same(parts.scheme, Some(name.as_bytes()))
}

/// The schemes that lenient parsers know to need slashes.
pub(crate) fn is_slashed(scheme: &[u8]) -> bool {
    crate::whatwg::is_special(scheme) || scheme == b"gopher"
}

/// Whether a path starts with something other than a slash.
pub(crate) fn is_rootless(path: &[u8]) -> bool {
    !matches!(path, [] | [b'/', ..])
}

/// Whether a reference is a relative path such as `q` or `../q`, the one kind that is merged with the base's.
pub(crate) fn is_relative_path(reference: &Parts<'_>) -> bool {
    reference.scheme.or(reference.host).is_none() && is_rootless(reference.path)
}

/// Whether a reference is at most a query and a fragment.
pub(crate) fn has_no_path(reference: &Parts<'_>) -> bool {
    reference.scheme.or(reference.host).is_none() && reference.path.is_empty()
}
