//! Deviations in how the labels of a domain are checked (UTS #46): marks, joiners and the Bidi rule.

use icu_properties::props::{BidiClass as Bidi, EnumeratedProperty, JoiningType};

use crate::oracle::causes::cause::Clause::{Rfc, Uts46};
use crate::oracle::causes::cause::{Cause, Example::Parse, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::oracle::causes::shared::unicode_age::{Unicode, is_newer_than};
use crate::whatwg::validity::{self, NON_JOINER, has_right_to_left, obeys_bidi_rule};

pub(super) static JOINER_ENDS_CHECKS: Cause = Cause {
    name: "joiner-ends-checks",
    text: "A label is accepted as soon as its first zero-width joiner or non-joiner is valid. Later joiners and the \
           Bidi rule go unchecked.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{915}\u{94D}\u{200D}a\u{200D}.example/")],
    stance: Stance::Bug,
};

pub(super) static LEADING_MARK_ACCEPTED: Cause = Cause {
    name: "leading-mark-accepted",
    text: "A label may start with a combining mark, and a domain of nothing but marks is not put into NFC. Both should \
           be refused.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{300}a.example/")],
    stance: Stance::Bug,
};

pub(super) fn are_valid(labels: &[Vec<char>], switches: &mut Switches<'_>) -> bool {
    let classes: Vec<Vec<Bidi>> =
        labels.iter().map(|label| label.iter().map(|&c| bidi_class(c, switches)).collect()).collect();
    let is_bidi_domain = classes.iter().any(|label| has_right_to_left(label));
    labels.iter().zip(&classes).filter(|(label, _)| !label.is_empty()).all(|(label, classes)| {
        let mut joiners = validity::joiners(label);
        let first_joiner = joiners.next();
        if validity::is_mark(label[0])
            && !switches.fire(&LEADING_MARK_ACCEPTED)
            && !is_unknown(label[0], switches)
            || first_joiner.is_some_and(|at| !passes_joiner_rule(label, at, switches))
        {
            return false;
        }
        let passes_the_rest = (!is_bidi_domain || passes_bidi_rule(classes, switches))
            && joiners.all(|at| passes_joiner_rule(label, at, switches));
        passes_the_rest || first_joiner.is_some() && switches.fire(&JOINER_ENDS_CHECKS)
    })
}

pub(super) static STALE_PROPERTIES: Cause = Cause {
    name: "stale-properties",
    text: "Labels are checked with the character properties of Unicode 13 or earlier, although newer characters are \
           accepted. A new mark may start a label, and a new right-to-left letter escapes the Bidi rule or fails it.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://a\u{870}.example/"), Parse("http://\u{898}a.example/")],
    stance: Stance::Bug,
};

fn is_unknown(c: char, switches: &mut Switches<'_>) -> bool {
    !c.is_ascii() && is_newer_than(Unicode::V13, c) && switches.fire(&STALE_PROPERTIES)
}

fn bidi_class(c: char, switches: &mut Switches<'_>) -> Bidi {
    let was_nonspacing = matches!(c, '\u{1734}' | '\u{1B3A}' | '\u{1B3C}' | '\u{1B42}' | '\u{1171E}');
    if is_unknown(c, switches) {
        // Like white space, an unknown character is not right to left, and the Bidi rule never allows it.
        Bidi::WhiteSpace
    } else if was_nonspacing && switches.fire(&STALE_PROPERTIES) {
        Bidi::NonspacingMark
    } else {
        Bidi::for_char(c)
    }
}

pub(super) static JOINERS_UNCHECKED: Cause = Cause {
    name: "joiners-unchecked",
    text: "An invisible joiner or non-joiner is accepted anywhere in a label. It needs a virama before it, or joining \
           letters around it.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://a\u{200D}b.example/"), Parse("http://a\u{200C}b.example/")],
    stance: Stance::Bug,
};

fn passes_joiner_rule(label: &[char], at: usize, switches: &mut Switches<'_>) -> bool {
    obeys_joiner_rule(label, at, switches) || switches.fire(&JOINERS_UNCHECKED)
}

fn obeys_joiner_rule(label: &[char], at: usize, switches: &mut Switches<'_>) -> bool {
    let (before, after) = (&label[..at], &label[at + 1..]);
    before.last().is_some_and(|&c| validity::is_virama(c) && !is_unknown(c, switches))
        || label[at] == NON_JOINER
            && joins(before.iter().rev(), JoiningType::LeftJoining, switches)
            && joins(after.iter(), JoiningType::RightJoining, switches)
}

