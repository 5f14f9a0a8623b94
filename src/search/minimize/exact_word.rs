//! The word that a fault waits for, such as `.corp` or `8443`. Two faults that wait for two words are two findings.

use std::ops::Range;

use crate::strict::percent::escape_at;

/// A shorter run is exact by chance, as where a key must equal another.
const SHORTEST: usize = 3;
const LONGEST_FIELD: usize = 80;
const LONGEST_NAME: usize = 32;

/// Where in a minimal field the word stands, and its name in an id. No letter or digit of a word can be another.
/// That sets it apart from a bound, such as a number above 255. `shows_with` puts another byte in one place.
pub(super) fn find(field: &[u8], shows_with: impl Fn(usize, u8) -> bool) -> Option<(Range<usize>, String)> {
    // The letters of an address or of Punycode spell something else.
    let is_coded = field.starts_with(b"[") || field.to_ascii_lowercase().windows(4).any(|it| it == b"xn--");
    let is_in_escape = |at: usize| (at.saturating_sub(2)..at).any(|start| escape_at(field, start).is_some());
    let places: Vec<usize> =
        (0..field.len()).filter(|&at| field[at].is_ascii_alphanumeric() && !is_in_escape(at)).collect();
    let is_plain = places.iter().all(|&at| b"ab0".contains(&field[at]));
    if is_coded || is_plain || places.len() < SHORTEST || field.len() > LONGEST_FIELD {
        return None;
    }
    let is_exact = |&at: &usize| !neighbours(field[at]).into_iter().any(|other| shows_with(at, other));
    let exact: Vec<usize> = places.into_iter().filter(is_exact).collect();
    if exact.len() < SHORTEST {
        return None;
    }
    let span = exact[0]..exact[exact.len() - 1] + 1;
    let text = String::from_utf8_lossy(&field[span.clone()]).to_ascii_lowercase();
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let name: String = parts.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
    Some((span, format!("word-{}", name.trim_end_matches('-'))))
}

fn neighbours(byte: u8) -> [u8; 2] {
    let (first, count) = match byte {
        b'0'..=b'9' => (b'0', 10),
        b'A'..=b'Z' => (b'A', 26),
        _ => (b'a', 26),
    };
    [1, count - 1].map(|step| first + (byte - first + step) % count)
}

#[cfg(test)]
mod tests {
    fn name(field: &str, shows: impl Fn(&str) -> bool) -> Option<String> {
        let shows_with =
            |at: usize, byte: u8| shows(&format!("{}{}{}", &field[..at], byte as char, &field[at + 1..]));
        super::find(field.as_bytes(), shows_with).map(|(_, name)| name)
    }

    #[test]
    fn a_word_is_named_and_a_bound_is_not() {
        assert_eq!(name("a.Paypal.com", |host| host.ends_with(".Paypal.com")).unwrap(), "word-paypal-com");
        assert_eq!(name("8443", |port| port == "8443").unwrap(), "word-8443");
        assert_eq!(name("256", |number| number > "255"), None);
        assert_eq!(name("%2e%2e", |path| path == "%2e%2e"), None);
    }
}
