//! Dictionaries in libFuzzer's format, and the tokens of `url.dict`, which every build carries.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use crate::model::files;

const LARGEST_FILE: usize = 1 << 20;
const MOST_WORDS: usize = 10_000;
const LONGEST_WORD: usize = 4096;

pub(crate) static TOKENS: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| parse(include_str!("url.dict")).expect("it is well formed"));

/// The error names the file and the line.
pub(crate) fn read(path: &Path) -> io::Result<Vec<Vec<u8>>> {
    let words = files::read_regular(path, LARGEST_FILE).and_then(|bytes| {
        // This goes by the byte order mark, if there is one.
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) if !text.contains('\0') => parse(&text).map_err(io::Error::other),
            _ => Err(io::Error::other(r#"it is not UTF-8; write other bytes in quotes, as in "\xff""#)),
        }
    });
    words.map_err(|error| files::naming("read", path, &error))
}

/// A line is `"word"`, `name="word"`, a comment after `#`, or a bare word.
pub(crate) fn parse(text: &str) -> Result<Vec<Vec<u8>>, String> {
    let mut words = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim)) {
        let word = match line.split_once('"') {
            _ if line.is_empty() || line.starts_with('#') => continue,
            Some((name, rest)) if name.is_empty() || name.ends_with('=') => {
                let word = rest.strip_suffix('"').and_then(|quoted| unescape(quoted.as_bytes()));
                word.ok_or(format!(r"line {number}: a quote is not closed, or a \x lacks its two digits"))?
            }
            _ => line.into(),
        };
        if word.len() > LONGEST_WORD || words.len() == MOST_WORDS {
            return Err(format!("line {number}: it may have {MOST_WORDS} words of {LONGEST_WORD} bytes"));
        }
        words.push(word);
    }
    if words.is_empty() { Err("it has no word".to_owned()) } else { Ok(words) }
}

fn unescape(mut token: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        token = match token {
            [] => return Some(bytes),
            [b'\\', b'x', rest @ ..] => {
                bytes.extend(hex::decode(rest.get(..2)?).ok()?);
                &rest[2..]
            }
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => {
                bytes.push(*byte);
                rest
            }
        };
    }
}