pub(super) static JOINING_LETTERS_MISSING: Cause = Cause {
    name: "joining-letters-missing",
    text: "A zero-width non-joiner is refused between letters of N'Ko, Adlam, Mandaic and later additions to \
           Arabic, because they are not known to join.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{7CA}\u{200C}\u{7CA}.example/")],
    stance: Stance::Bug,
};

pub(super) static JOINER_CONTEXT_LOOSE: Cause = Cause {
    name: "joiner-context-loose",
    text: "An invisible non-joiner is accepted if joining letters stand anywhere before and after it. They must be \
           next to it.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{1820}a\u{200C}a\u{1820}.example/")],
    stance: Stance::Bug,
};

fn joins<'a>(
    outward: impl Iterator<Item = &'a char>,
    side: JoiningType,
    switches: &mut Switches<'_>,
) -> bool {
    let mut is_nearest = true;
    for &c in outward {
        let kind = JoiningType::for_char(c);
        let is_missing = matches!(u32::from(c), 0x767..=0x84F | 0x856..=0x89F | 0x8A1 | 0x8AD..=0x8FF | 0x1878 | 0x10000..);
        if (kind == side || kind == JoiningType::DualJoining)
            && !(is_missing && switches.fire(&JOINING_LETTERS_MISSING))
        {
            return is_nearest || switches.fire(&JOINER_CONTEXT_LOOSE);
        }
        is_nearest &= kind == JoiningType::Transparent;
    }
    false
}

pub(super) static LAST_DIRECTION_UNCHECKED: Cause = Cause {
    name: "last-direction-unchecked",
    text: "The Bidi rule overlooks the last character of a label that starts left to right, so a right-to-left \
           letter can end it.",
    clauses: &[Rfc(5893, "2")],
    examples: &[Parse("http://a\u{5D0}.example/")],
    stance: Stance::Bug,
};

pub(super) static FIRST_DIRECTION_UNCHECKED: Cause = Cause {
    name: "first-direction-unchecked",
    text: "A label that starts with no letter counts as right to left. The Bidi rule refuses it.",
    clauses: &[Rfc(5893, "2")],
    examples: &[Parse("http://1\u{5D0}.example/")],
    stance: Stance::Bug,
};

pub(super) static BIDI_RULE_PER_LABEL: Cause = Cause {
    name: "bidi-rule-per-label",
    text: "The Bidi rule is applied only to labels with a right-to-left character. Once a domain has one, it applies \
           to every label.",
    clauses: &[Rfc(5893, "2"), Uts46("Validity_Criteria")],
    examples: &[Parse("http://1.\u{5D0}.example/")],
    stance: Stance::Bug,
};

pub(super) static BIDI_RULE_UNCHECKED: Cause = Cause {
    name: "bidi-rule-unchecked",
    text: "The Bidi rule is not applied, so a label can mix both directions and display as another name.",
    clauses: &[Rfc(5893, "2"), Uts46("Validity_Criteria")],
    examples: &[Parse("http://a\u{5D0}a.example/"), Parse("http://\u{5D0}a\u{5D0}.example/")],
    stance: Stance::Bug,
};

fn passes_bidi_rule(label: &[Bidi], switches: &mut Switches<'_>) -> bool {
    if obeys_bidi_rule(label) || switches.fire(&BIDI_RULE_UNCHECKED) {
        return true;
    }
    // To leave one end of the label unchecked, put a letter there that the rule allows.
    let mut mended = label.to_vec();
    let passes_mended = if label[0] == Bidi::LeftToRight {
        let last = label.iter().rposition(|&class| class != Bidi::NonspacingMark).unwrap_or_default();
        mended[last] = Bidi::LeftToRight;
        obeys_bidi_rule(&mended) && switches.fire(&LAST_DIRECTION_UNCHECKED)
    } else {
        mended.insert(0, Bidi::RightToLeft);
        has_right_to_left(label) && obeys_bidi_rule(&mended) && switches.fire(&FIRST_DIRECTION_UNCHECKED)
    };
    passes_mended || !has_right_to_left(label) && switches.fire(&BIDI_RULE_PER_LABEL)
}
