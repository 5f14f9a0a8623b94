//! Characters by the properties that the rules for domains look at. A character drawn from all of
//! Unicode would nearly always be an ideograph or unassigned.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use icu_normalizer::properties::{CanonicalDecompositionBorrowed, Decomposed};
use icu_properties::CodePointMapData;
use icu_properties::props::{BidiClass, CanonicalCombiningClass, GeneralCategory, JoiningType, Script};

pub(super) const JOINERS: [char; 2] = ['\u{200C}', '\u{200D}'];

pub(super) static KINDS: LazyLock<Vec<Vec<char>>> = LazyLock::new(|| {
    let direction = |c| CodePointMapData::<BidiClass>::new().get(c);
    let joins = |c| CodePointMapData::<JoiningType>::new().get(c) == JoiningType::DualJoining;
    let (firsts, seconds): (BTreeSet<char>, BTreeSet<char>) = assigned().filter_map(halves).unzip();
    let kinds: [&dyn Fn(char) -> bool; 12] = [
        &|c| c <= '\u{FF}',
        &|c| c < '\u{2000}' && halves(c).is_some(),
        &|c| firsts.contains(&c),
        &|c| seconds.contains(&c),
        &is_reordered,
        &|c| combining(c) == CanonicalCombiningClass::Virama,
        &|c| joins(c) && direction(c) == BidiClass::LeftToRight,
        &|c| joins(c) && direction(c) != BidiClass::LeftToRight,
        &|c| direction(c) == BidiClass::RightToLeft,
        &|c| category(c) == GeneralCategory::DecimalNumber,
        &|c| category(c) == GeneralCategory::Format,
        &|_| true,
    ];
    kinds.iter().map(|is_of_kind| assigned().filter(|&c| is_of_kind(c)).collect()).collect()
});

/// The characters of the common alphabets that normalization takes apart.
pub(super) static COMPOSED: LazyLock<Vec<char>> =
    LazyLock::new(|| assigned().filter(|&c| c < '\u{2000}' && halves(c).is_some()).collect());

/// All that it takes apart, a list for each script. In one list, nine in ten would be Hangul.
pub(super) static COMPOSED_BY_SCRIPT: LazyLock<Vec<Vec<char>>> = LazyLock::new(|| {
    let mut lists: BTreeMap<Script, Vec<char>> = BTreeMap::new();
    for c in assigned().filter(|&c| halves(c).is_some()) {
        lists.entry(CodePointMapData::<Script>::new().get(c)).or_default().push(c);
    }
    lists.into_values().collect()
});

/// The marks that normalization sorts.
pub(super) static MARKS: LazyLock<Vec<char>> =
    LazyLock::new(|| assigned().filter(|&c| is_reordered(c)).collect());

pub(super) fn halves(c: char) -> Option<(char, char)> {
    match CanonicalDecompositionBorrowed::new().decompose(c) {
        Decomposed::Expansion(first, second) => Some((first, second)),
        _ => None,
    }
}

fn assigned() -> impl Iterator<Item = char> {
    ('\u{80}'..='\u{1FFFF}').filter(|&c| category(c) != GeneralCategory::Unassigned)
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn combining(c: char) -> CanonicalCombiningClass {
    CodePointMapData::<CanonicalCombiningClass>::new().get(c)
}

fn is_reordered(c: char) -> bool {
    combining(c) != CanonicalCombiningClass::NotReordered
}
