//! Random words and numbers, and the odd bytes that are put among them.

use arbitrary::Result;

use super::Generator;
use super::dictionary::TOKENS;
use super::unicode::KINDS;

pub(super) const NAMES: &[&str] = &["a.example", "b.example", "a", "b", "A", "example", "localhost", ""];
const WORDS: &[&str] = &["a", "b", "p", "q", "A", "1", "", "", "k=v", "a-b"];
const LIMITS: &[u128] =
    &[0, 1, 8, 21, 80, 127, 255, 443, 1024, 32_767, 65_535, 1 << 24, 1 << 31, 1 << 32, 1 << 64];

/// Mostly near a limit, and now and then padded or in another radix.
pub(crate) fn number(generator: &mut Generator<'_>) -> Result<()> {
    let value = match generator.below(4)? {
        0 => generator.entropy.arbitrary::<u16>()?.into(),
        1 => generator.entropy.choose(LIMITS)? + 1,
        _ => *generator.entropy.choose(LIMITS)?,
    };
    let text = match generator.below(12)? {
        0 => format!("0x{value:x}"),
        1 => format!("0{value:o}"),
        2 => format!("{}{value}", "0".repeat(1 + generator.below(6)?)),
        _ => value.to_string(),
    };
    generator.put(&text);
    Ok(())
}

pub(crate) fn name_or_word(generator: &mut Generator<'_>) -> Result<()> {
    if generator.one_in(3)? { generator.choose(NAMES) } else { word(generator) }
}

pub(crate) fn word(generator: &mut Generator<'_>) -> Result<()> {
    generator.choose(WORDS)?;
    if generator.one_in(4)? {
        oddity(generator)?;
        generator.choose(WORDS)?;
    }
    Ok(())
}

/// A token of the dictionary, a byte, an escape or a character.
pub(crate) fn oddity(generator: &mut Generator<'_>) -> Result<()> {
    match generator.below(10)? {
        0 | 1 => generator.text.push(generator.entropy.int_in_range(0..=0x7F)?),
        2 => {
            let byte: u8 = generator.entropy.arbitrary()?;
            generator.put(&format!("%{byte:02x}"));
        }
        3 => {
            let scalar = match generator.one_in(4)? {
                true => generator.entropy.arbitrary()?,
                false => {
                    let kind = generator.entropy.choose(&KINDS)?;
                    *generator.entropy.choose(kind)?
                }
            };
            generator.put(scalar.encode_utf8(&mut [0; 4]));
        }
        _ => generator.text.extend_from_slice(generator.entropy.choose(&TOKENS)?),
    }
    Ok(())
}
