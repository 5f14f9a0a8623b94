//! The ways in which lenient parsers turn a Unicode host into ASCII. None of them checks the labels.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_normalizer::uts46::Uts46MapperBorrowed;

use super::unicode_age::{Unicode, is_newer_than};
use crate::whatwg::percent;

/// How the characters of a label are mapped before Punycode.
#[derive(Clone, Copy)]
pub(crate) enum Mapping {
    Uts46,
    /// IDNA 2003, whose tables end at Unicode 3.2.
    Nameprep,
    /// UTS #46 on each character alone.
    Unnormalized,
}

/// Punycode goes through the host once for each character outside ASCII, so it is tried only up to a limit.
pub(crate) fn unicode(host: &[u8]) -> Option<&str> {
    let work = host.iter().filter(|byte| !byte.is_ascii()).count().saturating_mul(host.len());
    std::str::from_utf8(host).ok().filter(|_| (1..=4096 * 4096).contains(&work))
}

/// Whether one of these mappings and Punycode make the goal of this host. Whether the labels are valid
/// is not asked: the host was invalid anyway, and parsers check it to different depths.
pub(crate) fn maps_to(host: &[u8], goal: &[u8], mappings: &[Mapping]) -> bool {
    let decoded = percent::decode(host);
    let is_goal = |host: &str, &mapping: &Mapping| {
        let labels =
            host.split(['.', '\u{3002}', '\u{FF0E}', '\u{FF61}']).map(|label| mapped(label, mapping));
        let labels: Vec<String> = labels.collect();
        // A character can map to a dot, and parsers differ in whether that divides its label.
        let (divided, whole) =
            (in_punycode(labels.join(".").split('.')), in_punycode(labels.iter().map(String::as_str)));
        [divided, whole].iter().flatten().any(|host| host.as_bytes().eq_ignore_ascii_case(goal))
    };
    let mut spellings = [host, &decoded].into_iter().filter_map(unicode);
    spellings.any(|host| mappings.iter().any(|mapping| is_goal(host, mapping)))
}

/// Mapped and in Punycode, whether or not the labels are valid.
pub(crate) fn in_plain_idna(host: &str) -> Option<String> {
    in_punycode(mapped(host, Mapping::Uts46).split('.'))
}

fn in_punycode<'a>(labels: impl Iterator<Item = &'a str>) -> Option<String> {
    let encode = |label: &str| match label.is_ascii() {
        true => Some(label.to_owned()),
        false => Some(format!("xn--{}", idna::punycode::encode_str(label)?)),
    };
    Some(labels.map(encode).collect::<Option<Vec<_>>>()?.join("."))
}

fn mapped(label: &str, mapping: Mapping) -> String {
    // What UTS #46 does not allow, other mappings only lowercase.
    let by_uts46 =
        |c: char| match Uts46MapperBorrowed::new().map_normalize([c].into_iter()).collect::<String>() {
            mapped if mapped.contains(char::REPLACEMENT_CHARACTER) => c.to_lowercase().collect(),
            mapped => mapped,
        };
    match mapping {
        Mapping::Uts46 => ComposingNormalizerBorrowed::new_nfkc()
            .normalize(&mapped(label, Mapping::Unnormalized))
            .into_owned(),
        Mapping::Unnormalized => label.chars().map(by_uts46).collect(),
        Mapping::Nameprep => {
            let characters: Vec<char> = label.chars().collect();
            let is_new = |c: char| is_newer_than(Unicode::V3_2, c);
            let run = |run: &[char]| match is_new(run[0]) {
                true => run.iter().flat_map(|c| c.to_lowercase()).collect(),
                false => {
                    let text = mapped(&String::from_iter(run), Mapping::Unnormalized);
                    let text = text
                        .replace(['\u{200C}', '\u{200D}'], "")
                        .replace('\u{DF}', "ss")
                        .replace('\u{3C2}', "\u{3C3}");
                    ComposingNormalizerBorrowed::new_nfkc().normalize(&text).into_owned()
                }
            };
            characters.chunk_by(|&a, &b| is_new(a) == is_new(b)).map(run).collect::<Vec<String>>().concat()
        }
    }
}
