//! Deviations in how a domain is turned into ASCII: when that is done, and how Punycode is decoded.

use super::{domain_mapping, domain_validity};
use crate::model::Op;
use crate::oracle::causes::cause::Clause::{Rfc, Url, Uts46};
use crate::oracle::causes::cause::Example::{Parse, Repeated};
use crate::oracle::causes::cause::{Cause, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::uts46::{self, is_ascii};
use crate::whatwg::validity::PUNYCODE_PREFIX;
use crate::whatwg::{Failure, host};

pub(super) static ASCII_PUNYCODE_CHECKED: Cause = Cause {
    name: "ascii-punycode-checked",
    text: "An ASCII domain is refused for an invalid `xn--` label, as earlier drafts of the standard asked. The \
           current one only lowercases an ASCII domain.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii")],
    examples: &[Parse("http://xn--a.example/")],
    stance: Stance::Bug,
};

pub(super) static LONG_DOMAIN_REFUSED: Cause = Cause {
    name: "long-domain-refused",
    text: "A domain of more than 16384 bytes is refused, at least if it has an escape or a capital. The URL \
           Standard does not check lengths.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii")],
    examples: &[Repeated(Op::Parse, "http://%61", "a", 16_384)],
    stance: Stance::Intended(&[("ada", "`max_domain_input_bytes` in its header")]),
};

pub(super) fn parse_domain(domain: &[u8], switches: &mut Switches<'_>) -> Result<String, Failure> {
    // The reference has no verdict on such a domain unless it is ASCII.
    if domain.len() > 16_384 && domain.is_ascii() && switches.fire(&LONG_DOMAIN_REFUSED) {
        return Err("domain-to-ASCII");
    }
    let may_check = domain.is_ascii() && has_punycode(domain) && switches.is_on(&ASCII_PUNYCODE_CHECKED);
    if may_check && to_ascii(domain, switches).is_none() && switches.fire(&ASCII_PUNYCODE_CHECKED) {
        return Err("domain-to-ASCII");
    }
    let ascii = host::parse_domain(domain, |domain| to_ascii(domain, switches))?;
    if !switches.is_on(&ASCII_PUNYCODE_UNWRAPPED) {
        return Ok(ascii);
    }
    let labels: Vec<String> = ascii.split('.').map(|label| unwrap_ascii(label, switches)).collect();
    Some(labels.join(".")).filter(|domain| !domain.is_empty()).ok_or("domain-to-ASCII")
}

pub(super) fn has_punycode(domain: &[u8]) -> bool {
    domain.windows(4).any(|four| four.eq_ignore_ascii_case(b"xn--"))
}

pub(super) static LONG_LABEL_REFUSED: Cause = Cause {
    name: "long-label-refused",
    text: "A label that is not ASCII is refused if it has more than 1000 characters. The URL Standard does not \
           check lengths.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii")],
    examples: &[Repeated(Op::Parse, "http://\u{E9}", "a", 1000)],
    stance: Stance::Intended(&[("url", "`PUNYCODE_ENCODE_MAX_INPUT_LENGTH` in the idna crate")]),
};

fn to_ascii(domain: &[u8], switches: &mut Switches<'_>) -> Option<String> {
    let domain = domain_mapping::fold_capital_sharp_s(str::from_utf8(domain).ok()?, switches);
    let mapped = domain_mapping::map_domain(&domain, switches)?;
    let labels = mapped.split(|&c| c == '.').map(|label| convert(label, switches));
    let labels: Vec<Vec<char>> = labels.collect::<Option<_>>()?;
    if labels.iter().any(|label| label.len() > 1000 && !is_ascii(label)) && switches.fire(&LONG_LABEL_REFUSED)
    {
        return None;
    }
    if !domain_validity::are_valid(&labels, switches) {
        return None;
    }
    uts46::encode(&mapped)
        .filter(|ascii| !(outgrows_buffer(ascii) && switches.fire(&LONG_DOMAIN_LOSES_START)))
}

pub(super) static LONG_DOMAIN_LOSES_START: Cause = Cause {
    name: "long-domain-loses-start",
    text: "When the ASCII form of an international domain outgrows 4 KiB, the labels so far are replaced by \
           uninitialized memory. This cause is the usual result, a refusal. The memory can also come out as the host.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii")],
    examples: &[Repeated(Op::Parse, "http://\u{E9}.", "a", 4100)],
    stance: Stance::Bug,
};

