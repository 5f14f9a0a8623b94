//! Unicode ToASCII (UTS #46), with the options of the URL Standard when beStrict is false.
//!
//! The tables come from ICU4X, and Punycode from `idna`.

use icu_normalizer::uts46::Uts46MapperBorrowed;
use idna::punycode;

use super::validity::{self, PUNYCODE_PREFIX};

/// Invalid UTF-8 fails, as U+FFFD would.
pub(crate) fn to_ascii(domain: &[u8]) -> Option<String> {
    let domain: Vec<char> = str::from_utf8(domain).ok()?.chars().collect();
    let mapped = map_and_normalize(&domain);
    let labels: Vec<Vec<char>> = mapped.split(|&c| c == '.').map(convert).collect::<Option<_>>()?;
    if validity::are_valid(&labels) { encode(&mapped) } else { None }
}

/// The processing steps Map and Normalize. A disallowed character becomes [`validity::DISALLOWED`].
pub(crate) fn map_and_normalize(text: &[char]) -> Vec<char> {
    Uts46MapperBorrowed::new().map_normalize(text.iter().copied()).collect()
}

/// The processing step Convert: the label in Unicode.
fn convert(label: &[char]) -> Option<Vec<char>> {
    let Some(encoded) = label.strip_prefix(&PUNYCODE_PREFIX) else {
        return Some(label.to_vec());
    };
    let decoded = decode_punycode(encoded)?;
    // Validity criteria 1 and 7 ask for a label that mapping and normalizing would leave alone. Any
    // label that was not in Punycode has just been through both.
    if is_ascii(&decoded) || map_and_normalize(&decoded) != decoded { None } else { Some(decoded) }
}

pub(crate) fn decode_punycode(encoded: &[char]) -> Option<Vec<char>> {
    if is_ascii(encoded) { punycode::decode(&String::from_iter(encoded)) } else { None }
}

/// Puts each label that is not ASCII into Punycode. One that came in Punycode stays as it was written.
pub(crate) fn encode(domain: &[char]) -> Option<String> {
    let encode_label = |label: &[char]| match is_ascii(label) {
        true => Some(String::from_iter(label)),
        false => Some(format!("xn--{}", punycode::encode(label)?)),
    };
    Some(domain.split(|&c| c == '.').map(encode_label).collect::<Option<Vec<_>>>()?.join("."))
}

pub(crate) fn is_ascii(label: &[char]) -> bool {
    label.iter().all(char::is_ascii)
}
