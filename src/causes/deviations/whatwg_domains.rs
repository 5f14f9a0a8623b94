//! Deviations in how a domain is mapped and checked (UTS #46).

use crate::causes::Clause::{Rfc, Url, Uts46};
use crate::causes::Example::{Parse, Repeated};
use crate::causes::characters::{Unicode, is_newer_than};
use crate::causes::{Cause, Stance};
use crate::model::Op;
use crate::whatwg::Departure;

pub(super) static ALL: &[&Cause] = &[
    &ASCII_PUNYCODE_CHECKED,
    &NEW_CHARACTERS_REFUSED,
    &PRECOMPOSED_NOT_REORDERED,
    &HANGUL_NOT_COMPOSED,
    &NEW_MARKS_NOT_REORDERED,
    &PUNYCODE_HYPHEN_SKIPPED,
    &NESTED_PUNYCODE_ACCEPTED,
    &LONG_LABEL_REFUSED,
    &STALE_PROPERTIES,
    &JOINING_LETTERS_MISSING,
    &JOINER_CONTEXT_LOOSE,
    &BIDI_RULE_PER_LABEL,
    &JOINER_ENDS_CHECKS,
    &NEW_PAIRS_NOT_COMPOSED,
    &OLD_MAPPING_TABLE,
    &ASCII_PUNYCODE_ACCEPTED,
    &LAST_DIRECTION_UNCHECKED,
    &FIRST_DIRECTION_UNCHECKED,
];

/// The cause of a departure, if it is one of these and covers the character.
pub(super) fn cause_of(departure: Departure) -> Option<&'static Cause> {
    Some(match departure {
        Departure::AsciiPunycodeChecked => &ASCII_PUNYCODE_CHECKED,
        Departure::BidiRulePerLabel => &BIDI_RULE_PER_LABEL,
        Departure::CharacterUnknown(c) if is_newer_than(Unicode::V16, c) => &NEW_CHARACTERS_REFUSED,
        Departure::CharacterUnknown(c) if was_disallowed(c) => &OLD_MAPPING_TABLE,
        Departure::CapitalSharpSFolded => &OLD_MAPPING_TABLE,
        Departure::CompositionUnknown(c) if is_newer_than(Unicode::V15_1, c) => &NEW_PAIRS_NOT_COMPOSED,
        Departure::AsciiPunycodeAccepted => &ASCII_PUNYCODE_ACCEPTED,
        Departure::LastDirectionUnchecked => &LAST_DIRECTION_UNCHECKED,
        Departure::FirstDirectionUnchecked => &FIRST_DIRECTION_UNCHECKED,
        Departure::CombiningClassUnknown(c) if is_newer_than(Unicode::V15_1, c) => &NEW_MARKS_NOT_REORDERED,
        Departure::JoinerContextLoose => &JOINER_CONTEXT_LOOSE,
        Departure::JoinerEndsChecks => &JOINER_ENDS_CHECKS,
        Departure::JoiningTypeUnknown(
            '\u{767}'..='\u{84F}'
            | '\u{856}'..='\u{89F}'
            | '\u{8A1}'
            | '\u{8AD}'..='\u{8FF}'
            | '\u{1878}'
            | '\u{10000}'..,
        ) => &JOINING_LETTERS_MISSING,
        Departure::LeadingHyphenSkipped => &PUNYCODE_HYPHEN_SKIPPED,
        Departure::LongLabelRefused => &LONG_LABEL_REFUSED,
        Departure::HangulNotComposed => &HANGUL_NOT_COMPOSED,
        Departure::NestedPunycodeAccepted => &NESTED_PUNYCODE_ACCEPTED,
        Departure::PrecomposedNotReordered => &PRECOMPOSED_NOT_REORDERED,
        Departure::PropertiesUnknown(c) if is_newer_than(Unicode::V13, c) => &STALE_PROPERTIES,
        Departure::StillNonspacing('\u{1734}' | '\u{1B3A}' | '\u{1B3C}' | '\u{1B42}' | '\u{1171E}') => {
            &STALE_PROPERTIES
        }
        _ => return None,
    })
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

static NEW_PAIRS_NOT_COMPOSED: Cause = Cause {
    name: "new-pairs-not-composed",
    text: "Two characters that compose to one that came after Unicode 15.1 are left apart, so the domain gets \
           another Punycode name.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://\u{105D2}\u{307}.example/")],
    stance: Stance::Bug,
};

static OLD_MAPPING_TABLE: Cause = Cause {
    name: "old-mapping-table",
    text: "The mapping table is that of Unicode 15.0, which refuses some characters that are now allowed, and \
           makes `ss` of the capital sharp s. The standard names no version of Unicode.",
    clauses: &[Uts46("IDNA_Mapping_Table")],
    examples: &[Parse("http://\u{4C0}.example/")],
    stance: Stance::Permitted,
};

static ASCII_PUNYCODE_ACCEPTED: Cause = Cause {
    name: "ascii-punycode-accepted",
    text: "A Punycode label that decodes to nothing but ASCII is accepted. It should be refused.",
    clauses: &[Uts46("ProcessingStepPunycode")],
    examples: &[Parse("http://\u{E9}.xn--a-/")],
    stance: Stance::Bug,
};

static LAST_DIRECTION_UNCHECKED: Cause = Cause {
    name: "last-direction-unchecked",
    text: "The Bidi rule overlooks the last character of a label that starts left to right, so a right-to-left \
           letter can end it.",
    clauses: &[Rfc(5893, "2")],
    examples: &[Parse("http://a\u{5D0}.example/")],
    stance: Stance::Bug,
};

