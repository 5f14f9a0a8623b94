//! The guard that keeps requests out of a protected path.

use super::Denial;
use crate::strict::percent::{BadEscape, decode_with};
use crate::strict::{self, Form, Target};

/// A target that is escaped deeper than this is denied.
const MOST_DECODINGS: usize = 4;

/// Denies a request target that some server could read as lying under a prefix.
///
/// A plain path is compared by its decoded segments, in any case. One with dot segments, doubled slashes,
/// `;`, or an escaped `%`, `/` or `\` has many readings, so it is denied if it names the prefix at all.
///
/// ```
/// use urldiff::guards::PathPrefix;
///
/// let guard = PathPrefix::new("/admin");
/// for target in ["/", "/administrator", "/docs/admin", "/files/a%2Fb?next=/admin"] {
///     assert!(guard.check(target).is_ok());
/// }
/// for target in ["/admin/users", "//admin", "/%61dmin", "/p/%252e%252e/admin", "/p/..;/admin", "/admin%00"] {
///     assert!(guard.check(target).is_err());
/// }
/// ```
#[derive(Clone, Debug)]
pub struct PathPrefix {
    segments: Vec<String>,
}

impl PathPrefix {
    /// Protects this path and all below it. `/` protects everything.
    pub fn new(prefix: &str) -> Self {
        let segments = prefix.split('/').filter(|segment| !segment.is_empty());
        Self { segments: segments.map(|segment| loosest(segment).unwrap_or_default()).collect() }
    }

    /// The raw path, if the origin-form target is allowed. Its query is not looked into.
    pub fn check<'a>(&self, target: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<&'a str, Denial> {
        let target = target.as_ref();
        let raw = &target[..memchr::memchr(b'?', target).unwrap_or(target.len())];
        let decoded = Target::parse(raw)?;
        let path = match strict::parse_request_target(raw)? {
            (Form::Origin, uri) => uri.path(),
            _ => return Err(Denial::Ambiguous),
        };
        let segments = decoded.segments();
        let is_plain = !path.contains("//")
            && path.split('/').skip(1).eq(decoded.raw_segments().iter().copied())
            && segments.iter().all(|segment| {
                !segment.contains(['/', '\\', '%', ';', '?', '#']) && !segment.ends_with([' ', '.'])
            });
        let is_reached = if is_plain {
            let mut own = segments.iter().map(|segment| segment.to_lowercase());
            self.segments.iter().all(|protected| own.next().as_ref() == Some(protected))
        } else {
            let text = loosest(path).ok_or(Denial::Ambiguous)?;
            self.segments.iter().all(|protected| text.contains(protected))
        };
        if is_reached { Err(Denial::Protected) } else { Ok(path) }
    }
}

/// Decoded until nothing changes, in lowercase, and without the controls that parsers drop.
fn loosest(path: &str) -> Option<String> {
    let mut text = path.to_owned();
    for _ in 0..=MOST_DECODINGS {
        let decoded = decode_with(&text, BadEscape::Keep).ok()?.replace(char::is_control, "");
        if decoded == text {
            return Some(text.to_lowercase());
        }
        text = decoded;
    }
    None
}
