//! The ways of making a case simpler, from cheap to costly.

use super::order::{BY_RANK, rank};
use super::shrinker::{Pass, Shrinker, Side};
use crate::model::{Case, runs};
use crate::strict::{percent::escape_at, split};

/// The simplest case that the passes reach. `keeps` must hold for the start.
pub(crate) fn minimize(start: Case, mut keeps: impl FnMut(&Case) -> bool) -> Case {
    let mut shrinker = Shrinker::new(start, &mut keeps);
    // Costly passes only run when the cheap ones are stuck.
    while ALL.iter().any(|pass| shrinker.improves_by(*pass)) {}
    shrinker.best
}

const ALL: &[Pass] = &[
    shorten_runs,
    delete_blocks,
    fill_blocks,
    simplify_scheme,
    simplify_base,
    replace_short_ranges,
    simplify_escapes,
    lower_bytes,
    lower_numbers,
    lower_characters,
    delete_pairs,
    swap_neighbours,
];

/// Passes that try every range or pair leave a longer text alone.
const SHORT: usize = 40;

fn block_sizes(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length.max(1)), |&size| (size > 1).then(|| size.div_ceil(2)))
}

/// Bisects the count of each long run, so that a limit on length costs few tries.
fn shorten_runs(shrinker: &mut Shrinker<'_>, side: Side) {
    let Ok(text) = String::from_utf8(shrinker.text(side).to_vec()) else { return };
    let mut end = text.len();
    for (unit, count) in runs::split(&text).into_iter().rev() {
        let start = end - unit.len() * count;
        // Most runs play no part, and the others have often been bisected before.
        let (mut low, mut high, mut first_tries) = (0, count, [1, count - 1].into_iter());
        while count > 1 && low < high {
            // A short try is cheaper than a long one.
            let between = if high / 4 > low { (low.max(1) * high).isqrt() } else { (low + high) / 2 };
            let middle = first_tries.next().unwrap_or(between).clamp(low, high - 1);
            let text = shrinker.text(side);
            let shorter = [&text[..start + middle * unit.len()], &text[start + high * unit.len()..]].concat();
            if shrinker.rewrite(side, shorter) { high = middle } else { low = middle + 1 }
        }
        end = start;
    }
}

fn delete_blocks(shrinker: &mut Shrinker<'_>, side: Side) {
    // From the end first: if only the length matters, this finds it in a few tries.
    for size in block_sizes(shrinker.text(side).len()) {
        while let Some(start) = shrinker.text(side).len().checked_sub(size)
            && shrinker.replace(side, start..start + size, b"")
        {}
    }
    each_block(shrinker, side, |_| Vec::new());
}

fn fill_blocks(shrinker: &mut Shrinker<'_>, side: Side) {
    each_block(shrinker, side, |size| vec![b'a'; size]);
}

/// Gives up after many failures in a row, so that a text which must stay long costs few tries.
fn each_block(shrinker: &mut Shrinker<'_>, side: Side, replacement: fn(usize) -> Vec<u8>) {
    let mut failures = 0;
    for size in block_sizes(shrinker.text(side).len()) {
        let with = replacement(size);
        let mut start = 0;
        while start < shrinker.text(side).len() && failures * shrinker.best.len() < 1 << 20 {
            let end = shrinker.text(side).len().min(start + size);
            let with = &with[..with.len().min(end - start)];
            let is_new = shrinker.text(side)[start..end] != *with;
            let replaced = is_new && shrinker.replace(side, start..end, with);
            failures = if replaced { 0 } else { failures + usize::from(is_new) };
            start += if replaced { with.len() } else { size };
        }
    }
}

