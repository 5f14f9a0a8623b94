//! Unicode ToASCII (UTS #46), with the options of the URL Standard when beStrict is false.
//!
//! Punycode comes from `idna`.

use idna::punycode;

use super::departure::{Departs, Departure};
use super::label_rules;
use super::mapping::map_and_normalize;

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
