//! The techniques by which checks are bypassed. Each is a spelling that the check and the use read differently, and is proved
//! by undoing it: the two must then agree.

use super::builtin_steps::Step;
use super::goal::Goal;
use super::policies::{Input, hosts};
use super::settings::Settings;
use super::spelling;
use super::spelling::Spelling::{self, *};
use crate::guards;
use crate::oracle::causes::decoded_only;
use crate::oracle::causes::in_plain_idna;
use crate::strict::{parts::Parts, split};
use crate::whatwg::percent;

pub(super) struct Technique {
    /// Part of ids, so it never changes.
    pub name: &'static str,
    /// How it works in general, for `explain`.
    pub why: &'static str,
    /// What undoing it takes away.
    pub what: &'static str,
    /// A refusal, since a check that has let it through cannot be doing that already.
    pub fix: &'static str,
    pub spelling: Spelling,
    applies_to: fn(Input) -> bool,
    undo: fn(&Goal, &[u8]) -> Vec<u8>,
}

const ABSOLUTE: &str = "absolute-target";
const ANY: fn(Input) -> bool = |input| input != Input::Origin;
const HAS_PATH: fn(Input) -> bool = |input| input.has_host() || input == Input::RequestTarget;
const IS_QUERY: fn(Input) -> bool = |input| input == Input::Query;

