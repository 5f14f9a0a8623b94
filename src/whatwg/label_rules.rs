//! The validity criteria of UTS #46 that look at character properties: no leading mark, the joiner
//! rules of RFC 5892 (appendix A), and the Bidi rule of RFC 5893 (section 2).

use icu_properties::CodePointMapData;
use icu_properties::props::{
    BidiClass as Bidi, CanonicalCombiningClass, GeneralCategory, GeneralCategoryGroup, JoiningType,
};

use super::departure::{Departs, Departure};

const NON_JOINER: char = '\u{200C}';
const JOINER: char = '\u{200D}';

pub(super) fn are_valid(labels: &[Vec<char>], departs: Departs<'_>) -> bool {
    let directions: Vec<Vec<Option<Bidi>>> =
        labels.iter().map(|label| label.iter().map(|&c| direction(c, departs)).collect()).collect();
    let is_bidi_domain = directions.iter().any(|label| has_right_to_left(label));
    labels.iter().zip(&directions).filter(|(label, _)| !label.is_empty()).all(|(label, directions)| {
        let mut joiners = (0..label.len()).filter(|&at| matches!(label[at], NON_JOINER | JOINER));
        let first_joiner = joiners.next();
        if is_mark(label[0], departs) || first_joiner.is_some_and(|at| !joiner_fits(label, at, departs)) {
            return false;
        }
        let obeys_bidi_rule = !is_bidi_domain
            || obeys_bidi_rule(directions)
            || obeys_loosely(directions, departs)
            || !has_right_to_left(directions) && departs(Departure::BidiRulePerLabel);
        obeys_bidi_rule && joiners.all(|at| joiner_fits(label, at, departs))
            || first_joiner.is_some() && departs(Departure::JoinerEndsChecks)
    })
}

fn is_mark(c: char, departs: Departs<'_>) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    GeneralCategoryGroup::Mark.contains(category) && !departs(Departure::PropertiesUnknown(c))
}

fn joiner_fits(label: &[char], at: usize, departs: Departs<'_>) -> bool {
    let (before, after) = (&label[..at], &label[at + 1..]);
    let is_virama =
        |c| CodePointMapData::<CanonicalCombiningClass>::new().get(c) == CanonicalCombiningClass::Virama;
    if before.last().is_some_and(|&c| is_virama(c) && !departs(Departure::PropertiesUnknown(c))) {
        return true;
    }
    label[at] == NON_JOINER
        && joins(before.iter().rev(), JoiningType::LeftJoining, departs)
        && joins(after.iter(), JoiningType::RightJoining, departs)
}

/// Whether the nearest character that is not transparent joins on this side.
fn joins<'a>(outward: impl Iterator<Item = &'a char>, side: JoiningType, departs: Departs<'_>) -> bool {
    let mut is_nearest = true;
    for &c in outward {
        let joining = CodePointMapData::<JoiningType>::new().get(c);
        if (joining == side || joining == JoiningType::DualJoining)
            && !departs(Departure::JoiningTypeUnknown(c))
        {
            return is_nearest || departs(Departure::JoinerContextLoose);
        }
        is_nearest &= joining == JoiningType::Transparent;
    }
    false
}

/// `None` only for a departure.
fn direction(c: char, departs: Departs<'_>) -> Option<Bidi> {
    if !c.is_ascii() && departs(Departure::PropertiesUnknown(c)) {
        return None;
    }
    let was_mark = !c.is_ascii() && departs(Departure::StillNonspacing(c));
    Some(if was_mark { Bidi::NonspacingMark } else { CodePointMapData::<Bidi>::new().get(c) })
}

fn has_right_to_left(label: &[Option<Bidi>]) -> bool {
    label
        .iter()
        .any(|class| matches!(*class, Some(Bidi::RightToLeft | Bidi::ArabicLetter | Bidi::ArabicNumber)))
}

/// Whether the label would obey the Bidi rule if a departure left one of its ends unchecked.
fn obeys_loosely(label: &[Option<Bidi>], departs: Departs<'_>) -> bool {
    let mut relaxed = label.to_vec();
    if label[0] == Some(Bidi::LeftToRight) {
        let last = label.iter().rposition(|&class| class != Some(Bidi::NonspacingMark)).unwrap_or_default();
        relaxed[last] = Some(Bidi::LeftToRight);
        obeys_bidi_rule(&relaxed) && departs(Departure::LastDirectionUnchecked)
    } else {
        relaxed.insert(0, Some(Bidi::RightToLeft));
        has_right_to_left(label) && obeys_bidi_rule(&relaxed) && departs(Departure::FirstDirectionUnchecked)
    }
}

fn obeys_bidi_rule(label: &[Option<Bidi>]) -> bool {
    const NEUTRAL: [Bidi; 6] = [
        Bidi::EuropeanSeparator,
        Bidi::CommonSeparator,
        Bidi::EuropeanTerminator,
        Bidi::OtherNeutral,
        Bidi::BoundaryNeutral,
        Bidi::NonspacingMark,
    ];
    let strong: &[Bidi] = match label[0] {
        Some(Bidi::LeftToRight) => &[Bidi::LeftToRight, Bidi::EuropeanNumber],
        Some(Bidi::RightToLeft | Bidi::ArabicLetter) => {
            &[Bidi::RightToLeft, Bidi::ArabicLetter, Bidi::ArabicNumber, Bidi::EuropeanNumber]
        }
        _ => return false,
    };
    let last = label.iter().rfind(|&&class| class != Some(Bidi::NonspacingMark)).copied().flatten();
    label.iter().all(|class| class.is_some_and(|class| strong.contains(&class) || NEUTRAL.contains(&class)))
        && last.is_some_and(|class| strong.contains(&class))
        && !(label.contains(&Some(Bidi::EuropeanNumber)) && label.contains(&Some(Bidi::ArabicNumber)))
}
