//! Sorts bytes into classes such as `tab`, `digit` and `backslash`, and says which stand in which region.

use super::regions::regions;
use crate::model::{Op, Standard};

/// A kind of byte. Each punctuation mark is a kind of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class(u8);

#[rustfmt::skip]
const CLASSES: [(&[u8], &str); 40] = [
    (b"", "control"), (b"", "letter"), (b"", "capital"), (b"", "digit"), (b"", "non-ascii"),
    (b"\t\n\r", "tab"), (b" ", "space"), (b"\0", "nul"), (b"!", "bang"), (b"\"", "quote"), (b"#", "hash"),
    (b"$", "dollar"), (b"%", "percent"), (b"&", "ampersand"), (b"'", "apostrophe"), (b"(", "open-paren"),
    (b")", "close-paren"), (b"*", "star"), (b"+", "plus"), (b",", "comma"), (b"-", "hyphen"), (b".", "dot"),
    (b"/", "slash"), (b":", "colon"), (b";", "semicolon"), (b"<", "less-than"), (b"=", "equals"),
    (b">", "greater-than"), (b"?", "question-mark"), (b"@", "at"), (b"[", "open-bracket"), (b"\\", "backslash"),
    (b"]", "close-bracket"), (b"^", "caret"), (b"_", "underscore"), (b"`", "backtick"), (b"{", "open-brace"),
    (b"|", "bar"), (b"}", "close-brace"), (b"~", "tilde"),
];

static CLASS_OF: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            b'a'..=b'z' => 1,
            b'A'..=b'Z' => 2,
            b'0'..=b'9' => 3,
            0x80.. => 4,
            _ => 0,
        };
        byte += 1;
    }
    let mut class = 0;
    while class < CLASSES.len() {
        let mut members = CLASSES[class].0;
        while let [member, rest @ ..] = members {
            table[*member as usize] = class as u8;
            members = rest;
        }
        class += 1;
    }
    table
};

impl Class {
    pub(crate) fn of(byte: u8) -> Self {
        Self(CLASS_OF[usize::from(byte)])
    }

    pub(crate) fn name(self) -> &'static str {
        CLASSES[usize::from(self.0)].1
    }
}

/// For each of the seven regions, one bit for each class in it, and some for its length.
pub(crate) type Features = [u64; 7];

pub(crate) fn features(op: Op, input: &[u8]) -> Features {
    let mut features = Features::default();
    for (region, field) in regions(op, Standard::Rfc3986, input) {
        let length_class = (usize::BITS - field.len().leading_zeros()).min(12);
        let length_bit = 1 << (CLASSES.len() as u32 + length_class);
        features[region as usize] =
            field.iter().fold(length_bit, |bits, &byte| bits | 1 << Class::of(byte).0);
    }
    features
}

/// The classes of one region's features alone.
pub(crate) fn without_length(bits: u64) -> u64 {
    bits & ((1 << CLASSES.len()) - 1)
}
