//! The inputs that are one small edit from a given one. A validator's edge is beside what it allows.

use crate::model::Case;

const PIECES: [&str; 18] = [
    "\r\n",
    "%00",
    "%0a",
    "%2e",
    "%2f",
    "%5c",
    "..",
    "/../",
    "//",
    "u@",
    "[::1]@",
    "b.example@",
    "@b.example",
    ".b.example",
    "b.example/",
    ":81",
    "\u{3002}",
    "\u{e4}",
];
/// Only the ends of a longer input are edited.
const MOST_PLACES: usize = 64;

pub(crate) fn of(case: &Case) -> Vec<Case> {
    let text = &case.input;
    let bytes: Vec<u8> =
        (0..=0x7F_u8).filter(|byte| !byte.is_ascii_alphanumeric() || b"aA0".contains(byte)).collect();
    let pieces = || bytes.chunks(1).chain(PIECES.map(str::as_bytes));
    let mut neighbours = Vec::new();
    for at in (0..=text.len()).filter(|&at| at.min(text.len() - at) <= MOST_PLACES / 2) {
        let (before, after) = text.split_at(at);
        let inserted = pieces().map(|piece| [before, piece, after].concat());
        let deleted = after.get(1..).map(|rest| [before, rest].concat());
        neighbours.extend(inserted.chain(deleted).map(|input| Case { input, ..case.clone() }));
    }
    neighbours
}
