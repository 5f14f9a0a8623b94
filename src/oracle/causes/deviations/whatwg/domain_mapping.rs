//! Deviations in how the characters of a domain are mapped, and normalized to NFC (UTS #46).

use std::collections::BTreeSet;

use icu_normalizer::properties::{
    CanonicalCombiningClassMapBorrowed, CanonicalCompositionBorrowed, CanonicalDecompositionBorrowed,
    Decomposed,
};

use super::domain_validity::LEADING_MARK_ACCEPTED;
use crate::oracle::causes::cause::{Cause, Clause::Uts46, Example::Parse, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::oracle::causes::shared::unicode_age::{Unicode, is_newer_than};
use crate::whatwg::{uts46, validity};

pub(super) fn map_and_normalize(text: &[char], switches: &mut Switches<'_>) -> Option<Vec<char>> {
    let normalized = uts46::map_and_normalize(text);
    if normalized.contains(&validity::DISALLOWED)
        || text.iter().any(|&c| !c.is_ascii() && refuses(c, switches))
    {
        return None;
    }
    Some(if normalized == text { normalized } else { normalize_partly(text, normalized, switches) })
}

pub(super) static NEW_CHARACTERS_REFUSED: Cause = Cause {
    name: "new-characters-refused",
    text: "A domain is refused for a recent character that the parser's mapping table does not have yet. The \
           standard names no version of Unicode.",
    clauses: &[Uts46("IDNA_Mapping_Table")],
    examples: &[Parse("http://a\u{20C2}.example/")],
    stance: Stance::Permitted,
};

pub(super) static OLD_MAPPING_TABLE: Cause = Cause {
    name: "old-mapping-table",
    text: "The mapping table is that of Unicode 15.0, which refuses some characters that are now allowed, and \
           makes `ss` of the capital sharp s. The standard names no version of Unicode.",
    clauses: &[Uts46("IDNA_Mapping_Table")],
    examples: &[Parse("http://\u{4C0}.example/")],
    stance: Stance::Permitted,
};

fn refuses(c: char, switches: &mut Switches<'_>) -> bool {
    if is_newer_than(Unicode::V16, c) {
        switches.fire(&NEW_CHARACTERS_REFUSED)
    } else {
        was_disallowed(c) && switches.fire(&OLD_MAPPING_TABLE)
    }
}

/// The characters that the mapping table of Unicode 15.0 refuses, and later ones map, drop or allow.
fn was_disallowed(c: char) -> bool {
    is_newer_than(Unicode::V15_0, c)
        || matches!(
            c,
            '\u{4C0}' | '\u{10A0}'
                ..='\u{10C5}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{1806}' | '\u{180E}'
        )
        || matches!(c, '\u{2061}'..='\u{2063}' | '\u{206A}'..='\u{206F}' | '\u{2132}' | '\u{2183}' | '\u{3164}' | '\u{FFA0}')
        || matches!(
            c,
            '\u{1D173}'..='\u{1D17A}' | '\u{2F868}' | '\u{2F874}' | '\u{2F91F}' | '\u{2F95F}' | '\u{2F9BF}'
        )
}

pub(super) fn fold_capital_sharp_s(domain: &str, switches: &mut Switches<'_>) -> Vec<char> {
    if domain.contains('\u{1E9E}') && switches.fire(&OLD_MAPPING_TABLE) {
        return domain.replace('\u{1E9E}', "ss").chars().collect();
    }
    domain.chars().collect()
}

pub(super) static NEW_MARKS_NOT_REORDERED: Cause = Cause {
    name: "new-marks-not-reordered",
    text: "A combining mark that came after Unicode 15.1 is accepted, but normalized as if it were a letter, so the \
           domain gets another Punycode name.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://a\u{897}\u{323}.example/"), Parse("http://\u{E9}.xn--a-vdb103b/")],
    stance: Stance::Bug,
};

pub(super) static PRECOMPOSED_NOT_REORDERED: Cause = Cause {
    name: "precomposed-not-reordered",
    text: "A precomposed letter and a mark that sorts before its own are taken to be in NFC, so the domain gets \
           another Punycode name. They should be decomposed, reordered and composed again.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://\u{E1}\u{323}.example/"), Parse("http://\u{E9}.xn--1ca07i/")],
    stance: Stance::Bug,
};

pub(super) static HANGUL_NOT_COMPOSED: Cause = Cause {
    name: "hangul-not-composed",
    text: "A Hangul syllable and a final consonant after it are taken to be in NFC, so the domain gets another \
           Punycode name. They should become one syllable.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://\u{AC00}\u{11A8}.example/"), Parse("http://\u{E9}.xn--rud7310f/")],
    stance: Stance::Bug,
};

