//! The systematic part of the search: one odd byte or character at each position of a few shapes.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_normalizer::uts46::Uts46MapperBorrowed;

use crate::model::{Case, Op, Setter};
use crate::operations;
use crate::strict::percent::escape;

/// Every scalar that UTS #46, NFKC or a change of case drops, or turns into ASCII or into a delimiter.
static SCALARS: LazyLock<Vec<char>> = LazyLock::new(|| {
    // The other planes hold ideographs, private use, or nothing.
    ('\u{80}'..='\u{1FFFF}').chain('\u{E0000}'..='\u{E0FFF}').filter(|&c| reaches_ascii(c)).collect()
});

fn reaches_ascii(c: char) -> bool {
    let nfkc = ComposingNormalizerBorrowed::new_nfkc();
    let normalized = || nfkc.normalize_iter(std::iter::once(c));
    normalized().all(|c| c.is_ascii())
        || normalized().any(|c| c.is_ascii_punctuation())
        || c.to_lowercase().chain(c.to_uppercase()).any(|c| c.is_ascii())
        || Uts46MapperBorrowed::new().map_normalize(std::iter::once(c)).all(|c| c.is_ascii())
}

/// What is put in, and how many bytes it replaces.
type Edit = (Vec<u8>, usize);

/// Each byte is inserted and substituted, raw and escaped. Each scalar is inserted. What can move a border
/// comes first, so that a short run covers what matters most.
static EDITS: LazyLock<Vec<Edit>> = LazyLock::new(|| {
    let spelled = |bytes: RangeInclusive<u8>, replaced: usize| {
        let escaped = bytes.clone().map(|byte| escape(byte).to_vec());
        bytes.map(|byte| vec![byte]).chain(escaped).map(move |filler| (filler, replaced))
    };
    let inserted = |scalars: Vec<char>| scalars.into_iter().map(|c| (c.to_string().into_bytes(), 0));
    let (delimiting, others) = SCALARS.iter().partition(|&&c| has_delimiter(c));
    (spelled(0..=0x7F, 0).chain(inserted(delimiting)).chain(spelled(0..=0x7F, 1)))
        .chain(spelled(0x80..=0xFF, 0).chain(inserted(others)).chain(spelled(0x80..=0xFF, 1)))
        .collect()
});

fn has_delimiter(c: char) -> bool {
    ComposingNormalizerBorrowed::new_nfkc()
        .normalize_iter(std::iter::once(c))
        .any(|c| ":/?#[]@\\%".contains(c))
}

/// The inputs `first`, `first + step` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Share {
    pub first: usize,
    pub step: usize,
}

impl Share {
    pub(crate) const WHOLE: Self = Self { first: 0, step: 1 };

    /// One of so many parts of this share.
    pub(crate) fn part(self, place: usize, parts: usize) -> Self {
        Self { first: self.first + place * self.step, step: self.step * parts }
    }
}

pub(crate) struct Sweep {
    op: Op,
    shapes: Vec<(Vec<u8>, Vec<u8>)>,
    /// The shape and the offset in it.
    places: Vec<(usize, usize)>,
}

impl Sweep {
    pub(crate) fn new(op: Op) -> Self {
        Self::over(
            op,
            operations::of(op).sweep.iter().map(|&(base, text)| (base.into(), text.into())).collect(),
        )
    }

    /// There must be a shape.
    pub(crate) fn over(op: Op, shapes: Vec<(Vec<u8>, Vec<u8>)>) -> Self {
        let offsets = |shape: usize| {
            let text = &shapes[shape].1;
            let start = Setter::split(text)
                .filter(|_| op == Op::Set)
                .map_or(0, |(_, value)| text.len() - value.len());
            (start..=text.len()).map(move |at| (shape, at))
        };
        Self { op, places: (0..shapes.len()).flat_map(offsets).collect(), shapes }
    }

    pub(crate) fn len(&self) -> usize {
        self.places.len() * EDITS.len()
    }

    pub(crate) fn get(&self, index: usize) -> Option<Case> {
        let (edit, (shape, at)) = (index / self.places.len(), self.places[index % self.places.len()]);
        let (base, text) = &self.shapes[shape];
        let (filler, replaced) = EDITS.get(edit)?;
        let input = [&text[..at], filler, &text[text.len().min(at + replaced)..]].concat();
        Some(Case { op: self.op, input, base: base.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_scalar_that_reaches_ascii_is_left_out() {
        let all: Vec<char> = ('\u{80}'..=char::MAX).filter(|&c| reaches_ascii(c)).collect();
        assert_eq!(all, *SCALARS);
        for c in ['。', '／', '℀', 'ſ', '\u{AD}', '①', 'ı'] {
            assert!(SCALARS.contains(&c), "{c}");
        }
    }

    #[test]
    fn each_edit_comes_once() {
        let distinct: std::collections::BTreeSet<&Edit> = EDITS.iter().collect();
        assert_eq!([EDITS.len(), distinct.len()], [4 * 256 + SCALARS.len(); 2]);
    }

    #[test]
    fn shards_with_unlike_numbers_of_jobs_take_each_input_once() {
        let shards = [1, 4, 2].into_iter().enumerate();
        let shares = shards
            .flat_map(|(shard, jobs)| (0..jobs).map(move |job| Share::WHOLE.part(shard, 3).part(job, jobs)));
        let mut taken: Vec<usize> = shares.flat_map(|share| (share.first..100).step_by(share.step)).collect();
        taken.sort_unstable();
        assert!(taken.into_iter().eq(0..100));
    }

    #[test]
    fn it_ends_where_it_says_and_reaches_between_two_hosts() {
        let sweep = Sweep::new(Op::Parse);
        assert!(sweep.get(sweep.len() - 1).is_some() && sweep.get(sweep.len()).is_none());
        for wanted in ["http://a\\@b/", "http://a%00@b/", "http://a／@b/", "http://a#b/"] {
            assert!(
                (0..sweep.len()).any(|index| sweep.get(index).unwrap().input == wanted.as_bytes()),
                "{wanted}"
            );
        }
    }
}