static FIRST_DIRECTION_UNCHECKED: Cause = Cause {
    name: "first-direction-unchecked",
    text: "A label that starts with no letter counts as right to left. The Bidi rule refuses it.",
    clauses: &[Rfc(5893, "2")],
    examples: &[Parse("http://1\u{5D0}.example/")],
    stance: Stance::Bug,
};

static ASCII_PUNYCODE_CHECKED: Cause = Cause {
    name: "ascii-punycode-checked",
    text: "An ASCII domain is refused for an invalid `xn--` label, as earlier drafts of the standard asked. The \
           current one only lowercases an ASCII domain.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii")],
    examples: &[Parse("http://xn--a.example/")],
    stance: Stance::Bug,
};

static NEW_CHARACTERS_REFUSED: Cause = Cause {
    name: "new-characters-refused",
    text: "A domain is refused for a recent character that the parser's mapping table does not have yet. The \
           standard names no version of Unicode.",
    clauses: &[Uts46("IDNA_Mapping_Table")],
    examples: &[Parse("http://a\u{20C2}.example/")],
    stance: Stance::Permitted,
};

static PRECOMPOSED_NOT_REORDERED: Cause = Cause {
    name: "precomposed-not-reordered",
    text: "A precomposed letter and a mark that sorts before its own are taken to be in NFC, so the domain gets \
           another Punycode name. They should be decomposed, reordered and composed again.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://\u{E1}\u{323}.example/"), Parse("http://\u{E9}.xn--1ca07i/")],
    stance: Stance::Bug,
};

static NEW_MARKS_NOT_REORDERED: Cause = Cause {
    name: "new-marks-not-reordered",
    text: "A combining mark that came after Unicode 15.1 is accepted, but normalized as if it were a letter, so the \
           domain gets another Punycode name.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://a\u{897}\u{323}.example/"), Parse("http://\u{E9}.xn--a-vdb103b/")],
    stance: Stance::Bug,
};

static PUNYCODE_HYPHEN_SKIPPED: Cause = Cause {
    name: "punycode-hyphen-skipped",
    text: "Punycode that starts with its only hyphen is decoded as if it had none. The hyphen is a delimiter only \
           after at least one character, so decoding should fail.",
    clauses: &[Rfc(3492, "6.2")],
    examples: &[Parse("http://\u{E9}.xn---9ca/")],
    stance: Stance::Bug,
};

static HANGUL_NOT_COMPOSED: Cause = Cause {
    name: "hangul-not-composed",
    text: "A Hangul syllable and a final consonant after it are taken to be in NFC, so the domain gets another \
           Punycode name. They should become one syllable.",
    clauses: &[Uts46("ProcessingStepNormalize")],
    examples: &[Parse("http://\u{AC00}\u{11A8}.example/"), Parse("http://\u{E9}.xn--rud7310f/")],
    stance: Stance::Bug,
};

static NESTED_PUNYCODE_ACCEPTED: Cause = Cause {
    name: "nested-punycode-accepted",
    text: "A Punycode label that decodes to one starting with `xn--` is accepted. It should be refused.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{E9}.xn--xn---epa/")],
    stance: Stance::Bug,
};

static LONG_LABEL_REFUSED: Cause = Cause {
    name: "long-label-refused",
    text: "A label that is not ASCII is refused if it has more than 1000 characters. The URL Standard does not \
           check lengths.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii")],
    examples: &[Repeated(Op::Parse, "http://\u{E9}", "a", 1000)],
    stance: Stance::Intended(&[("url", "`PUNYCODE_ENCODE_MAX_INPUT_LENGTH` in the idna crate")]),
};

static STALE_PROPERTIES: Cause = Cause {
    name: "stale-properties",
    text: "Labels are checked with the character properties of Unicode 13 or earlier, although newer characters are \
           accepted. A new mark may start a label, and a new right-to-left letter escapes the Bidi rule or fails it.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://a\u{870}.example/"), Parse("http://\u{898}a.example/")],
    stance: Stance::Bug,
};

static JOINING_LETTERS_MISSING: Cause = Cause {
    name: "joining-letters-missing",
    text: "A zero-width non-joiner is refused between letters of N'Ko, Adlam, Mandaic and later additions to \
           Arabic, because they are not known to join.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{7CA}\u{200C}\u{7CA}.example/")],
    stance: Stance::Bug,
};

static JOINER_CONTEXT_LOOSE: Cause = Cause {
    name: "joiner-context-loose",
    text: "An invisible non-joiner is accepted if joining letters stand anywhere before and after it. They must be \
           next to it.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{1820}a\u{200C}a\u{1820}.example/")],
    stance: Stance::Bug,
};

static BIDI_RULE_PER_LABEL: Cause = Cause {
    name: "bidi-rule-per-label",
    text: "The Bidi rule is applied only to labels with a right-to-left character. Once a domain has one, it applies \
           to every label.",
    clauses: &[Rfc(5893, "2"), Uts46("Validity_Criteria")],
    examples: &[Parse("http://1.\u{5D0}.example/")],
    stance: Stance::Bug,
};

static JOINER_ENDS_CHECKS: Cause = Cause {
    name: "joiner-ends-checks",
    text: "A label is accepted as soon as its first zero-width joiner or non-joiner is valid. Later joiners and the \
           Bidi rule go unchecked.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{915}\u{94D}\u{200D}a\u{200D}.example/")],
    stance: Stance::Bug,
};
