//! An origin-form request target, decoded for routing.

use std::borrow::Cow;

use super::charset::PATH;
use super::parts::ascii;
use super::percent::{decode, raw_offset};
use super::query::Piece;
use super::{Error, ErrorKind, Limits, Query};

/// The decoded path segments and query pairs of a target such as `/a/b?k=v`.
///
/// The path is split at `/` and then decoded, once: `%2F` stays inside its segment, `+` stays `+`,
/// and `%252e` is the text `%2e`. Dot segments are removed, escaped ones too. `/` is one empty
/// segment, and so is what follows a trailing slash.
///
/// ```
/// use urldiff::strict::{ErrorKind, Target};
///
/// assert_eq!(Target::parse("/a+b/c%2Fd")?.segments(), ["a+b", "c/d"]);
/// assert_eq!(Target::parse("/public/%2e%2E/admin/")?.segments(), ["admin", ""]);
/// assert_eq!(Target::parse("/a%00").unwrap_err().kind(), ErrorKind::ControlCharacter);
/// # Ok::<(), urldiff::strict::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target<'a> {
    segments: Vec<Cow<'a, str>>,
    raw_segments: Vec<&'a str>,
    query: Query<'a>,
}

impl<'a> Target<'a> {
    /// Parses a target within the default limits.
    pub fn parse(input: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Self, Error> {
        Self::parse_with(input, &Limits::default())
    }

    /// [`Target::parse`] with other limits.
    pub fn parse_with(input: &'a (impl AsRef<[u8]> + ?Sized), limits: &Limits) -> Result<Self, Error> {
        Self::read(input.as_ref(), limits, false)
    }

    /// [`Target::parse_with`], with doubled slashes merged before dot segments go, as nginx does:
    /// `/a//../b` is then `/b`, not `/a/b`.
    pub fn parse_merging_slashes(
        input: &'a (impl AsRef<[u8]> + ?Sized),
        limits: &Limits,
    ) -> Result<Self, Error> {
        Self::read(input.as_ref(), limits, true)
    }

    fn read(input: &'a [u8], limits: &Limits, merge_slashes: bool) -> Result<Self, Error> {
        limits.check_length(input)?;
        let path_end = memchr::memchr(b'?', input).unwrap_or(input.len());
        let path = match input {
            [] => return Err(Error::new(ErrorKind::Empty, 0)),
            [b'/', ..] => Piece { raw: &input[1..path_end], offset: 1 },
            _ => return Err(Error::new(ErrorKind::MissingSlash, 0)),
        };
        path.check_bytes(&PATH)?;
        let mut target = Self { segments: Vec::new(), raw_segments: Vec::new(), query: Query::default() };
        for (index, segment) in path.split(b'/').enumerate() {
            if index >= limits.segments {
                return Err(segment.error(ErrorKind::TooManySegments));
            }
            let is_last = segment.offset + segment.raw.len() == path_end;
            let text = decode_segment(segment)?;
            if text == ".." {
                target.segments.pop();
                target.raw_segments.pop();
            }
            match &*text {
                "." | ".." if is_last => target.push("", Cow::Borrowed("")),
                "." | ".." => {}
                "" if merge_slashes && !is_last => {}
                _ => target.push(ascii(segment.raw), text),
            }
        }
        let query = input.get(path_end + 1..).unwrap_or_default();
        target.query = Query::parse_with(query, limits).map_err(|error| error.shifted(path_end + 1))?;
        Ok(target)
    }

    fn push(&mut self, raw: &'a str, text: Cow<'a, str>) {
        self.raw_segments.push(raw);
        self.segments.push(text);
    }

    /// The decoded segments. There is at least one. A segment may hold `/` or `\`, so it is not
    /// safe as a file name without a check.
    pub fn segments(&self) -> &[Cow<'a, str>] {
        &self.segments
    }

    /// The same segments as they were written, for [`Segment::parse`](super::Segment::parse).
    pub fn raw_segments(&self) -> &[&'a str] {
        &self.raw_segments
    }

    /// The query, which has no pairs if there is none.
    pub fn query(&self) -> &Query<'a> {
        &self.query
    }
}

/// Decodes a piece of a path, in which no control character may appear.
pub(super) fn decode_segment(piece: Piece<'_>) -> Result<Cow<'_, str>, Error> {
    let text = decode(piece.raw).map_err(|error| error.shifted(piece.offset))?;
    match text.find(char::is_control) {
        Some(index) => {
            Err(Error::new(ErrorKind::ControlCharacter, piece.offset + raw_offset(piece.raw, index)))
        }
        None => Ok(text),
    }
}
