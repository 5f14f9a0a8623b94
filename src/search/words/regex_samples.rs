//! Texts that match a regex of the subject's, and texts that only just miss it.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

const LONGEST: usize = 4096;

/// `None` unless it is a regex. Those of Python, JavaScript, PHP and Ruby are close enough to Rust's.
pub(super) fn parse(pattern: &str) -> Option<Hir> {
    let mut pattern = pattern.replace("\\Z", "\\z").replace("\\h", "[0-9a-f]").replace("(?>", "(?:");
    // What stands in a look-around becomes optional, so samples are tried with and without it.
    for look_around in ["(?=", "(?!", "(?<=", "(?<!"] {
        pattern = pattern.replace(look_around, "(?:|");
    }
    regex_syntax::Parser::new().parse(&pattern).ok()
}

/// Some texts that a pattern matches, the same each time.
pub(crate) fn samples(pattern: &str) -> std::collections::BTreeSet<Vec<u8>> {
    let mut rng = Rng::with_seed(1);
    parse(pattern)
        .iter()
        .flat_map(|regex| Vec::from_iter((0..64).map(|_| matching(regex, &mut rng))))
        .collect()
}

pub(super) fn matching(regex: &Hir, rng: &mut Rng) -> Vec<u8> {
    let mut text = Vec::new();
    write(regex, rng, &mut text);
    text
}

/// A match with one byte changed, added or left out.
pub(super) fn near_miss(regex: &Hir, rng: &mut Rng) -> Vec<u8> {
    let mut text = matching(regex, rng);
    let at = rng.usize(..=text.len());
    let with = rng.choice(b"aA0.-\n").copied();
    match rng.u8(..3) {
        0 => drop(text.splice(at..at, with)),
        1 => drop(text.splice(at..text.len().min(at + 1), with)),
        _ => drop(text.drain(at.saturating_sub(1)..at)),
    }
    text
}

fn write(regex: &Hir, rng: &mut Rng, text: &mut Vec<u8>) {
    match regex.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.extend_from_slice(&literal.0),
        HirKind::Class(class) => {
            text.extend(member(class, rng).map(String::from).unwrap_or_default().bytes())
        }
        HirKind::Capture(group) => write(&group.sub, rng, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write(part, rng, text)),
        HirKind::Alternation(choices) => write(&choices[rng.usize(..choices.len())], rng, text),
        HirKind::Repetition(repetition) => {
            let most = repetition.max.unwrap_or(repetition.min.saturating_add(3));
            let count = if rng.u8(..8) == 0 {
                most
            } else {
                rng.u32(repetition.min..=most.min(repetition.min.saturating_add(2)))
            };
            for _ in 0..count {
                let before = text.len();
                write(&repetition.sub, rng, text);
                // Nested counts multiply, also where they write nothing.
                if text.len() == before || text.len() > LONGEST {
                    break;
                }
            }
        }
    }
}

/// Mostly a letter or a digit, so that the text does not move a border of the URL.
fn member(class: &Class, rng: &mut Rng) -> Option<char> {
    let ranges: Vec<(char, char)> = match class {
        Class::Unicode(class) => class.iter().map(|range| (range.start(), range.end())).collect(),
        Class::Bytes(class) => class.iter().map(|range| (range.start().into(), range.end().into())).collect(),
    };
    let ascii: Vec<char> = ranges.iter().flat_map(|&(start, end)| start..=end.min('\x7F')).collect();
    let plain: Vec<char> =
        ascii.iter().copied().filter(|c| c.is_ascii_lowercase() || c.is_ascii_digit()).collect();
    let any = rng.choice(&ranges).map(|&(start, end)| rng.char(start..=end));
    match rng.u8(..32) {
        0 => any,
        1..6 => rng.choice(ascii).or(any),
        _ => rng.choice(plain).or(rng.choice(ascii)).or(any),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_match_and_near_misses_often_do_not() {
        for pattern in [r"^10\.\d{1,3}\.[a-f]+$", r"(?i)^(foo|ba[rz])-[^/]*\.corp$", r"^\w+@(?:x\.)?y\z"] {
            let (ours, theirs) = (parse(pattern).unwrap(), regex::bytes::Regex::new(pattern).unwrap());
            let mut rng = Rng::with_seed(1);
            assert!((0..500).all(|_| theirs.is_match(&matching(&ours, &mut rng))), "{pattern}");
            assert!(
                (0..500).filter(|_| !theirs.is_match(&near_miss(&ours, &mut rng))).count() > 100,
                "{pattern}"
            );
        }
    }

    #[test]
    fn huge_counts_end_soon() {
        for pattern in ["((a{1000}){1000}){1000}", r"(?=a)(((\b){1000}){1000}){1000}\Z"] {
            assert!(matching(&parse(pattern).unwrap(), &mut Rng::with_seed(1)).len() < 2 * LONGEST);
        }
    }
}