/// A scheme is a word: its letters cannot change one at a time, nor on one side only.
fn simplify_scheme(shrinker: &mut Shrinker<'_>, side: Side) {
    let with_scheme = |text: &[u8], scheme: &[u8]| match split::scheme(text) {
        (Some(_), rest) => [scheme, b":", rest].concat(),
        (None, _) => text.to_vec(),
    };
    for scheme in ["a", "A", "ws", "wS", "ftp", "file", "http"].map(str::as_bytes) {
        let Case { op, input, base } = shrinker.best.clone();
        shrinker.propose(Case { op, input: with_scheme(&input, scheme), base: with_scheme(&base, scheme) });
        shrinker.rewrite(side, with_scheme(shrinker.text(side), scheme));
        // The slashes come or go with the scheme: `ws:a` has a host, and so has `a://a`.
        let rest = split::scheme(shrinker.text(side)).1.to_vec();
        let rest = &rest[rest.iter().take_while(|&&byte| byte == b'/').count()..];
        for slashes in ["", "/", "//"].map(str::as_bytes) {
            shrinker.rewrite(side, [scheme, b":", slashes, rest].concat());
            shrinker.rewrite(side, [slashes, rest].concat());
        }
    }
}

/// Tries the plainest bases, with the reference, or with some of the old base in its place.
fn simplify_base(shrinker: &mut Shrinker<'_>, side: Side) {
    let Side::Base = side else { return };
    let Case { op, input, base } = shrinker.best.clone();
    let merged = [split::reference(&base).path, &input].concat();
    for plain in ["", "a:", "a:/", "ws:a", "a://", "file:", "ws://a"] {
        for input in [&input, &base, &merged] {
            shrinker.propose(Case { op, input: input.clone(), base: plain.into() });
        }
    }
}

fn replace_short_ranges(shrinker: &mut Shrinker<'_>, side: Side) {
    for with in ["", "a", "0", "/", "\u{AA}"] {
        let length = shrinker.text(side).len();
        let longest = if length <= SHORT { length } else { 4 };
        for size in (with.len().max(1)..=longest).rev() {
            for start in 0..length.min(8 * SHORT) {
                if length <= SHORT || !is_within_a_run(shrinker.text(side), start, size) {
                    shrinker.replace(side, start..start + size, with.as_bytes());
                }
            }
        }
    }
}

/// In a text that must stay long, one place in a run of equal bytes is as good as another.
fn is_within_a_run(text: &[u8], start: usize, size: usize) -> bool {
    let around = start.checked_sub(4).and_then(|from| text.get(from..start + size + 1));
    around.is_some_and(|around| around.iter().all(|&byte| byte == around[0]))
}

fn simplify_escapes(shrinker: &mut Shrinker<'_>, side: Side) {
    for at in 0..shrinker.text(side).len() {
        let Some(byte) = escape_at(shrinker.text(side), at) else { continue };
        // Alone, a byte outside ASCII is no text, and most parsers cannot take it.
        let is_raw = shrinker.replace(side, at..at + 3, &[byte])
            || !byte.is_ascii() && shrinker.replace(side, at..at + 3, "\u{80}".as_bytes());
        if !is_raw {
            let digits = b"abcdef0123456789";
            let mut escapes =
                digits.iter().flat_map(|&high| digits.iter().map(move |&low| [b'%', high, low]));
            escapes.any(|escape| shrinker.replace(side, at..at + 3, &escape));
        }
    }
}

/// Lowers each byte, together with all its equals and then alone.
fn lower_bytes(shrinker: &mut Shrinker<'_>, side: Side) {
    for at in 0..shrinker.text(side).len() {
        let byte = shrinker.text(side)[at];
        // A few letters and digits stand for the rest, unless the byte is one of them.
        let is_worth_a_try = |lower: &&u8| {
            byte.is_ascii_alphanumeric() || !lower.is_ascii_alphanumeric() || b"ab01A".contains(lower)
        };
        if shrinker.is_passed_over(side, at) {
            continue;
        }
        let is_first = !shrinker.text(side)[..at].contains(&byte);
        BY_RANK[..rank(byte)].iter().filter(is_worth_a_try).any(|&lower| {
            let swapped =
                |text: &[u8]| text.iter().map(|&other| if other == byte { lower } else { other }).collect();
            is_first && shrinker.rewrite(side, swapped(shrinker.text(side)))
                || shrinker.replace(side, at..at + 1, &[lower])
        });
    }
}

