//! Puts a word where it makes sense: as a scheme, at the end of a host, as a port, as a key of the query.

use fastrand::Rng;

use super::regex_samples;
use super::word::Word;
use crate::model::{Case, Component};
use crate::search::{fields, long_inputs};

/// A larger number is tried as a length only where it is likely to be one, as long inputs are slow.
const USUAL_LIMIT: usize = 300;

/// The parent with the word in each place. `is_near` says that the word stands beside a line that the parent reached.
pub(super) fn all(parent: &Case, word: &Word, is_near: bool, rng: &mut Rng) -> Vec<Case> {
    match word {
        Word::Text(text) => of_text(parent, text),
        Word::Regex(regex) => {
            let mut samples = vec![regex_samples::near_miss(regex, rng)];
            samples.extend((0..if is_near { 6 } else { 2 }).map(|_| regex_samples::matching(regex, rng)));
            samples.iter().flat_map(|text| of_text(parent, text)).collect()
        }
        &Word::Number(number) => {
            let mut cases = of_text(parent, number.to_string().as_bytes());
            if parent.op.takes_url() {
                let put = |component, text: String| fields::with(parent, component, text.as_bytes());
                cases.extend([number - 1, number + 1].map(|port| put(Component::Port, port.to_string())));
                let addresses = [format!("{number}.0.0.1"), format!("1.0.0.{number}")];
                cases.extend(
                    addresses.into_iter().filter(|_| number < 256).map(|host| put(Component::Host, host)),
                );
            }
            if number <= USUAL_LIMIT || is_near && !parent.op.starts_with_parsing() {
                cases.extend(long_inputs::around(parent, number));
            }
            cases
        }
    }
}

fn of_text(parent: &Case, word: &[u8]) -> Vec<Case> {
    let mut cases = Vec::new();
    for &component in fields::of(parent.op) {
        let mut values = values(component, fields::get(parent, component), word);
        values.sort();
        values.dedup();
        cases.extend(values.iter().map(|value| fields::with(parent, component, value)));
    }
    // The subject may look at the whole text.
    for input in [[word, &parent.input].concat(), [&parent.input, word].concat(), word.to_vec()] {
        cases.push(Case { input, ..parent.clone() });
    }
    cases
}

/// What a component that is now `own` could be.
fn values(component: Component, own: &[u8], word: &[u8]) -> Vec<Vec<u8>> {
    let has_any = |marks: &[u8]| word.iter().any(|byte| marks.contains(byte));
    let or_a: &[u8] = if own.is_empty() { b"a" } else { own };
    let around = |mark: u8| {
        let [first, last] = [joined(word, mark, or_a), joined(or_a, mark, word)];
        let mut values = vec![word.to_vec(), [word, or_a].concat(), [or_a, word].concat(), first, last];
        values.extend(in_place_of_each_item(own, mark, word));
        values
    };
    match component {
        Component::Scheme => {
            let name = word.strip_suffix(b"://").or(word.strip_suffix(b":")).unwrap_or(word);
            let is_scheme =
                |value: &Vec<u8>| crate::strict::split::scheme(&[value, &b":"[..]].concat()).1.is_empty();
            let mut values = vec![name.to_vec()];
            // `git+` and `+ssh` are halves of one.
            if has_any(b"+-") {
                values.extend([[name, or_a].concat(), [or_a, name].concat()]);
            }
            values.into_iter().filter(is_scheme).collect()
        }
        Component::Userinfo if has_any(b"/?#") => Vec::new(),
        Component::Userinfo => {
            vec![word.to_vec(), joined(word, b':', b"p"), joined(b"u", b':', word), [or_a, word].concat()]
        }
        Component::Host if has_any(b"/?#@") => Vec::new(),
        Component::Host if has_any(b":") => {
            let inner = word.strip_prefix(b"[").unwrap_or(word);
            let ends: [&[u8]; 5] = [b"", b"1", b":1", b"::1", b"1.2.3.4"];
            let mut values: Vec<Vec<u8>> = ends.map(|end| [b"[", inner, end, b"]"].concat()).into();
            values.push(word.to_vec());
            values
        }
        Component::Host => {
            let mut values = around(b'.');
            // `169.254.` is the start of an address, and `fe80` too.
            if word.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.') && word.contains(&b'.') {
                let octets = word.split(|&byte| byte == b'.').filter(|octet| !octet.is_empty()).count();
                values.extend(
                    (1..4).contains(&octets).then(|| joined(word, b'.', &b"0.0.1"[2 * (octets - 1)..])),
                );
            } else if word.len() <= 4 && word.iter().all(u8::is_ascii_hexdigit) {
                values.push([b"[", word, &b"000"[word.len().max(1) - 1..], b"::1]"].concat());
            }
            values
        }
        Component::Port => {
            let digits = word.strip_prefix(b":").unwrap_or(word);
            if digits.iter().all(u8::is_ascii_digit) { vec![digits.to_vec()] } else { Vec::new() }
        }
        Component::Path => around(b'/'),
        Component::Query => {
            let [key, value] = [joined(word, b'=', b"1"), joined(b"k", b'=', word)];
            let later = joined(or_a, b'&', &key);
            vec![word.to_vec(), [or_a, word].concat(), key, value, later]
        }
        _ => vec![word.to_vec(), [word, or_a].concat(), [or_a, word].concat()],
    }
}

/// Of the first few labels or segments.
fn in_place_of_each_item(own: &[u8], mark: u8, word: &[u8]) -> Vec<Vec<u8>> {
    let items: Vec<&[u8]> = own.split(|&byte| byte == mark).collect();
    let replaced = |place: usize| [&items[..place], &[word], &items[place + 1..]].concat().join(&mark);
    (0..items.len().min(4))
        .filter(|&place| !items[place].is_empty() && !word.contains(&mark))
        .map(replaced)
        .collect()
}

/// With the mark between them, unless one of the two brings it.
fn joined(first: &[u8], mark: u8, second: &[u8]) -> Vec<u8> {
    let has_mark = first.last() == Some(&mark) || second.first() == Some(&mark);
    [first, if has_mark { &[] } else { std::slice::from_ref(&mark) }, second].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Op;

    #[test]
    fn a_word_goes_where_it_makes_sense_and_the_rest_stays() {
        let text = |word: &str| Word::Text(word.into());
        for (parent, word, wanted) in [
            ("ftp://u@a/p", text(".corp"), "ftp://u@a.corp/p"),
            ("ftp:p", text("corp"), "ftp://a.corp/p"),
            ("http://a/", text("script:"), "script://a/"),
            ("http://a/", text("172.16."), "http://172.16.0.1/"),
            ("http://a/", text("fc"), "http://[fc00::1]/"),
            ("http://a?k=v", text("next"), "http://a?k=v&next=1"),
            ("http://a/p", text("admin"), "http://a/admin/p"),
            ("//9.0.0.1", Word::Number(77), "//9.0.77.1"),
            ("x:", Word::Number(9000), "x://a:9001"),
        ] {
            let cases = all(&Case::new(Op::Parse, parent), &word, false, &mut Rng::with_seed(1));
            assert!(cases.contains(&Case::new(Op::Parse, wanted)), "{wanted}");
        }
    }
}
