//! An input of any length: a start, a part that repeats, and an end.

use serde::{Deserialize, Serialize};

use crate::model::json::Bytes;
use crate::model::{Case, Component, Op, Standard};
use crate::oracle::regions::{offset, regions};
use crate::search::fields;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pattern {
    pub prefix: Bytes,
    pub repeat: Bytes,
    pub suffix: Bytes,
    /// Whether the first letter of `repeat` is another each time.
    pub distinct: bool,
}

impl Pattern {
    pub(super) fn new(prefix: &[u8], repeat: &[u8], suffix: &[u8], distinct: bool) -> Self {
        Self { prefix: prefix.into(), repeat: repeat.into(), suffix: suffix.into(), distinct }
    }

    /// The text with its longest run of letters and digits, or of one other byte, as what repeats.
    #[cfg(feature = "cli")]
    pub(super) fn of_longest_run(text: &[u8]) -> Option<Self> {
        let runs = text.chunk_by(|a, b| a == b || a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
        let run = runs.max_by_key(|run| run.len()).filter(|run| run.len() > 12)?;
        let start = offset(text, run);
        Some(Self::new(&text[..start], &run[run.len() - 1..], &text[start + run.len()..], false))
    }

    pub(crate) fn case(&self, op: Op, count: usize) -> Case {
        let (mut input, repeat) = (self.prefix.0.clone(), String::from_utf8_lossy(&self.repeat.0));
        match repeat.char_indices().find(|(_, c)| self.distinct && c.is_alphabetic()) {
            None => input.extend(self.repeat.0.repeat(count)),
            Some((at, letter)) => (0..count).for_each(|place| {
                input.extend(
                    [&repeat[..at], &other(letter, place), &repeat[at + letter.len_utf8()..]]
                        .concat()
                        .bytes(),
                );
            }),
        }
        input.extend(&self.suffix.0);
        let [ordinary, _] = fields::ordinary(op);
        Case { input, ..ordinary }
    }

    /// How often it repeats in so many bytes.
    pub(super) fn count_in(&self, length: usize) -> usize {
        length / self.step()
    }

    /// The most bytes that one more repeat adds.
    pub(super) fn step(&self) -> usize {
        let text = String::from_utf8_lossy(&self.repeat.0);
        let letter = text.chars().find(|c| self.distinct && c.is_alphabetic());
        self.repeat.0.len().max(1) + letter.map_or(0, |letter| WORD - letter.len_utf8())
    }

    /// The component in which the repeats start.
    pub(crate) fn region(&self, op: Op) -> Component {
        let start = [&self.prefix.0[..], b"a"].concat();
        let is_last =
            |(_, field): &(_, &[u8])| !field.is_empty() && offset(&start, field) + field.len() == start.len();
        regions(op, Standard::Whatwg, &start).find(is_last).map_or(Component::Path, |(region, _)| region)
    }
}

const WORD: usize = 4;

/// An ASCII letter becomes a word of four, and any other an ideograph.
fn other(letter: char, place: usize) -> String {
    const IN_FIRST_PLANE: usize = 0x9FA5 - 0x4E00;
    if letter.is_ascii() {
        return (0..WORD as u32)
            .map(|digit| char::from(b'a' + (place / 26_usize.pow(digit) % 26) as u8))
            .collect();
    }
    let code = place.checked_sub(IN_FIRST_PLANE).map_or(0x4E00 + place, |later| 0x20000 + later % 0xA6D6);
    char::from_u32(code as u32).expect("it is an ideograph").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_repeats_as_it_is_or_with_another_letter_each_time() {
        for (repeat, distinct, expected) in [
            ("a.", false, "//a.a.a./"),
            (".a", true, "//.aaaa.baaa.caaa/"),
            ("é", true, "//一丁丂/"),
            ("@", true, "//@@@/"),
        ] {
            let pattern = Pattern::new(b"//", repeat.as_bytes(), b"/", distinct);
            assert_eq!(pattern.case(Op::Parse, 3).input, expected.as_bytes());
            assert_eq!(pattern.region(Op::Parse), Component::Host);
            assert!(pattern.case(Op::Parse, pattern.count_in(1 << 18)).len() <= (1 << 18) + 3);
        }
    }
}
