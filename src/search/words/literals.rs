//! Finds the strings, numbers and regexes in source code.
//!
//! One rough scanner serves Python, JavaScript, PHP, Ruby, Go and Rust. A wrong guess only costs a few inputs.

use std::path::PathBuf;

use super::regex_samples;
use super::word::Word;

const LONGEST_TEXT: usize = 100;
const LONGEST_REGEX: usize = 4000;
const LARGEST_NUMBER: usize = 1 << 32;
const LARGEST_FILE: usize = 4 << 20;

pub(crate) struct Literal {
    pub word: Word,
    pub line: u32,
}

/// The words of those files that can be read.
pub(crate) fn in_files(paths: &[PathBuf]) -> Vec<Word> {
    let texts = paths.iter().filter_map(|path| crate::model::files::read_regular(path, LARGEST_FILE).ok());
    texts.flat_map(|text| scan(&String::from_utf8_lossy(&text))).map(|literal| literal.word).collect()
}

pub(crate) fn scan(source: &str) -> Vec<Literal> {
    let (mut literals, mut at, mut line) = (Vec::new(), 0, 1);
    while at < source.len() {
        let (before, rest) = source.split_at(at);
        let (length, words) = token(before, rest);
        literals.extend(words.into_iter().map(|word| Literal { word, line }));
        line += rest[..length].matches('\n').count() as u32;
        at += length;
    }
    literals
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of what `rest` starts with, and its words.
fn token(before: &str, rest: &str) -> (usize, Vec<Word>) {
    let up_to =
        |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    let is_raw = ["r", "r#", "rb", "rf"].iter().any(|prefix| before.ends_with(prefix));
    let first = rest.chars().next().expect("it is not empty");
    if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|quotes| rest.starts_with(quotes)) {
        let length = up_to(quotes, 3);
        let text = rest[3..length].trim_end_matches(quotes);
        // One that starts a line is documentation.
        let is_value = before.trim_end_matches('r').trim_end().ends_with(['=', '(', ',']);
        let words = match (is_value, is_raw) {
            (false, _) => Vec::new(),
            (true, true) => regex(&format!("(?x){text}")),
            (true, false) => texts(text),
        };
        return (length, words);
    }
    match first {
        '#' if !before.ends_with(['.', 'r']) => (up_to("\n", 0), Vec::new()),
        '/' if rest.starts_with("//") => (up_to("\n", 0), Vec::new()),
        '/' if rest.starts_with("/*") => (up_to("*/", 2), Vec::new()),
        '/' if may_start_value(before) => {
            delimited(rest, true).map_or((1, Vec::new()), |body| (body.len() + 2, regex(body)))
        }
        '"' | '\'' | '`' => match delimited(rest, false) {
            Some(body) if is_message(before, body) => (body.len() + 2, Vec::new()),
            Some(body) => {
                (body.len() + 2, of_string(&if is_raw { body.to_owned() } else { unescaped(body) }))
            }
            None => (1, Vec::new()),
        },
        _ if is_in_name(first) => {
            let name = rest.split(|c| !is_in_name(c)).next().unwrap_or_default();
            (name.len(), number(name).into_iter().collect())
        }
        _ => (first.len_utf8(), Vec::new()),
    }
}

/// Elsewhere a slash divides.
fn may_start_value(before: &str) -> bool {
    let before = before.trim_end();
    before.ends_with(|c| "(=,:!&|?~[;{>".contains(c))
        || ["return", "when", "if"].iter().any(|word| before.ends_with(word))
}

/// What stands between the first character and its like on the same line.
fn delimited(rest: &str, has_classes: bool) -> Option<&str> {
    let (mut is_escaped, mut is_in_class) = (false, false);
    for (at, byte) in rest.bytes().enumerate().skip(1).take(LONGEST_REGEX) {
        match byte {
            b'\n' => return None,
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'[' | b']' => is_in_class = has_classes && byte == b'[',
            _ if byte == rest.as_bytes()[0] && !is_in_class => return Some(&rest[1..at]),
            _ => {}
        }
    }
    None
}

fn is_message(before: &str, body: &str) -> bool {
    let before = before.trim_end_matches('f').trim_end().trim_end_matches('(');
    body.contains(' ')
        && ["Error", "Exception", "Err", "raise", "throw", "warn"].iter().any(|word| before.ends_with(word))
}

