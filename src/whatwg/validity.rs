//! The validity criteria of UTS #46 (section 4.1), with CheckJoiners and CheckBidi.

use icu_properties::props::{
    BidiClass as Bidi, CanonicalCombiningClass, EnumeratedProperty, GeneralCategory, GeneralCategoryGroup,
    JoiningType,
};

pub(crate) const PUNYCODE_PREFIX: [char; 4] = ['x', 'n', '-', '-'];
/// What mapping gives for a character whose status is "disallowed".
pub(crate) const DISALLOWED: char = char::REPLACEMENT_CHARACTER;
pub(crate) const NON_JOINER: char = '\u{200C}';

/// Criterion 1 is checked where Punycode is decoded. Criteria 2 and 3 need CheckHyphens, and no label
/// can fail 5, which forbids a dot.
pub(super) fn are_valid(labels: &[Vec<char>]) -> bool {
    let classes = |label: &[char]| label.iter().copied().map(Bidi::for_char).collect::<Vec<_>>();
    let is_bidi_domain = labels.iter().any(|label| has_right_to_left(&classes(label)));
    labels.iter().filter(|label| !label.is_empty()).all(|label| {
        !label.starts_with(&PUNYCODE_PREFIX) // 4
            && !is_mark(label[0]) // 6
            && !label.contains(&DISALLOWED) // 7
            && joiners(label).all(|at| obeys_joiner_rule(label, at)) // 8
            && (!is_bidi_domain || obeys_bidi_rule(&classes(label))) // 9
    })
}

pub(crate) fn is_mark(c: char) -> bool {
    GeneralCategoryGroup::Mark.contains(GeneralCategory::for_char(c))
}

pub(crate) fn is_virama(c: char) -> bool {
    CanonicalCombiningClass::for_char(c) == CanonicalCombiningClass::Virama
}

/// The positions of the zero-width non-joiners and joiners.
pub(crate) fn joiners(label: &[char]) -> impl Iterator<Item = usize> {
    (0..label.len()).filter(|&at| matches!(label[at], NON_JOINER | '\u{200D}'))
}

/// The ContextJ rules of RFC 5892, appendix A.
fn obeys_joiner_rule(label: &[char], at: usize) -> bool {
    let (before, after) = (&label[..at], &label[at + 1..]);
    before.last().is_some_and(|&c| is_virama(c))
        || label[at] == NON_JOINER
            && joins(before.iter().rev(), JoiningType::LeftJoining)
            && joins(after.iter(), JoiningType::RightJoining)
}

/// Whether the nearest character that is not transparent joins on this side.
fn joins<'a>(outward: impl Iterator<Item = &'a char>, side: JoiningType) -> bool {
    let nearest = outward.copied().map(JoiningType::for_char).find(|&kind| kind != JoiningType::Transparent);
    nearest == Some(side) || nearest == Some(JoiningType::DualJoining)
}

pub(crate) fn has_right_to_left(label: &[Bidi]) -> bool {
    label.iter().any(|&class| matches!(class, Bidi::RightToLeft | Bidi::ArabicLetter | Bidi::ArabicNumber))
}

/// The Bidi rule of RFC 5893, section 2.
pub(crate) fn obeys_bidi_rule(label: &[Bidi]) -> bool {
    const NEUTRAL: [Bidi; 6] = [
        Bidi::EuropeanSeparator,
        Bidi::CommonSeparator,
        Bidi::EuropeanTerminator,
        Bidi::OtherNeutral,
        Bidi::BoundaryNeutral,
        Bidi::NonspacingMark,
    ];
    let strong: &[Bidi] = match label[0] {
        Bidi::LeftToRight => &[Bidi::LeftToRight, Bidi::EuropeanNumber],
        Bidi::RightToLeft | Bidi::ArabicLetter => {
            &[Bidi::RightToLeft, Bidi::ArabicLetter, Bidi::ArabicNumber, Bidi::EuropeanNumber]
        }
        _ => return false,
    };
    let last = label.iter().rfind(|&&class| class != Bidi::NonspacingMark);
    label.iter().all(|class| strong.contains(class) || NEUTRAL.contains(class))
        && last.is_some_and(|class| strong.contains(class))
        && !(label.contains(&Bidi::EuropeanNumber) && label.contains(&Bidi::ArabicNumber))
}
