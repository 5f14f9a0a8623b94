//! Percent-decoding.

use std::borrow::Cow;

use crate::strict::{Error, ErrorKind};

const NOT_HEX: u8 = 0xFF;
/// simdutf8 leaves a shorter text to the standard library.
const VECTOR: usize = 64;

static HEX_VALUE: [u8; 256] = {
    let mut table = [NOT_HEX; 256];
    let mut value = 0;
    while value < 16 {
        table[b"0123456789abcdef"[value] as usize] = value as u8;
        table[b"0123456789ABCDEF"[value] as usize] = value as u8;
        value += 1;
    }
    table
};

/// The byte that the escape at this offset stands for, if a whole one stands there.
#[inline]
pub(crate) fn escape_at(input: &[u8], at: usize) -> Option<u8> {
    let &[b'%', high, low] = input.get(at..at + 3)? else {
        return None;
    };
    let (high, low) = (HEX_VALUE[usize::from(high)], HEX_VALUE[usize::from(low)]);
    (high | low != NOT_HEX).then_some(high << 4 | low)
}

/// Decodes one component, once. Refuses a bad or cut-off escape, and invalid UTF-8.
///
/// ```
/// use urldiff::strict::{ErrorKind, decode};
///
/// assert_eq!(decode("%ED%95%9C+%2525")?, "한+%25");
/// assert_eq!(decode("a%4").unwrap_err().kind(), ErrorKind::InvalidEscape);
/// assert_eq!(decode("%C0%AF").unwrap_err().kind(), ErrorKind::InvalidUtf8);
/// # Ok::<(), urldiff::strict::Error>(())
/// ```
pub fn decode(component: &(impl AsRef<[u8]> + ?Sized)) -> Result<Cow<'_, str>, Error> {
    decode_text(component.as_ref(), false)
}

/// [`decode`] for a key or a value of a form, in which `+` is a space.
pub fn decode_form(component: &(impl AsRef<[u8]> + ?Sized)) -> Result<Cow<'_, str>, Error> {
    decode_text(component.as_ref(), true)
}

/// Decodes to bytes, which need not be UTF-8. Refuses a bad or cut-off escape.
pub fn decode_bytes(component: &(impl AsRef<[u8]> + ?Sized)) -> Result<Cow<'_, [u8]>, Error> {
    unescape(component.as_ref(), false, None)
}

/// What to do about a bad escape, or about escapes that are not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BadEscape {
    /// Give an error, as [`decode`] does.
    Refuse,
    /// Keep it as it was written. A raw byte that is not UTF-8 becomes its escape.
    Keep,
    /// Put U+FFFD in place of the `%`, or of the invalid bytes.
    Replace,
}

/// Decodes one component, once, with a policy for what is bad in it. Only [`BadEscape::Refuse`] fails.
///
/// ```
/// use urldiff::strict::percent::{BadEscape, decode_with};
///
/// assert_eq!(decode_with("%41%zz%ff", BadEscape::Keep)?, "A%zz%ff");
/// assert_eq!(decode_with("%41%zz%ff", BadEscape::Replace)?, "A\u{FFFD}zz\u{FFFD}");
/// # Ok::<(), urldiff::strict::Error>(())
/// ```
pub fn decode_with(
    component: &(impl AsRef<[u8]> + ?Sized),
    policy: BadEscape,
) -> Result<Cow<'_, str>, Error> {
    let input = component.as_ref();
    decode(input).or_else(|error| match policy {
        BadEscape::Refuse => Err(error),
        BadEscape::Keep => Ok(keeping_invalid(input, &unescape(input, false, Some(b"%"))?).into()),
        BadEscape::Replace => {
            Ok(String::from_utf8_lossy(&unescape(input, false, Some("\u{FFFD}".as_bytes()))?)
                .into_owned()
                .into())
        }
    })
}

fn keeping_invalid(input: &[u8], decoded: &[u8]) -> String {
    let mut text = String::with_capacity(input.len());
    let mut rest = input;
    for chunk in decoded.utf8_chunks() {
        text += chunk.valid();
        rest = &rest[raw_offset(rest, chunk.valid().len())..];
        for &byte in chunk.invalid() {
            let written;
            (written, rest) = rest.split_at(raw_offset(rest, 1));
            text.extend(<[u8; 3]>::try_from(written).unwrap_or(super::escape(byte)).map(char::from));
        }
    }
    text
}

fn decode_text(input: &[u8], plus_is_space: bool) -> Result<Cow<'_, str>, Error> {
    let text = match unescape(input, plus_is_space, None)? {
        Cow::Borrowed(bytes) => std::str::from_utf8(bytes).map(Cow::Borrowed),
        // The vector check cannot hand the bytes over, but saves more than the copy costs.
        Cow::Owned(bytes) if bytes.len() >= VECTOR && !bytes.is_ascii() => simdutf8::basic::from_utf8(&bytes)
            .or_else(|_| std::str::from_utf8(&bytes))
            .map(|text| Cow::Owned(text.to_owned())),
        Cow::Owned(bytes) => String::from_utf8(bytes).map(Cow::Owned).map_err(|error| error.utf8_error()),
    };
    text.map_err(|error| Error::new(ErrorKind::InvalidUtf8, raw_offset(input, error.valid_up_to())))
}

/// `for_bad` stands in for a `%` that starts no escape; without it that is an error.
fn unescape<'a>(
    input: &'a [u8],
    plus_is_space: bool,
    for_bad: Option<&[u8]>,
) -> Result<Cow<'a, [u8]>, Error> {
    let other_mark = if plus_is_space { b'+' } else { b'%' };
    let Some(first) = memchr::memchr2(b'%', other_mark, input) else { return Ok(Cow::Borrowed(input)) };
    let mut decoded = Vec::with_capacity(input.len());
    let (plain, mut rest) = input.split_at(first);
    decoded.extend_from_slice(plain);
    loop {
        // Escapes come in runs, and a search for the next would cost more than one.
        while let Some(byte) = escape_at(rest, 0) {
            decoded.push(byte);
            rest = &rest[3..];
        }
        let length = match *rest {
            [] => return Ok(Cow::Owned(decoded)),
            [b'%', ..] => {
                let bad = Error::new(ErrorKind::InvalidEscape, input.len() - rest.len());
                decoded.extend_from_slice(for_bad.ok_or(bad)?);
                1
            }
            [b'+', ..] if plus_is_space => {
                decoded.push(b' ');
                1
            }
            [byte, b'%', ..] => {
                decoded.push(byte);
                1
            }
            _ => {
                let length = memchr::memchr2(b'%', other_mark, rest).unwrap_or(rest.len());
                decoded.extend_from_slice(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
}

/// Where in the input the decoded byte with this index comes from.
pub(crate) fn raw_offset(input: &[u8], decoded_index: usize) -> usize {
    (0..decoded_index).fold(0, |at, _| at + if escape_at(input, at).is_some() { 3 } else { 1 })
}
