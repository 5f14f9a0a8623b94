//! Decoding some escapes and not others, as lenient code does.

use crate::strict::percent::escape_at;

pub(crate) fn decoded_only(text: &[u8], wanted: fn(u8) -> bool) -> Vec<u8> {
    let mut at = 0;
    let next = || {
        let escaped = escape_at(text, at).filter(|&byte| wanted(byte));
        let byte = escaped.or(text.get(at).copied())?;
        at += if escaped.is_some() { 3 } else { 1 };
        Some(byte)
    };
    std::iter::from_fn(next).collect()
}
