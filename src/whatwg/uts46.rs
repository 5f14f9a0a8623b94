//! Unicode ToASCII (UTS #46), with the options of the URL Standard when beStrict is false.
//!
//! The mapping table and the character properties come from ICU4X, and Punycode from `idna`.

use std::collections::BTreeSet;

use icu_normalizer::properties::{
    CanonicalCombiningClassMapBorrowed, CanonicalCompositionBorrowed, CanonicalDecompositionBorrowed,
    Decomposed,
};
use icu_normalizer::uts46::Uts46MapperBorrowed;
use idna::punycode;

use super::departure::{Departs, Departure};
use super::label_rules;

const MAPPER: Uts46MapperBorrowed<'_> = Uts46MapperBorrowed::new();

/// What the mapper gives for a disallowed character.
const DISALLOWED: char = char::REPLACEMENT_CHARACTER;

/// Invalid UTF-8 fails, as U+FFFD would.
pub(crate) fn to_ascii(domain: &[u8]) -> Option<String> {
    to_ascii_departing(domain, &mut |_| false)
}

pub(super) fn to_ascii_departing(domain: &[u8], departs: Departs<'_>) -> Option<String> {
    let domain: Vec<char> = std::str::from_utf8(domain).ok()?.chars().collect();
    let is_folded = domain.contains(&'\u{1E9E}') && departs(Departure::CapitalSharpSFolded);
    let domain = if is_folded {
        String::from_iter(domain).replace('\u{1E9E}', "ss").chars().collect()
    } else {
        domain
    };
    let mapped = map_and_normalize(&domain, departs)?;
    let written: Vec<&[char]> = mapped.split(|&c| c == '.').collect();
    let labels: Vec<Vec<char>> = written.iter().map(|label| decode(label, departs)).collect::<Option<_>>()?;
    if labels
        .iter()
        .any(|label| label.len() > 1000 && !is_ascii(label) && departs(Departure::LongLabelRefused))
    {
        return None;
    }
    let encode = |label: &&[char]| match is_ascii(label) {
        true => Some(label.iter().collect()),
        false => Some(format!("xn--{}", punycode::encode(label)?)),
    };
    label_rules::are_valid(&labels, departs).then_some(())?;
    Some(written.iter().map(encode).collect::<Option<Vec<String>>>()?.join("."))
}

fn is_ascii(label: &[char]) -> bool {
    label.iter().all(char::is_ascii)
}

/// The label in Unicode. Punycode must decode to what mapping and normalizing would leave alone.
fn decode(label: &[char], departs: Departs<'_>) -> Option<Vec<char>> {
    const PREFIX: [char; 4] = ['x', 'n', '-', '-'];
    let Some(mut encoded) = label.strip_prefix(&PREFIX) else {
        return Some(label.to_vec());
    };
    if encoded.iter().rposition(|&c| c == '-') == Some(0) && departs(Departure::LeadingHyphenSkipped) {
        encoded = &encoded[1..];
    }
    let decoded = is_ascii(encoded).then(|| punycode::decode(&encoded.iter().collect::<String>()))??;

    let is_nested = decoded.starts_with(&PREFIX) && !departs(Departure::NestedPunycodeAccepted);
    let is_plain = is_ascii(&decoded) && (decoded.is_empty() || !departs(Departure::AsciiPunycodeAccepted));
    (!is_plain && !is_nested && map_and_normalize(&decoded, departs)? == decoded).then_some(decoded)
}

fn map_and_normalize(text: &[char], departs: Departs<'_>) -> Option<Vec<char>> {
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
