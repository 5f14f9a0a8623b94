//! The techniques by which checks are bypassed. Each is a spelling that the check and the use read differently, and is proved
//! by undoing it: the two must then agree.

use super::builtin_steps::Step;
use super::goal::Goal;
use super::policies::{Input, hosts};
use crate::guards;
use crate::oracle::causes::decoded_only;
use crate::oracle::causes::in_plain_idna;
use crate::strict::{parts::Parts, split};
use crate::whatwg::percent;

pub(super) struct Technique {
    /// Part of ids, so it never changes.
    pub name: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    undo: fn(&Goal, &[u8]) -> Vec<u8>,
}

const REFUSE_CONTROLS: &str = "Refuse spaces and control characters before anything is parsed.";
const DECODE_FIRST: &str = "Decode once, before the check, and hand on only what was checked.";
const DECODE_ONCE: &str =
    "Decode in one place only, or refuse an input that still has an escape once it is decoded.";
const NORMALIZE_FIRST: &str =
    "Normalize the path before the check as the use will, or refuse what is not normal.";
const ONE_READER: &str =
    "Refuse a query that has the parameter twice or in another spelling, or hand on the checked value.";

/// In the order in which they are undone.
pub(super) static SPELLINGS: &[Technique] = &[
    Technique {
        name: "tab",
        why: "One side drops tabs and newlines wherever they stand, and the other does not.",
        fix: REFUSE_CONTROLS,
        undo: |_, text| text.iter().copied().filter(|byte| !b"\t\n\r".contains(byte)).collect(),
    },
    Technique {
        name: "blank-ends",
        why: "One side trims spaces and control characters from the ends, and the other does not.",
        fix: REFUSE_CONTROLS,
        undo: |_, mut text| {
            while let [0..=b' ', rest @ ..] | [rest @ .., 1..=b' '] = text {
                text = rest;
            }
            text.to_vec()
        },
    },
    Technique {
        name: "doubly-escaped-dots",
        why: "The input is decoded twice on its way to the use, so `%252e` becomes a dot only after the check.",
        fix: DECODE_ONCE,
        undo: |_, text| decoded_twice(text, |byte| byte == b'.'),
    },
    Technique {
        name: "double-escape",
        why: "The input is decoded twice on its way to the use, and less often for the check.",
        fix: DECODE_ONCE,
        undo: |_, text| decoded_twice(text, |byte| byte != b'.'),
    },
    Technique {
        name: "escaped-dots",
        why: "One side takes `%2e` for a dot, and the other does not.",
        fix: DECODE_FIRST,
        undo: |_, text| decoded_only(text, |byte| byte == b'.'),
    },
    Technique {
        name: "escaped-slash",
        why: "One side takes `%2f` for a slash, and the other for part of a name.",
        fix: "Refuse `%2f` in a path.",
        undo: |_, text| decoded_only(text, |byte| byte == b'/'),
    },
    Technique {
        name: "escape",
        why: "One side decodes an escape that the other compares as it is written.",
        fix: DECODE_FIRST,
        undo: |_, text| decoded_only(text, |byte| !b"./%".contains(&byte)),
    },
    Technique {
        name: "nul",
        why: "One side stops at a NUL, and the other reads on.",
        fix: "Refuse a NUL, raw or escaped.",
        undo: |goal, text| match goal.input() {
            Input::Query => on_keys(text, |key| Step::CutAtNul.on_path(key)),
            Input::Url | Input::Redirect | Input::RequestTarget => Step::CutAtNul.on_path(text),
        },
    },
    Technique {
        name: "backslash",
        why: "One side takes a backslash for a slash, as browsers do, and the other for an ordinary character.",
        fix: "Refuse a backslash, or check with the parser that the use has.",
        undo: |_, text| Step::Backslashes.on_path(text),
    },
    Technique {
        name: "mapped-character",
        why: "One side maps a character to ASCII or drops it, as IDNA does, and the other does not.",
        fix: "Refuse a host that is not ASCII, or convert it first and hand on the result.",
        undo: |_, text| {
            let mapped = |c: char| {
                in_plain_idna(&c.to_string()).filter(|ascii| !c.is_ascii() && !ascii.starts_with("xn--"))
            };
            let all = |text: &str| text.chars().map(|c| mapped(c).unwrap_or(c.into())).collect::<String>();
            std::str::from_utf8(text).map_or(text.to_vec(), |text| all(text).into())
        },
    },
    Technique {
        name: "slash-count",
        why: "One side finds a host after any number of slashes, and the other only after exactly two.",
        fix: "Demand `//` and a host after a scheme. For a local path, refuse a second slash at the start.",
        undo: |goal, text| {
            let (scheme, rest) = split::scheme(text);
            let slashes = rest.iter().take_while(|&&byte| byte == b'/').count();
            let may_have_host = goal.input().has_host() && (scheme.is_some() || slashes > 2);
            [
                &text[..text.len() - rest.len()],
                if may_have_host { b"//" } else { &rest[..slashes] },
                &rest[slashes..],
            ]
            .concat()
        },
    },
    Technique {
        name: "numeric-host",
        why: "One side reads the host as an IPv4 address in another notation, such as `0x7f.1`, and the other as a name.",
        fix: "Resolve the host, check each address, and connect to a checked one.",
        undo: |_, text| {
            on_host(text, |host| {
                guards::as_ipv4(&host.to_ascii_lowercase()).map(|address| address.to_string())
            })
        },
    },
    Technique {
        name: "host-spelling",
        why: "Capitals and a final dot do not change a host, but one side compares them.",
        fix: "Lowercase the host and take a final dot off before it is compared.",
        undo: |_, text| {
            on_host(text, |host| Some(host.strip_suffix('.').unwrap_or(host).to_ascii_lowercase()))
        },
    },
    Technique {
        name: "semicolon",
        why: "One side gives `;` a meaning: it starts a segment's parameters, or ends a pair or a host.",
        fix: "Refuse a raw `;`.",
        undo: |goal, text| match goal.input() {
            Input::RequestTarget => Step::StripParameters.on_path(text),
            Input::Url | Input::Redirect => for_semicolons(text, b'/'),
            Input::Query => for_semicolons(text, b'&'),
        },
    },
    Technique {
        name: "doubled-slash",
        why: "One side merges doubled slashes, and the other keeps the empty segment.",
        fix: NORMALIZE_FIRST,
        undo: |goal, text| on_path(goal, text, Step::MergeSlashes),
    },
    Technique {
        name: "dot-segment",
        why: "One side removes the segments `.` and `..`, and the other compares the path as it is written.",
        fix: NORMALIZE_FIRST,
        undo: |goal, text| on_path(goal, text, Step::Normalize),
    },
    Technique {
        name: "key-spelling",
        why: "One side changes a key: it nests at brackets, trims spaces, or turns punctuation into `_`.",
        fix: ONE_READER,
        undo: |goal, text| {
            let letters =
                |key: &[u8]| key.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<u8>>();
            let name = goal.settings.parameter.as_bytes();
            let plain =
                |key: &[u8]| if letters(key).starts_with(&letters(name)) { name } else { key }.to_vec();
            if goal.input() == Input::Query { on_keys(text, plain) } else { text.to_vec() }
        },
    },
    Technique {
        name: "duplicate",
        why: "The parameter is given twice, and the two sides do not take the same one.",
        fix: ONE_READER,
        undo: |goal, text| {
            let is_it = |field: &&[u8]| {
                field.split(|&byte| byte == b'=').next() == Some(goal.settings.parameter.as_bytes())
            };
            match text.split(|&byte| byte == b'&').filter(is_it).collect::<Vec<_>>()[..] {
                [_, .., last] if goal.input() == Input::Query => last.to_vec(),
                _ => text.to_vec(),
            }
        },
    },
];

