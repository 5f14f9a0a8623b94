//! Percent-decoding.

use std::borrow::Cow;
use std::str::Utf8Error;

use crate::strict::{Error, ErrorKind};

/// Leaves a bit above the byte, as either digit of an escape.
const NOT_HEX: u16 = 0x100;
/// simdutf8 checks so many bytes at a time, and leaves a shorter text to the standard library.
const VECTOR: usize = 64;
/// Up to this length a text is decoded on the stack.
const SHORT: usize = 2 * VECTOR;

static HEX_VALUE: [u16; 256] = {
    let mut table = [NOT_HEX; 256];
    let mut value = 0;
    while value < 16 {
        table[b"0123456789abcdef"[value] as usize] = value as u16;
        table[b"0123456789ABCDEF"[value] as usize] = value as u16;
        value += 1;
    }
    table
};

/// The byte that the escape at this offset stands for, if a whole one stands there.
#[inline]
pub(crate) fn escape_at(input: &[u8], at: usize) -> Option<u8> {
    escaped_byte(input.get(at..)?.first_chunk()?)
}

#[inline]
fn escaped_byte(triplet: &[u8; 3]) -> Option<u8> {
    let &[b'%', high, low] = triplet else { return None };
    (HEX_VALUE[usize::from(high)] << 4 | HEX_VALUE[usize::from(low)]).try_into().ok()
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
    unescape(component.as_ref(), None)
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
        BadEscape::Keep => Ok(keeping_invalid(input, &unescape(input, Some(b"%"))?).into()),
        BadEscape::Replace => {
            Ok(String::from_utf8_lossy(&unescape(input, Some("\u{FFFD}".as_bytes()))?).into_owned().into())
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
    let invalid =
        |error: Utf8Error| Error::new(ErrorKind::InvalidUtf8, raw_offset(input, error.valid_up_to()));
    let Some(first) = next_mark(input, plus_is_space) else {
        return std::str::from_utf8(input).map(Cow::Borrowed).map_err(invalid);
    };
    let room: &mut [u8] = if input.len() <= SHORT {
        &mut [0; SHORT]
    } else {
        &mut vec![0; input.len().next_multiple_of(VECTOR)]
    };
    let length = unescape_into(room, input, first, plus_is_space, None)?;
    // Zeros are valid and complete no character, so to check them too changes no answer.
    let padded = &room[..length.next_multiple_of(VECTOR)];
    let text =
        simdutf8::basic::from_utf8(padded).or_else(|_| std::str::from_utf8(padded)).map_err(invalid)?;
    Ok(Cow::Owned(text[..length].to_owned()))
}

fn unescape<'a>(input: &'a [u8], for_bad: Option<&[u8]>) -> Result<Cow<'a, [u8]>, Error> {
    let Some(first) = next_mark(input, false) else { return Ok(Cow::Borrowed(input)) };
    let mut room = vec![0; input.len() * for_bad.map_or(1, <[u8]>::len)];
    let length = unescape_into(&mut room, input, first, false, for_bad)?;
    room.truncate(length);
    Ok(Cow::Owned(room))
}

#[inline]
fn next_mark(text: &[u8], plus_is_space: bool) -> Option<usize> {
    let other_mark = if plus_is_space { b'+' } else { b'%' };
    match *text {
        [b'%', ..] => Some(0),
        [first, b'%', ..] if first != other_mark => Some(1),
        _ => memchr::memchr2(b'%', other_mark, text),
    }
}

/// Gives the decoded length. The input has no mark before `first`. `for_bad` stands in for a `%` that starts
/// no escape; without it that is an error.
#[inline]
fn unescape_into(
    room: &mut [u8],
    input: &[u8],
    first: usize,
    plus_is_space: bool,
    for_bad: Option<&[u8]>,
) -> Result<usize, Error> {
    let (mut length, mut rest) = (0, input);
    let mut plain = first;
    loop {
        match rest[..plain] {
            [] => {}
            [byte] => room[length] = byte,
            ref bytes => room[length..][..plain].copy_from_slice(bytes),
        }
        (length, rest) = (length + plain, &rest[plain..]);
        // Escapes come in runs, and a search for the next would cost more than one.
        let places = room[length..].iter_mut().zip(rest.as_chunks().0);
        let run =
            places.map_while(|(place, triplet)| escaped_byte(triplet).map(|byte| *place = byte)).count();
        (length, rest) = (length + run, &rest[3 * run..]);
        let stand_in = match *rest {
            [] => return Ok(length),
            [b'%', ..] => for_bad.ok_or(Error::new(ErrorKind::InvalidEscape, input.len() - rest.len()))?,
            [b'+', ..] if plus_is_space => b" ",
            _ => {
                plain = next_mark(rest, plus_is_space).unwrap_or(rest.len());
                continue;
            }
        };
        room[length..][..stand_in.len()].copy_from_slice(stand_in);
        (length, rest, plain) = (length + stand_in.len(), &rest[1..], 0);
    }
}

/// Where in the input the decoded byte with this index comes from.
pub(crate) fn raw_offset(input: &[u8], decoded_index: usize) -> usize {
    (0..decoded_index).fold(0, |at, _| at + if escape_at(input, at).is_some() { 3 } else { 1 })
}
