//! The tokens of `url.dict`, which every build carries.

use std::sync::LazyLock;

pub(crate) static TOKENS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let quoted =
        include_str!("url.dict").lines().filter_map(|line| line.strip_prefix('"')?.strip_suffix('"'));
    quoted.map(|token| unescape(token.as_bytes())).collect()
});

fn unescape(mut token: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        token = match token {
            [] => return bytes,
            [b'\\', b'x', high, low, rest @ ..] => {
                bytes.extend(hex::decode([*high, *low]).expect("the dictionary has two digits after \\x"));
                rest
            }
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => {
                bytes.push(*byte);
                rest
            }
        };
    }
}