/// Parts that do not change where a URL goes. They come last, as a parser's own fault says more.
pub(super) static DECOYS: &[Technique] = &[
    Technique {
        name: "userinfo-decoy",
        why: "What stands before the `@` passes for the host, but it is a user's name.",
        fix: "Refuse a URL that has an `@` in its authority.",
        undo: |_, text| Parts { userinfo: None, ..split::reference(text) }.recompose(),
    },
    Technique {
        name: "path-decoy",
        why: "The check is satisfied by the path, the query or the fragment, which come after the host.",
        fix: hosts::OTHER_HOST.fix,
        undo: |_, text| match split::reference(text) {
            parts @ Parts { host: Some([_, ..]), .. } => {
                // A bare slash is no decoy.
                Parts { path: &parts.path[..parts.path.len().min(1)], query: None, fragment: None, ..parts }
                    .recompose()
            }
            _ => text.to_vec(),
        },
    },
];

/// Why a spelling of this name lets an input through, and how to stop it.
pub(crate) fn advice_on(name: &str) -> Option<[&'static str; 2]> {
    SPELLINGS
        .iter()
        .chain(DECOYS)
        .find(|technique| technique.name == name)
        .map(|technique| [technique.why, technique.fix])
}

impl Technique {
    /// `None` if the text has no such spelling.
    pub(super) fn undone(&self, goal: &Goal, text: &[u8]) -> Option<Vec<u8>> {
        Some((self.undo)(goal, text)).filter(|plain| plain != text)
    }
}

fn decoded_twice(text: &[u8], wanted: fn(u8) -> bool) -> Vec<u8> {
    let once = percent::decode(text);
    Some(decoded_only(&once, wanted)).filter(|twice| *twice != *once).unwrap_or(text.to_vec())
}

fn for_semicolons(text: &[u8], with: u8) -> Vec<u8> {
    text.iter().map(|&byte| if byte == b';' { with } else { byte }).collect()
}

fn on_host(text: &[u8], change: fn(&str) -> Option<String>) -> Vec<u8> {
    let parts = split::reference(text);
    let host = parts.host.and_then(|host| change(std::str::from_utf8(host).ok()?));
    Parts { host: host.as_ref().map(String::as_bytes).or(parts.host), ..parts }.recompose()
}

fn on_path(goal: &Goal, text: &[u8], step: Step) -> Vec<u8> {
    match goal.input() {
        Input::RequestTarget => step.on_path(text),
        Input::Query => text.to_vec(),
        Input::Url | Input::Redirect => step.on_text(text),
    }
}

fn on_keys(query: &[u8], change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let field = |field: &[u8]| {
        let (key, rest) = field.split_at(memchr::memchr(b'=', field).unwrap_or(field.len()));
        [&change(key), rest].concat()
    };
    query.split(|&byte| byte == b'&').map(field).collect::<Vec<_>>().join(&b'&')
}