/// Bisects each number, so that a limit comes out as the limit.
fn lower_numbers(shrinker: &mut Shrinker<'_>, side: Side) {
    let mut start = 0;
    while start < shrinker.text(side).len() {
        let digits = shrinker.text(side)[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let number =
            std::str::from_utf8(&shrinker.text(side)[start..start + digits]).unwrap_or_default().parse();
        let (mut low, mut high, mut width) = (0_u128, number.unwrap_or(0), digits);
        while low < high {
            let middle = low + (high - low) / 2;
            let text = middle.to_string();
            if shrinker.replace(side, start..start + width, text.as_bytes()) {
                (high, width) = (middle, text.len());
            } else {
                low = middle + 1;
            }
        }
        start += width + 1;
    }
}

/// A character's bytes cannot be lowered one at a time without passing through other scripts.
fn lower_characters(shrinker: &mut Shrinker<'_>, side: Side) {
    let text = String::from_utf8(shrinker.text(side).to_vec()).unwrap_or_default();
    for (at, c) in text.char_indices().rev().filter(|(_, c)| !c.is_ascii()).take(4) {
        let mut lower = '\u{80}'..c.min('\u{A00}');
        lower.any(|lower| {
            shrinker.replace(side, at..at + c.len_utf8(), lower.encode_utf8(&mut [0; 4]).as_bytes())
        });
    }
}

fn delete_pairs(shrinker: &mut Shrinker<'_>, side: Side) {
    let text = shrinker.text(side).to_vec();
    if text.len() <= SHORT {
        let mut pairs = (0..text.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        pairs.any(|(a, b)| shrinker.rewrite(side, [&text[..a], &text[a + 1..b], &text[b + 1..]].concat()));
    }
}

fn swap_neighbours(shrinker: &mut Shrinker<'_>, side: Side) {
    for at in 1..shrinker.text(side).len() {
        let (first, second) = (shrinker.text(side)[at - 1], shrinker.text(side)[at]);
        if rank(second) < rank(first) {
            shrinker.replace(side, at - 1..at + 1, &[second, first]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use proptest::prelude::*;
    use rustc_hash::FxBuildHasher;

    use super::*;
    use crate::model::Op;
    use crate::search::minimize::is_simpler;
    use crate::search::minimize::shrinker::BUDGET;
    use crate::test_support::seeded;

    fn parse(input: &[u8]) -> Case {
        Case { op: Op::Parse, input: input.to_vec(), base: Vec::new() }
    }

    #[test]
    fn different_starts_end_in_one_witness() {
        let has_userinfo =
            |case: &Case| crate::strict::parse_uri(&case.input).is_ok_and(|uri| uri.userinfo().is_some());
        for start in ["https://user:pw@a.example:8443/x?y#z", "FTP://%41@[::1]", "x+y://@"] {
            assert_eq!(minimize(parse(start.as_bytes()), has_userinfo).input, b"a://@");
        }
    }

    #[test]
    fn an_escape_outside_ascii_ends_where_a_raw_character_does() {
        let is_text_beyond_ascii = |case: &Case| {
            str::from_utf8(&case.input).is_ok() && !crate::whatwg::percent::decode(&case.input).is_ascii()
        };
        for start in ["a%aa", "%E2%82%AC", "€"] {
            assert_eq!(minimize(parse(start.as_bytes()), is_text_beyond_ascii).input, "\u{80}".as_bytes());
        }
    }

    #[test]
    fn a_case_that_must_stay_long_takes_bounded_work() {
        let mut examined = 0;
        let result = minimize(parse(&[b'~'; 65_536]), |case| {
            examined += case.len();
            case.len() >= 60_000
        });
        assert_eq!(result.input, [b'a'; 60_000]);
        assert!(examined < 2 * BUDGET, "{examined}");
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn any_property_is_kept_and_the_result_is_final(input: Vec<u8>, base: Vec<u8>, salt: u64) {
            let start = Case { op: Op::Resolve, input, base };
            let keeps = |case: &Case| *case == start || case.len() > 2 && FxBuildHasher.hash_one((salt, case)) % 3 == 0;
            let result = minimize(start.clone(), keeps);
            prop_assert!(keeps(&result) && !is_simpler(&start, &result));
            prop_assert_eq!(minimize(result.clone(), keeps), result);
        }
    }
}
