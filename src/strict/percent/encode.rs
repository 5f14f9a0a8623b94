//! Percent-encoding.

use std::borrow::Cow;

use crate::strict::charset::{self, Charset};
use crate::strict::parts::ascii;

/// Where the encoded text will stand. Every set escapes `%`, so decoding undoes encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EncodeSet {
    /// A user or a password: `:` and `@` are escaped.
    Userinfo,
    /// One path segment: `/` is escaped, and so are the `;` and `=` of segment parameters. No
    /// escape can hide a segment that is `.` or `..`; [`Builder`](crate::strict::Builder) refuses those.
    Segment,
    /// A whole path: `/` stays.
    Path,
    /// A key or a value of a query: `&`, `=`, `+`, `;` and `,` are escaped.
    QueryPart,
    /// A fragment.
    Fragment,
    /// `application/x-www-form-urlencoded`: a space becomes `+`. Undo it with
    /// [`decode_form`](super::decode_form).
    Form,
    /// Anywhere: all but the unreserved characters are escaped.
    Component,
}

impl EncodeSet {
    fn kept(self) -> &'static Charset {
        static SEGMENT: Charset = charset::UNRESERVED.with(b"!$&'()*+,:@");
        static QUERY_PART: Charset = charset::UNRESERVED.with(b"!$()*:@/?");
        static FORM: Charset = charset::ALPHA.or(&charset::DIGIT).with(b"*-._");
        match self {
            Self::Userinfo => &charset::REG_NAME,
            Self::Segment => &SEGMENT,
            Self::Path => &charset::PATH,
            Self::QueryPart => &QUERY_PART,
            Self::Fragment => &charset::QUERY,
            Self::Form => &FORM,
            Self::Component => &charset::UNRESERVED,
        }
    }
}

/// The escape of a byte, in uppercase.
#[inline]
pub(crate) const fn escape(byte: u8) -> [u8; 3] {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    [b'%', DIGITS[(byte >> 4) as usize], DIGITS[(byte & 15) as usize]]
}

/// Escapes the bytes that cannot stand as they are in this place.
pub fn encode(input: &(impl AsRef<[u8]> + ?Sized), set: EncodeSet) -> Cow<'_, str> {
    encode_bytes(input.as_ref(), set)
}

fn encode_bytes(input: &[u8], set: EncodeSet) -> Cow<'_, str> {
    let kept = set.kept();
    let (plain, mut rest) = input.split_at(kept.skip(input, 0));
    if rest.is_empty() {
        return Cow::Borrowed(ascii(input));
    }
    let mut encoded = Vec::with_capacity(input.len() + 2 * rest.len().min(ROOM_FOR_ESCAPES) + 1);
    encoded.extend_from_slice(plain);
    while let [byte, after @ ..] = rest {
        rest = after;
        if !kept.contains(*byte) {
            match byte {
                b' ' if set == EncodeSet::Form => encoded.push(b'+'),
                _ => encoded.extend_from_slice(&ESCAPES[usize::from(*byte)]),
            }
            continue;
        }
        encoded.push(*byte);
        while let Some((word, after)) = rest.split_first_chunk().filter(|(word, _)| kept.contains_all(word)) {
            encoded.extend_from_slice(word);
            rest = after;
        }
        while let Some((&byte, after)) = rest.split_first().filter(|(byte, _)| kept.contains(**byte)) {
            encoded.push(byte);
            rest = after;
        }
    }
    Cow::Owned(String::from_utf8(encoded).expect("every set keeps only ASCII"))
}

/// So many escapes fit before the output has to grow.
const ROOM_FOR_ESCAPES: usize = 256;

static ESCAPES: [[u8; 3]; 256] = {
    let mut table = [[0; 3]; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = escape(byte as u8);
        byte += 1;
    }
    table
};
