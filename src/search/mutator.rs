//! Changes a case with an eye on URL syntax.

use std::ops::Range;

use fastrand::Rng;

use crate::model::Standard;
use crate::model::{Case, Component, Op, Setter};
use crate::operations;
use crate::operations::generator::{Generator, url, words};
use crate::oracle::regions::{offset, regions};

/// The longest input that the mutator makes, and that a corpus keeps.
pub(crate) const MAX_LENGTH: usize = 4096;

/// Changes bytes with no regard to syntax, as libFuzzer's own mutator does.
pub(crate) type ByteMutator<'a> = &'a mut dyn FnMut(&mut Vec<u8>);

pub(crate) fn mutate(case: &mut Case, rng: &mut Rng, mutate_bytes: ByteMutator<'_>) {
    if rng.u8(..8) == 0 {
        *case = fresh(case.op, rng);
        return;
    }
    let setter = Setter::split(&case.input).map(|(setter, _)| setter).filter(|_| case.op == Op::Set);
    mutate_text(case, rng, mutate_bytes);
    // No parser reads an input whose setter has lost its name.
    if let (Some(setter), None) = (setter, Setter::split(&case.input)) {
        case.input = setter.with(case.input.get(setter.name().len()..).unwrap_or_default());
    }
}

fn mutate_text(case: &mut Case, rng: &mut Rng, mutate_bytes: ByteMutator<'_>) {
    let op = case.op;
    let text = if case.op.has_base() && rng.u8(..3) == 0 { &mut case.base } else { &mut case.input };
    let at = position(text, rng);
    let range = at..boundary(text, at + 1 + rng.usize(..4) * rng.usize(..4));
    let (range, replacement) = match rng.u8(..32) {
        0..4 => return mutate_bytes(text),
        4..12 => (at..at, generated(rng, words::oddity)),
        12..14 => (at..boundary(text, at + 1), generated(rng, words::oddity)),
        14..18 => (range, Vec::new()),
        18 => label_in_punycode(op, text, rng).unwrap_or((range, Vec::new())),
        19..25 => {
            let (component, range) = some_field(op, text, rng);
            (range, generated(rng, |generator| url::component(generator, component)))
        }
        25 => (some_field(op, text, rng).1, Vec::new()),
        26 => {
            let digits = text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (at..at + digits, generated(rng, words::number))
        }
        27 => (
            range.clone(),
            percent_encoding::percent_encode(&text[range], ESCAPE_ALL).flat_map(str::bytes).collect(),
        ),
        28 => (range.clone(), text[range].to_ascii_uppercase()),
        29 => {
            let to = position(text, rng);
            (to..to, text[range].to_vec())
        }
        // Limits on length and count need long runs, but long inputs are slow, so these are rare.
        30 => {
            let most = [16, 16, 16, 16, 16, 128, 128, 2048][rng.usize(..8)];
            (at..at, text[range].repeat(rng.usize(2..most)))
        }
        _ => (0..at, Vec::new()),
    };
    text.splice(range, replacement);
}

pub(crate) fn fresh(op: Op, rng: &mut Rng) -> Case {
    let mut entropy = [0; 128];
    rng.fill(&mut entropy);
    generate(op, &entropy)
}

/// The case that these random bytes stand for in the operation's grammar.
pub(crate) fn generate(op: Op, entropy: &[u8]) -> Case {
    let mut generator = Generator::new(entropy);
    let operation = operations::of(op);
    let input = generator.generate(operation.generate);
    Case { op, input, base: operation.generate_base.map(|base| generator.generate(base)).unwrap_or_default() }
}

/// Puts a word in, with a delimiter on either side now and then: `http://a/` becomes `http://b.example@a/`.
pub(super) fn insert_word(text: &mut Vec<u8>, word: &str, rng: &mut Rng) {
    const MARKS: [&str; 12] = ["", "", "/", "@", ".", "?", "#", ":", "&", "=", ";", "\\"];
    let at = position(text, rng);
    let [before, after] = [(); 2].map(|()| MARKS[rng.usize(..MARKS.len())]);
    text.splice(at..at, [before, word, after].concat().into_bytes());
}

/// Escapes a byte once or twice, with its equals after it, so that `..` becomes `%2e%2e` or `%252e%252e`.
pub(super) fn escape_run(text: &mut Vec<u8>, rng: &mut Rng) {
    let at = position(text, rng);
    let Some(&byte) = text.get(at) else { return };
    let length = text[at..].iter().take_while(|&&other| other == byte).count();
    let escaped = format!("%{}{byte:02x}", if rng.bool() { "25" } else { "" });
    text.splice(at..at + length, escaped.repeat(length).into_bytes());
}

/// Stands in for libFuzzer's own mutator, which only works inside its loop.
pub(crate) fn mutate_bytes(text: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..=text.len());
    match (rng.u8(..4), text.get_mut(at)) {
        (0, Some(byte)) => *byte ^= 1 << rng.u8(..8),
        (1, Some(byte)) => *byte = rng.u8(..),
        (2, _) => drop(text.splice(at..at, vec![rng.alphanumeric() as u8; rng.usize(1..128)])),
        _ => text.insert(at, rng.u8(..)),
    }
}

const ESCAPE_ALL: &percent_encoding::AsciiSet = &percent_encoding::AsciiSet::EMPTY.complement();

fn generated(rng: &mut Rng, build: impl FnOnce(&mut Generator<'_>) -> arbitrary::Result<()>) -> Vec<u8> {
    let mut entropy = [0; 40];
    rng.fill(&mut entropy);
    Generator::new(&entropy).generate(build)
}

/// Half of the time beside a delimiter, where parsers decide.
fn position(text: &[u8], rng: &mut Rng) -> usize {
    let at = rng.usize(..=text.len());
    if rng.bool() {
        return boundary(text, at);
    }
    let delimiter = text[at..].iter().position(|byte| b":/?#@[].\\".contains(byte));
    delimiter.map_or(text.len(), |offset| at + offset + rng.usize(..2))
}

/// The next place between two characters. Most parsers cannot take half of one, and the byte mutator
/// makes enough of those.
fn boundary(text: &[u8], at: usize) -> usize {
    let continuing = text.iter().skip(at).take(3).take_while(|&&byte| byte & 0xC0 == 0x80);
    text.len().min(at + continuing.count())
}

/// A label of the host in its other spelling, in its place or beside it. Parsers check the two in different code.
fn label_in_punycode(op: Op, text: &[u8], rng: &mut Rng) -> Option<(Range<usize>, Vec<u8>)> {
    let (_, host) = regions(op, Standard::Whatwg, text).find(|(region, _)| *region == Component::Host)?;
    let label = host.split(|&byte| byte == b'.').find(|label| !label.is_ascii())?;
    let encoded = idna::punycode::encode_str(std::str::from_utf8(label).ok()?)?;
    let start = offset(text, label);
    let (replaced, dot) = if rng.bool() { (label.len(), "") } else { (0, ".") };
    Some((start..start + replaced, format!("xn--{encoded}{dot}").into_bytes()))
}

fn some_field(op: Op, text: &[u8], rng: &mut Rng) -> (Component, Range<usize>) {
    let fields: Vec<_> = regions(op, Standard::Rfc3986, text).collect();
    let (component, field) = fields[rng.usize(..fields.len())];
    let start = offset(text, field);
    (component, start..start + field.len())
}