/// [`map_and_normalize`] for a whole domain.
pub(super) fn map_domain(domain: &[char], switches: &mut Switches<'_>) -> Option<Vec<char>> {
    let normalized = map_and_normalize(domain, switches)?;
    let are_all_marks = normalized.iter().all(|&c| combining_class(c) != 0);
    if are_all_marks && map_each(domain) != normalized && switches.fire(&LEADING_MARK_ACCEPTED) {
        return Some(map_each(domain));
    }
    Some(normalized)
}

fn map_each(text: &[char]) -> Vec<char> {
    text.iter().flat_map(|&c| uts46::map_and_normalize(&[c])).collect()
}

/// `normalized`, unless a deviation leaves some of the normalization of `text` undone.
fn normalize_partly(text: &[char], normalized: Vec<char>, switches: &mut Switches<'_>) -> Vec<char> {
    let mapped = map_each(text);
    let is_new_mark = |c| combining_class(c) != 0 && is_newer_than(Unicode::V15_1, c);
    let has_unknown_marks = mapped.iter().any(|&c| is_new_mark(c)) && switches.fire(&NEW_MARKS_NOT_REORDERED);
    let is_unknown = |c| has_unknown_marks && is_new_mark(c);
    let class = |c| if is_unknown(c) { 0 } else { combining_class(c) };

    // A quick check for NFC can wrongly pass the text, which is then not normalized at all.
    let is_precomposed = |c| CanonicalDecompositionBorrowed::new().decompose(c) != Decomposed::Default;
    let looks_ordered = mapped.windows(2).all(|pair| class(pair[1]) == 0 || class(pair[0]) <= class(pair[1]));
    let goes_unnoticed = |pair: &[char]| match *pair {
        [letter, mark] if class(mark) != 0 => {
            is_precomposed(letter) && switches.fire(&PRECOMPOSED_NOT_REORDERED)
        }
        ['\u{AC00}'..='\u{D7A3}', '\u{11A8}'..='\u{11C2}'] => switches.fire(&HANGUL_NOT_COMPOSED),
        _ => false,
    };
    let is_unnoticed = mapped != normalized && looks_ordered && mapped.windows(2).any(goes_unnoticed);
    // A letter and a mark that are known to compose as they stand make that check fail after all.
    let composes = |pair: &[char]| {
        let composed = CanonicalCompositionBorrowed::new().compose(pair[0], pair[1]);
        class(pair[1]) != 0 && composed.is_some_and(|c| !is_unknown_composition(c, switches))
    };
    if is_unnoticed && !mapped.windows(2).any(composes) {
        return mapped;
    }

    let mut stay_apart = |pair: &[char]| match uts46::map_and_normalize(pair)[..] {
        // The second may itself be a pair, of which half is taken.
        [composed, ..] if composed != pair[0] => is_unknown_composition(composed, switches),
        _ => false,
    };
    if !has_unknown_marks && !mapped.windows(2).any(&mut stay_apart) {
        return without_unknown_compositions(normalized, &mapped, switches);
    }
    // Nothing is reordered or composed across what the parser does not know.
    let pieces = mapped.chunk_by(|&a, &b| !is_unknown(a) && !is_unknown(b) && !stay_apart(&[a, b]));
    pieces.flat_map(uts46::map_and_normalize).collect()
}

fn combining_class(c: char) -> u8 {
    CanonicalCombiningClassMapBorrowed::new().get_u8(c)
}

pub(super) static NEW_PAIRS_NOT_COMPOSED: Cause = Cause {
    name: "new-pairs-not-composed",
    text: "Two characters that compose to one that came after Unicode 15.1 are left apart, so the domain gets \
           another Punycode name.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://\u{105D2}\u{307}.example/")],
    stance: Stance::Bug,
};

fn is_unknown_composition(composed: char, switches: &mut Switches<'_>) -> bool {
    is_newer_than(Unicode::V15_1, composed) && switches.fire(&NEW_PAIRS_NOT_COMPOSED)
}

/// A mark can compose with its letter across other marks. Where it does not, it stays in order among them.
fn without_unknown_compositions(
    mut text: Vec<char>,
    mapped: &[char],
    switches: &mut Switches<'_>,
) -> Vec<char> {
    let given: BTreeSet<&char> = mapped.iter().collect();
    for at in (0..text.len()).rev() {
        if let Decomposed::Expansion(letter, mark) = CanonicalDecompositionBorrowed::new().decompose(text[at])
            && !given.contains(&text[at])
            && is_unknown_composition(text[at], switches)
        {
            let sorts_earlier =
                |other: &&char| (1..combining_class(mark)).contains(&combining_class(**other));
            let earlier_marks = text[at + 1..].iter().take_while(sorts_earlier).count();
            text[at] = letter;
            text.insert(at + 1 + earlier_marks, mark);
        }
    }
    text
}
