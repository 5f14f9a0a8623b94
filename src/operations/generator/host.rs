//! Random hosts: names, numbers, IP literals, and labels that make work for IDNA.

use arbitrary::Result;

use super::Generator;
use super::unicode::{COMPOSED, COMPOSED_BY_SCRIPT, JOINERS, KINDS, MARKS, halves};
use super::words::{NAMES, number, word};

pub(crate) fn host(generator: &mut Generator<'_>) -> Result<()> {
    match generator.below(13)? {
        0 => generator.joined(".", 5, number),
        1 => dotted_quad(generator),
        2 | 3 => ip_literal(generator),
        4 | 5 => generator.joined(".", 3, label),
        6 | 7 => generator.joined(".", 2, international_label),
        _ => generator.choose(NAMES),
    }
}

fn label(generator: &mut Generator<'_>) -> Result<()> {
    match generator.below(4)? {
        0 => number(generator),
        1 => {
            generator.put("xn--");
            let length = generator.below(10)?;
            generator.run_of(b"abcdkz0159--", length)
        }
        2 if generator.one_in(2)? => word_in_punycode(generator),
        _ => word(generator),
    }
}

/// An encoder takes any text, also one that needs no encoding.
fn word_in_punycode(generator: &mut Generator<'_>) -> Result<()> {
    let start = generator.text.len();
    word(generator)?;
    let plain = String::from_utf8_lossy(&generator.text.split_off(start)).into_owned();
    generator.put(&format!("xn--{}", idna::punycode::encode_str(&plain).unwrap_or(plain)));
    Ok(())
}

/// As it is, or in Punycode, which now and then has one character too many.
fn international_label(generator: &mut Generator<'_>) -> Result<()> {
    let prefix = if generator.one_in(16)? { "xn--" } else { "" };
    let label = prefix.to_owned()
        + &if generator.one_in(3)? { unnormalized(generator)? } else { mixture(generator)? };
    match generator.one_in(3)?.then(|| idna::punycode::encode_str(&label)).flatten() {
        None => generator.put(&label),
        Some(mut punycode) => {
            if generator.one_in(6)? {
                punycode.insert(
                    generator.below(punycode.len() + 1)?,
                    *generator.entropy.choose(&['-', 'a', '9'])?,
                );
            }
            generator.put(&format!("xn--{punycode}"));
            // The URL Standard decodes Punycode only in a domain that is not all ASCII.
            generator.choose(&["", ".\u{E9}"])?;
        }
    }
    Ok(())
}

/// A few characters from a few kinds.
fn mixture(generator: &mut Generator<'_>) -> Result<String> {
    let kinds = [generator.entropy.choose(&KINDS)?, generator.entropy.choose(&KINDS)?];
    let character = |generator: &mut Generator<'_>| match generator.below(8)? {
        0 => generator.entropy.choose(&['a', 'a', '1', '-']).copied(),
        1 | 2 => generator.entropy.choose(&JOINERS).copied(),
        choice => generator.entropy.choose(kinds[choice % 2]).copied(),
    };
    (0..=generator.below(4)?).map(|_| character(generator)).collect()
}

/// Work for a normalizer: a character, whole or in halves, and marks in any order.
fn unnormalized(generator: &mut Generator<'_>) -> Result<String> {
    let composed =
        if generator.one_in(2)? { &*COMPOSED } else { generator.entropy.choose(&COMPOSED_BY_SCRIPT)? };
    let letter = *generator.entropy.choose(composed)?;
    let mut text = match halves(letter) {
        Some((first, second)) if generator.one_in(2)? => String::from_iter([first, second]),
        _ => letter.to_string(),
    };
    for _ in 0..generator.below(3)? {
        text.push(*generator.entropy.choose(&MARKS)?);
    }
    Ok(text)
}

fn dotted_quad(generator: &mut Generator<'_>) -> Result<()> {
    let octets: [u8; 4] = generator.entropy.arbitrary()?;
    generator.put(&std::net::Ipv4Addr::from(octets).to_string());
    Ok(())
}

fn ip_literal(generator: &mut Generator<'_>) -> Result<()> {
    let group =
        |generator: &mut Generator<'_>| generator.choose(&["0", "0", "1", "00", "a", "F", "ffff", "0db8"]);
    generator.put("[");
    match generator.below(8)? {
        0 => {
            generator.choose(&["v1.", "VA.", "v."])?;
            word(generator)?;
        }
        1 => (0..8).try_for_each(|index| {
            generator.put(if index == 0 { "" } else { ":" });
            group(generator)
        })?,
        shape => {
            if shape % 2 == 0 {
                generator.joined(":", 4, group)?;
            }
            generator.put("::");
            generator.joined(":", 4, group)?;
            if shape < 4 {
                generator.put(":");
                dotted_quad(generator)?;
            }
        }
    }
    generator.put("]");
    Ok(())
}