/// An escape that it does not know stays, since the string may be a regex.
fn unescaped(body: &str) -> String {
    let (mut text, mut rest) = (String::new(), body);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let coded = |digits: Option<&str>| char::from_u32(u32::from_str_radix(digits?, 16).ok()?);
        let (c, length) = match escape.chars().next() {
            Some('n') => (Some('\n'), 1),
            Some('r') => (Some('\r'), 1),
            Some('t') => (Some('\t'), 1),
            Some('0') => (Some('\0'), 1),
            Some('x') => (coded(escape.get(1..3)), 3),
            Some('u') => (coded(escape.get(1..5)), 5),
            Some(c @ ('\\' | '"' | '\'')) => (Some(c), 1),
            _ => (None, 0),
        };
        text += plain;
        text.push(c.unwrap_or('\\'));
        rest = if c.is_some() { &escape[length..] } else { escape };
    }
    text + rest
}

fn of_string(text: &str) -> Vec<Word> {
    const SIGNS: [&str; 11] = ["\\", "^", "$", "[", "(?", ".*", ".+", "|", "}", ")?", "s?"];
    // PHP writes a regex with delimiters and flags.
    let inner = ['/', '#', '~'].into_iter().find_map(|mark| {
        text.strip_prefix(mark)?.trim_end_matches(|c| "imsxuD".contains(c)).strip_suffix(mark)
    });
    let mut words = Vec::new();
    if text.len() > 2 && SIGNS.iter().any(|sign| text.contains(sign)) {
        words = regex(inner.unwrap_or(text));
    }
    if words.is_empty() || !text.contains('\\') {
        words.extend(texts(text));
    }
    words
}

/// A string with spaces or commas in it may be a list.
fn texts(text: &str) -> Vec<Word> {
    let mut pieces: Vec<&str> = text.split([' ', ',', '\n']).filter(|piece| !piece.is_empty()).collect();
    if pieces.is_empty() && !text.is_empty() {
        pieces.push(text);
    }
    pieces
        .into_iter()
        .filter(|piece| piece.len() <= LONGEST_TEXT)
        .map(|piece| Word::Text(piece.into()))
        .collect()
}

fn regex(pattern: &str) -> Vec<Word> {
    regex_samples::parse(pattern).map(Word::Regex).into_iter().collect()
}

fn number(name: &str) -> Option<Word> {
    let name = name.replace('_', "");
    let value = match name.strip_prefix("0x") {
        Some(digits) => usize::from_str_radix(digits, 16).ok()?,
        // Rust puts a type behind it.
        None => name.split(['u', 'i']).next()?.parse().ok()?,
    };
    (2..=LARGEST_NUMBER).contains(&value).then_some(Word::Number(value))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn found(source: &str) -> String {
        let shown = |Literal { word, line }| match word {
            Word::Text(text) => format!("{line}:{}", text.escape_ascii()),
            Word::Number(number) => format!("{line}:={number}"),
            Word::Regex(_) => format!("{line}:regex"),
        };
        scan(source).into_iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_documentation_and_messages_have_no_words() {
        let python = "\"\"\"It's 7.\"\"\"\nif h == '.corp' and p > 8_000:  # 'no'\n  raise ValueError(\"a b\")\nre.match(r'^\\d+', \"\\x41\\t\")";
        assert_eq!(found(python), "2:.corp 2:=8000 4:regex 4:A\\t");
        assert_eq!(found("/* 'a'\n*/ x2 = n / 4 / m; if (/^[/]a/.test(`b c`)) // 9"), "2:=4 2:regex 2:b 2:c");
        assert_eq!(found("preg_match('/^a\\./i', $h) || len > 0xFF || n == 80u16"), "1:regex 1:=255 1:=80");
    }

    proptest! {
        #![proptest_config(crate::test_support::seeded(512))]

        #[test]
        fn any_text_is_scanned_to_its_end(source in "[\"'`/*#r\\\\xu\\[\\]=é\n 0-9]{0,24}") {
            let lines = source.matches('\n').count() as u32 + 1;
            prop_assert!(scan(&source).iter().all(|literal| literal.line <= lines));
        }
    }
}
