//! The first two steps of UTS #46: mapping, and normalization to NFC. The tables come from ICU4X.

use std::collections::BTreeSet;

use icu_normalizer::properties::{
    CanonicalCombiningClassMapBorrowed, CanonicalCompositionBorrowed, CanonicalDecompositionBorrowed,
    Decomposed,
};
use icu_normalizer::uts46::Uts46MapperBorrowed;

use super::departure::{Departs, Departure};

const MAPPER: Uts46MapperBorrowed<'_> = Uts46MapperBorrowed::new();

/// What the mapper gives for a disallowed character.
const DISALLOWED: char = char::REPLACEMENT_CHARACTER;

pub(super) fn map_and_normalize(text: &[char], departs: Departs<'_>) -> Option<Vec<char>> {
    let normalized = normalize(text);
    if normalized.contains(&DISALLOWED)
        || text.iter().any(|&c| !c.is_ascii() && departs(Departure::CharacterUnknown(c)))
    {
        return None;
    }
    Some(if normalized == text { normalized } else { departing_normalization(text, normalized, departs) })
}

fn normalize(piece: &[char]) -> Vec<char> {
    MAPPER.map_normalize(piece.iter().copied()).collect()
}

/// `normalized`, unless a departure leaves some of the normalization undone.
fn departing_normalization(text: &[char], normalized: Vec<char>, departs: Departs<'_>) -> Vec<char> {
    let mapped: Vec<char> = text.iter().flat_map(|&c| normalize(&[c])).collect();
    let true_class = |c: char| CanonicalCombiningClassMapBorrowed::new().get_u8(c);
    let unknown: Vec<char> = mapped
        .iter()
        .copied()
        .filter(|&c| true_class(c) != 0 && departs(Departure::CombiningClassUnknown(c)))
        .collect();
    let class = |c: char| if unknown.contains(&c) { 0 } else { true_class(c) };
    let is_precomposed = |c| CanonicalDecompositionBorrowed::new().decompose(c) != Decomposed::Default;
    let looks_ordered = mapped.windows(2).all(|pair| class(pair[1]) == 0 || class(pair[0]) <= class(pair[1]));
    let goes_unnoticed = |pair: &[char]| match *pair {
        [letter, mark] if class(mark) != 0 => {
            is_precomposed(letter) && departs(Departure::PrecomposedNotReordered)
        }
        ['\u{AC00}'..='\u{D7A3}', '\u{11A8}'..='\u{11C2}'] => departs(Departure::HangulNotComposed),
        _ => false,
    };
    let is_unknown_pair = |pair: &[char], departs: Departs<'_>| match normalize(pair)[..] {
        // The second may itself be a pair, of which half is taken.
        [composed, ..] if composed != pair[0] => departs(Departure::CompositionUnknown(composed)),
        _ => false,
    };
    let is_unnoticed = mapped != normalized && looks_ordered && mapped.windows(2).any(goes_unnoticed);
    // A letter and a mark that are known to compose as they stand set the whole normalization off.
    let composes = |pair: &[char]| {
        let composed = CanonicalCompositionBorrowed::new().compose(pair[0], pair[1]);
        class(pair[1]) != 0 && composed.is_some_and(|c| !departs(Departure::CompositionUnknown(c)))
    };
    if is_unnoticed && !mapped.windows(2).any(composes) {
        mapped
    } else if unknown.is_empty() && !mapped.windows(2).any(|pair| is_unknown_pair(pair, departs)) {
        without_unknown_compositions(normalized, &mapped, departs)
    } else {
        mapped
            .chunk_by(|&before, &after| {
                !unknown.contains(&before)
                    && !unknown.contains(&after)
                    && !is_unknown_pair(&[before, after], departs)
            })
            .flat_map(normalize)
            .collect()
    }
}

/// A mark can compose with its letter across other marks. Where it does not, it stays in order among them.
fn without_unknown_compositions(mut text: Vec<char>, mapped: &[char], departs: Departs<'_>) -> Vec<char> {
    let class = |c: char| CanonicalCombiningClassMapBorrowed::new().get_u8(c);
    let given: BTreeSet<&char> = mapped.iter().collect();
    for at in (0..text.len()).rev() {
        if let Decomposed::Expansion(letter, mark) = CanonicalDecompositionBorrowed::new().decompose(text[at])
            && !given.contains(&text[at])
            && departs(Departure::CompositionUnknown(text[at]))
        {
            let before =
                text[at + 1..].iter().take_while(|&&other| (1..class(mark)).contains(&class(other))).count();
            text[at] = letter;
            text.insert(at + 1 + before, mark);
        }
    }
    text
}