/// Whether a label other than the first is the one that no longer fits, with room for its prefix, a dot and a NUL.
fn outgrows_buffer(ascii: &str) -> bool {
    let mut written = 0;
    for label in ascii.split('.') {
        if written + label.strip_prefix("xn--").unwrap_or(label).len() + 6 > 4096 {
            return written > 0;
        }
        written += label.len() + 1;
    }
    false
}

pub(super) static ASCII_PUNYCODE_UNWRAPPED: Cause = Cause {
    name: "ascii-punycode-unwrapped",
    text: "A Punycode label that decodes to ASCII, or to nothing, is replaced by that, so `xn--a-` becomes the label \
           `a`. It should be refused, or stay as it is in an ASCII domain.",
    clauses: &[Uts46("ProcessingStepPunycode")],
    examples: &[Parse("http://\u{E9}.xn--a-/"), Parse("http://\u{E9}.xn--.example/")],
    stance: Stance::Bug,
};

pub(super) static PUNYCODE_NFC_UNCHECKED: Cause = Cause {
    name: "punycode-nfc-unchecked",
    text: "A Punycode label is accepted although what it decodes to is not in NFC, so one name has two spellings.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{E9}.xn--a-xbb/")],
    stance: Stance::Bug,
};

pub(super) static PUNYCODE_HYPHEN_SKIPPED: Cause = Cause {
    name: "punycode-hyphen-skipped",
    text: "Punycode that starts with its only hyphen is decoded as if it had none. The hyphen is a delimiter only \
           after at least one character, so decoding should fail.",
    clauses: &[Rfc(3492, "6.2")],
    examples: &[Parse("http://\u{E9}.xn---9ca/")],
    stance: Stance::Bug,
};

pub(super) static NESTED_PUNYCODE_ACCEPTED: Cause = Cause {
    name: "nested-punycode-accepted",
    text: "A Punycode label that decodes to one starting with `xn--` is accepted. It should be refused.",
    clauses: &[Uts46("Validity_Criteria")],
    examples: &[Parse("http://\u{E9}.xn--xn---epa/")],
    stance: Stance::Bug,
};

pub(super) static ASCII_PUNYCODE_ACCEPTED: Cause = Cause {
    name: "ascii-punycode-accepted",
    text: "A Punycode label that decodes to nothing but ASCII is accepted. It should be refused.",
    clauses: &[Uts46("ProcessingStepPunycode")],
    examples: &[Parse("http://\u{E9}.xn--a-/")],
    stance: Stance::Bug,
};

fn unwrap_ascii(label: &str, switches: &mut Switches<'_>) -> String {
    let decoded = label.strip_prefix("xn--").and_then(idna::punycode::decode_to_string);
    decoded
        .filter(|text| text.is_ascii() && switches.fire(&ASCII_PUNYCODE_UNWRAPPED))
        .unwrap_or(label.to_owned())
}

fn convert(label: &[char], switches: &mut Switches<'_>) -> Option<Vec<char>> {
    let Some(mut encoded) = label.strip_prefix(&PUNYCODE_PREFIX) else {
        return Some(label.to_vec());
    };
    if encoded.iter().rposition(|&c| c == '-') == Some(0) && switches.fire(&PUNYCODE_HYPHEN_SKIPPED) {
        encoded = &encoded[1..];
    }
    let decoded = uts46::decode_punycode(encoded)?;
    let is_nested = decoded.starts_with(&PUNYCODE_PREFIX) && !switches.fire(&NESTED_PUNYCODE_ACCEPTED);
    let is_plain = is_ascii(&decoded)
        && !switches.fire(&ASCII_PUNYCODE_UNWRAPPED)
        && (decoded.is_empty() || !switches.fire(&ASCII_PUNYCODE_ACCEPTED));
    if is_nested || is_plain {
        return None;
    }
    if domain_mapping::map_and_normalize(&decoded, switches)? != decoded {
        let has_valid_characters = decoded.iter().all(|&c| uts46::map_and_normalize(&[c]) == [c]);
        if !(has_valid_characters && switches.fire(&PUNYCODE_NFC_UNCHECKED)) {
            return None;
        }
    }
    Some(decoded)
}
