//! The dictionary and the seed corpus, which every build carries.

use std::sync::LazyLock;

use crate::model::{Case, Op};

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

/// One seed a line. Where there is a base, it comes first, then a space.
pub(crate) fn seeds(op: Op) -> impl Iterator<Item = Case> {
    let lines = match op {
        Op::Target => include_str!("../../corpus/seeds/target.txt"),
        Op::Query => include_str!("../../corpus/seeds/query.txt"),
        Op::Percent => include_str!("../../corpus/seeds/percent.txt"),
        Op::Parse | Op::Roundtrip | Op::Normalize => include_str!("../../corpus/seeds/parse.txt"),
        Op::Resolve => include_str!("../../corpus/seeds/resolve.txt"),
    };
    lines.lines().map(move |line| {
        let (base, input) = line.split_once(' ').filter(|_| op.has_base()).unwrap_or(("", line));
        Case { op, input: input.into(), base: base.into() }
    })
}