/// In the order in which they are undone.
pub(super) static SPELLINGS: &[Technique] = &[
    Technique {
        name: ABSOLUTE,
        why: "A request may have a whole URL as its target. One side goes by its path, and the other by all of it.",
        what: "a scheme and a host before the path",
        fix: "Match the path, and not the whole target: in HAProxy, `path_beg` in place of `url_beg`.",
        spelling: Absolute,
        applies_to: |input| input == Input::RequestTarget,
        undo: |goal, text| goal.without_origin(text).to_vec(),
    },
    Technique {
        name: "tab",
        why: "One side drops tabs and newlines wherever they stand, and the other does not.",
        what: "a tab or a line break",
        fix: "Refuse spaces and control characters before anything is parsed.",
        spelling: Inserted(&["\t", "\n", "\r"]),
        applies_to: ANY,
        undo: |_, text| text.iter().copied().filter(|byte| !b"\t\n\r".contains(byte)).collect(),
    },
    Technique {
        name: "blank-ends",
        why: "One side trims spaces and control characters from the ends, and the other does not.",
        what: "a space or a control character at an end",
        fix: "Refuse spaces and control characters before anything is parsed.",
        spelling: AtAnEnd(&[" ", "\x01"]),
        applies_to: ANY,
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
        what: "a dot that is escaped twice",
        fix: "Refuse an input that still has an escape once it is decoded.",
        spelling: Replaced(&[(".", "%252e"), ("..", "%252e%252e"), ("/", "/%252e/"), ("=", "%252e=")]),
        applies_to: ANY,
        undo: |_, text| decoded_twice(text, |byte| byte == b'.'),
    },
    Technique {
        name: "double-escape",
        why: "The input is decoded twice on its way to the use, and less often for the check.",
        what: "a byte that is escaped twice",
        fix: "Refuse an input that still has an escape once it is decoded.",
        spelling: Escaped("%25"),
        applies_to: ANY,
        undo: |_, text| decoded_twice(text, |byte| byte != b'.'),
    },
    Technique {
        name: "escaped-dots",
        why: "One side takes `%2e` for a dot, and the other does not.",
        what: "`%2e` for a dot",
        fix: "Refuse `%2e`, in either case.",
        spelling: Replaced(&[(".", "%2e"), ("..", "%2e%2e"), ("/", "/%2e/"), ("=", "%2e=")]),
        applies_to: ANY,
        undo: |_, text| decoded_only(text, |byte| byte == b'.'),
    },
    Technique {
        name: "escaped-slash",
        why: "One side takes `%2f` for a slash, and the other for part of a name.",
        what: "`%2f` for a slash",
        fix: "Refuse `%2f` before the query, in either case.",
        spelling: Replaced(&[("/", "%2f"), ("/", "/%2f"), ("@", "%2f@"), ("=", "=%2f")]),
        applies_to: ANY,
        undo: |_, text| decoded_only(text, |byte| byte == b'/'),
    },
    Technique {
        name: "escape",
        why: "One side decodes an escape that the other compares as it is written.",
        what: "an escape",
        fix: "Refuse an escape in the part that is checked.",
        spelling: Escaped("%"),
        applies_to: ANY,
        undo: |_, text| decoded_only(text, |byte| !b"./%".contains(&byte)),
    },
    Technique {
        name: "nul",
        why: "One side stops at a NUL, and the other reads on.",
        what: "a NUL",
        fix: "Refuse a NUL, raw or escaped.",
        spelling: Inserted(&["\0"]),
        applies_to: ANY,
        undo: |goal, text| match goal.input() {
            Input::Query => on_keys(text, |key| Step::CutAtNul.on_path(key)),
            _ => Step::CutAtNul.on_path(text),
        },
    },
    Technique {
        name: "backslash",
        why: "One side takes a backslash for a slash, as browsers do, and the other for an ordinary character.",
        what: "a backslash for a slash",
        fix: "Refuse a backslash.",
        spelling: Replaced(&[("/", "\\"), ("@", "\\@"), (".", "\\."), ("=", "\\=")]),
        applies_to: ANY,
        undo: |_, text| Step::Backslashes.on_path(text),
    },
    Technique {
        name: "mapped-character",
        why: "One side maps a character to ASCII or drops it, as IDNA does, and the other does not.",
        what: "a character that IDNA maps to ASCII or drops",
        fix: "Refuse an input that is not ASCII.",
        spelling: Replaced(&[
            (".", "\u{3002}"),
            ("a", "\u{FF41}"),
            ("l", "\u{2E1}"),
            ("1", "\u{2460}"),
            ("e", "\u{AD}e"),
        ]),
        applies_to: ANY,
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
        what: "the number of slashes before the host",
        fix: "Refuse a scheme that is not followed by exactly two slashes, and a start of `///`.",
        spelling: Replaced(&[("://", ":/"), ("//", "///"), ("://", ":")]),
        applies_to: Input::has_host,
        undo: |_, text| {
            let (scheme, rest) = split::scheme(text);
            let slashes = rest.iter().take_while(|&&byte| byte == b'/').count();
            let may_have_host = scheme.is_some() || slashes > 2;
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
        what: "another notation of an IPv4 address",
        fix: "Refuse a host that ends in a number, unless it is four decimal numbers without a leading zero.",
        spelling: Host(spelling::as_number),
        applies_to: Input::has_host,
        undo: |_, text| {
            on_host(text, |host| {
                guards::as_ipv4(&host.to_ascii_lowercase()).map(|address| address.to_string())
            })
        },
    },
    Technique {
        name: "ipv6-spelling",
        why: "An IPv6 address has many spellings, such as `[0::1]`, and one side knows only some.",
        what: "another spelling of an IPv6 address",
        fix: "Refuse an IPv6 address that is not in the form of RFC 5952, or compare it as a number.",
        spelling: Host(spelling::as_other_ipv6),
        applies_to: Input::has_host,
        undo: |_, text| {
            on_host(text, |host| hosts::canonical(host.as_bytes()).filter(|_| host.starts_with('[')))
        },
    },
    Technique {
        name: "host-spelling",
        why: "Capitals and a final dot do not change a host, but one side compares them.",
        what: "a capital or a final dot in the host",
        fix: "Refuse a host that has a capital or a final dot.",
        spelling: Host(|host, rng| if rng.bool() { host.to_uppercase() } else { format!("{host}.") }),
        applies_to: Input::has_host,
        undo: |_, text| {
            on_host(text, |host| Some(host.strip_suffix('.').unwrap_or(host).to_ascii_lowercase()))
        },
    },
    Technique {
        name: "letter-case",
        why: "One side ignores the case of letters, and the other does not.",
        what: "the case of a letter",
        fix: "Refuse a letter that is not in its expected case.",
        spelling: Capital,
        applies_to: ANY,
        undo: |goal, text| {
            // The protected path, the prefix or the parameter may have capitals of its own.
            let Settings { allow, protect, parameter, .. } = &goal.settings;
            let mut lower = text.to_ascii_lowercase();
            for name in
                allow.iter().chain([protect, parameter]).filter(|name| name.contains(char::is_uppercase))
            {
                let start = memchr::memmem::find(&lower, name.to_ascii_lowercase().as_bytes());
                start.inspect(|&start| lower[start..start + name.len()].copy_from_slice(name.as_bytes()));
            }
            lower
        },
    },
    Technique {
        name: "semicolon",
        why: "One side gives `;` a meaning: it starts a segment's parameters, or ends a pair or a host.",
        what: "a `;`",
        fix: "Refuse a raw `;`.",
        spelling: Inserted(&[";", ";a"]),
        applies_to: ANY,
        undo: |goal, text| match goal.input() {
            Input::RequestTarget => Step::StripParameters.on_path(text),
            Input::Query => for_semicolons(text, b'&'),
            _ => for_semicolons(text, b'/'),
        },
    },
    Technique {
        name: "doubled-slash",
        why: "One side merges doubled slashes, and the other keeps the empty segment.",
        what: "a doubled slash",
        fix: "Refuse a path that has `//`.",
        spelling: Replaced(&[("/", "//"), ("example", "example//")]),
        applies_to: HAS_PATH,
        undo: |goal, text| on_path(goal, text, Step::MergeSlashes),
    },
    Technique {
        name: "dot-segment",
        why: "One side removes the segments `.` and `..`, and the other compares the path as it is written.",
        what: "a segment `.` or `..`",
        fix: "Refuse a path that has a segment `.` or `..`.",
        spelling: Replaced(&[("/", "/./"), ("/", "/p/../"), ("example", "example/./")]),
        applies_to: HAS_PATH,
        undo: |goal, text| on_path(goal, text, Step::Normalize),
    },
    Technique {
        name: "key-spelling",
        why: "One side changes a key: it nests at brackets, trims spaces, or turns punctuation into `_`.",
        what: "the spelling of the key",
        fix: "Refuse a key that has the parameter's letters in another spelling.",
        spelling: Replaced(&[("=", "[]="), ("=", "+="), ("=", ".=")]),
        applies_to: IS_QUERY,
        undo: |goal, text| {
            let letters =
                |key: &[u8]| key.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<u8>>();
            let name = goal.settings.parameter.as_bytes();
            let plain =
                |key: &[u8]| if letters(key).starts_with(&letters(name)) { name } else { key }.to_vec();
            on_keys(text, plain)
        },
    },
    Technique {
        name: "duplicate",
        why: "The parameter is given twice, and the two sides do not take the same one.",
        what: "the parameter given twice",
        fix: "Refuse a query that has the parameter twice.",
        spelling: Twice,
        applies_to: IS_QUERY,
        undo: |goal, text| {
            let is_it = |field: &&[u8]| {
                field.split(|&byte| byte == b'=').next() == Some(goal.settings.parameter.as_bytes())
            };
            match text.split(|&byte| byte == b'&').filter(is_it).collect::<Vec<_>>()[..] {
                [_, .., last] => last.to_vec(),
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
        what: "a user's name before an `@`",
        fix: "Refuse a URL that has an `@` in its authority.",
        spelling: Replaced(&[("//", "//H@"), ("//", "//H:443@")]),
        applies_to: Input::has_host,
        undo: |_, text| Parts { userinfo: None, ..split::reference(text) }.recompose(),
    },
    Technique {
        name: "path-decoy",
        why: "The check is satisfied by the path, the query or the fragment, which come after the host.",
        what: "what follows the host",
        fix: "Look for the allowed name in the host alone, and not in the path, the query or the fragment.",
        spelling: AtAnEnd(&["/p", "?q", "#f"]),
        applies_to: Input::has_host,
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

/// Those that an input of this audit can have.
pub(super) fn of(goal: &Goal) -> impl Iterator<Item = &'static Technique> {
    let applies = SPELLINGS.iter().chain(DECOYS).filter(|technique| (technique.applies_to)(goal.input()));
    applies.filter(|technique| technique.name != ABSOLUTE || goal.has_absolute_targets)
}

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
        if !(self.applies_to)(goal.input()) {
            return None;
        }
        // The `//` of an absolute target is no doubled slash.
        let rest = if self.name == ABSOLUTE { text } else { goal.without_origin(text) };
        let plain = Some((self.undo)(goal, rest)).filter(|plain| plain != rest)?;
        Some([&text[..text.len() - rest.len()], &plain].concat())
    }

    /// Too few slashes, or too many, hide the host from the other techniques.
    pub(super) fn is_in(&self, goal: &Goal, text: &[u8]) -> bool {
        let with_two_slashes = || SPELLINGS.iter().find(|it| it.name == "slash-count")?.undone(goal, text);
        let is_about_host = matches!(self.spelling, Host(_)) || self.name.ends_with("-decoy");
        self.undone(goal, text).is_some()
            || is_about_host && with_two_slashes().is_some_and(|text| self.undone(goal, &text).is_some())
    }

    /// A host is either kind of address, and not both.
    pub(super) fn goes_with(&self, other: &Self) -> bool {
        [self.name, other.name] != ["numeric-host", "ipv6-spelling"]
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
        Input::RequestTarget => {
            let (path, query) = text.split_at(memchr::memchr(b'?', text).unwrap_or(text.len()));
            [&step.on_path(path), query].concat()
        }
        _ => step.on_text(text),
    }
}

fn on_keys(query: &[u8], change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let field = |field: &[u8]| {
        let (key, rest) = field.split_at(memchr::memchr(b'=', field).unwrap_or(field.len()));
        [&change(key), rest].concat()
    };
    query.split(|&byte| byte == b'&').map(field).collect::<Vec<_>>().join(&b'&')
}
