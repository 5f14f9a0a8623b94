//! Causes that change one byte or one escape at a time.

use crate::model::{Component, Op};
use crate::oracle::causes::Example::{Of, Parse};
use crate::oracle::causes::{Cause, Clause::Rfc, Stance};
use crate::strict::charset::{PATH, QUERY, REG_NAME, UNRESERVED, USERINFO};
use crate::strict::percent::escape_at;

pub(super) static ALL: &[&Cause] = &[
    &HOST_CASE_FOLDED,
    &ESCAPE_CASE_CHANGED,
    &UNRESERVED_DECODED,
    &ESCAPE_DECODED,
    &DELIMITER_DECODED,
    &STRAY_BYTE_ESCAPED,
    &ALLOWED_BYTE_ESCAPED,
    &ESCAPED_TWICE,
    &CONTROL_REPLACED,
    &SPACE_AS_PLUS,
    &ENCODE_SET_DIFFERS,
    &DELIMITER_LEFT_RAW,
];

static HOST_CASE_FOLDED: Cause = Cause {
    name: "host-case-folded",
    text: "A host is given in lowercase.",
    clauses: &[Rfc(3986, "6.2.2.1")],
    examples: &[Parse("http://A.example/")],
    stance: Stance::Permitted,
};

static ESCAPE_CASE_CHANGED: Cause = Cause {
    name: "escape-case-changed",
    text: "The digits of an escape are given in the other case.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Parse("http://a.example/%c3%a9")],
    stance: Stance::Permitted,
};

static UNRESERVED_DECODED: Cause = Cause {
    name: "unreserved-decoded",
    text: "An escaped letter, digit or `-._~` is given raw.",
    clauses: &[Rfc(3986, "6.2.2.2")],
    examples: &[Parse("http://a.example/%61")],
    stance: Stance::Permitted,
};

static ESCAPE_DECODED: Cause = Cause {
    name: "escape-decoded",
    text: "A field is handed over with an escape decoded that is neither unreserved nor one of its delimiters.",
    clauses: &[Rfc(3986, "2.4")],
    examples: &[Parse("http://a.example/%21")],
    stance: Stance::Permitted,
};

static DELIMITER_DECODED: Cause = Cause {
    name: "delimiter-decoded",
    text: "An escaped delimiter, or an escaped `%`, is decoded before the field is taken apart, so data becomes structure.",
    clauses: &[Rfc(3986, "2.4")],
    examples: &[Parse("http://a.example/p%2Fq")],
    stance: Stance::Intended(&[
        ("python-urllib3", "the comment on zone ids in the source of `_normalize_host`"),
        ("node-legacy", "the case `user%3Apw` in Node's `test-url-parse-format.js`"),
        ("go", "the documentation of `URL` and `URL.EscapedPath`, on decoded paths"),
        ("poco", "the documentation of `Poco::URI`, on storing parts decoded"),
    ]),
};

static STRAY_BYTE_ESCAPED: Cause = Cause {
    name: "stray-byte-escaped",
    text: "A byte that the grammar does not allow is accepted and escaped.",
    clauses: &[Rfc(3986, "2")],
    examples: &[Parse("http://a.example/a b")],
    stance: Stance::Intended(&[
        ("python-urllib3", "its changelog for 1.25.2"),
        ("python-yarl", "what its API reference says the constructor of `URL` encodes"),
        ("python-rfc3986", "its release notes for 1.2.0, and the comment in `encode_component`"),
        ("node-legacy", "Node's documentation, on percent-encoding in the legacy API"),
        ("go", "the documentation of `URL.EscapedPath` and `URL.EscapedFragment`"),
        ("curl", "curl's `URL-SYNTAX.md`, on spaces and bytes that are not ASCII"),
    ]),
};

static ALLOWED_BYTE_ESCAPED: Cause = Cause {
    name: "allowed-byte-escaped",
    text: "A reserved character that may stand raw is given as an escape. The two are not equivalent.",
    clauses: &[Rfc(3986, "2.2")],
    examples: &[Parse("http://u:p:q@a.example/")],
    stance: Stance::Intended(&[
        ("python-yarl", "its changelog on `%3A` in paths, and its tests of `with_password`"),
        ("node-legacy", "Node's documentation, on percent-encoding in the legacy API"),
        ("go", "the comment on sub-delims in `shouldEscape` of `net/url`"),
    ]),
};

static ESCAPED_TWICE: Cause = Cause {
    name: "escaped-twice",
    text: "The `%` of a valid escape is escaped again, so `%41` becomes `%2541`.",
    clauses: &[Rfc(3986, "2.4")],
    examples: &[Parse("http://a.example/%41%")],
    stance: Stance::Intended(&[
        ("python-urllib3", "its test `test_encode_invalid_chars`"),
        ("python-rfc3986", "its test `test_detect_percent_encoded_component`"),
    ]),
};

static CONTROL_REPLACED: Cause = Cause {
    name: "control-replaced",
    text: "A control character is accepted and replaced by `_`.",
    clauses: &[Rfc(3986, "2")],
    examples: &[Parse("http://a\u{1}b.example/")],
    stance: Stance::Intended(&[("php", "the note on control characters in the manual of `parse_url`")]),
};

static SPACE_AS_PLUS: Cause = Cause {
    name: "space-as-plus",
    text: "A space is written as `+`, as in a form. Anywhere else a `+` is read as a plus.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Of(Op::Percent, "a%20b")],
    stance: Stance::Permitted,
};

static ENCODE_SET_DIFFERS: Cause = Cause {
    name: "encode-set-differs",
    text: "An encoder escapes more than it must, or leaves one of `!'()*` raw. These delimit nothing in common use.",
    clauses: &[Rfc(3986, "2.2")],
    examples: &[Of(Op::Percent, "*")],
    stance: Stance::Permitted,
};

static DELIMITER_LEFT_RAW: Cause = Cause {
    name: "delimiter-left-raw",
    text: "An encoder leaves a reserved character raw, so its output is not safe as data in every component.",
    clauses: &[Rfc(3986, "2.2")],
    examples: &[Of(Op::Percent, "a&b")],
    stance: Stance::Permitted,
};

/// What one cause made of a value.
pub(super) struct Rewrite {
    pub cause: &'static Cause,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// How many bytes it takes from the value, how many from the goal, and why unless they are the same.
type Move = (usize, usize, Option<&'static Cause>);

/// A move that was made, and where it starts in the value and in the goal.
struct Edit {
    from: usize,
    to: usize,
    step: Move,
}

/// Accounts for every byte of the goal. Each cause is then shown with its own edits alone.
pub(super) fn between(component: Component, value: &[u8], goal: &[u8]) -> Option<Vec<Rewrite>> {
    let edits = align(component, value, goal)?;
    let alone = |cause: &'static Cause| {
        let piece = |&Edit { from, to, step: (taken, given, why) }: &Edit| {
            if why == Some(cause) { &goal[to..to + given] } else { &value[from..from + taken] }
        };
        let after = edits.iter().flat_map(piece).copied().collect();
        Rewrite { cause, before: Some(value.to_vec()), after: Some(after) }
    };
    let is_used =
        |cause: &&'static Cause| edits.iter().any(|Edit { step: (.., why), .. }| *why == Some(*cause));
    Some(ALL.iter().copied().filter(is_used).map(alone).collect())
}

/// Whether the one text is the other with some bytes escaped, and nothing else changed.
pub(crate) fn is_escaped_form(plain: &[u8], escaped: &[u8]) -> bool {
    let is_escaping = |rewrite: &Rewrite| rewrite.after.as_ref().map(Vec::len) > Some(plain.len());
    between(Component::Host, plain, escaped).is_some_and(|rewrites| rewrites.iter().all(is_escaping))
}

/// Only a `%` leaves a choice, so going back is rare, and bounded.
fn align(component: Component, value: &[u8], goal: &[u8]) -> Option<Vec<Edit>> {
    let (mut path, mut choices) = (Vec::new(), Vec::new());
    let (mut from, mut to, mut first_choice) = (0, 0, 0);
    for _ in 0..4 * value.len() + 64 {
        if (from, to) == (value.len(), goal.len()) {
            return Some(path);
        }
        let mut options =
            moves(component, &value[from..], &goal[to..]).into_iter().enumerate().skip(first_choice);
        if let Some((choice, step @ (taken, given, _))) =
            options.find_map(|(choice, step)| Some((choice, step?)))
        {
            if value[from] == b'%' && options.any(|(_, step)| step.is_some()) {
                choices.push((path.len(), choice));
            }
            path.push(Edit { from, to, step });
            (from, to, first_choice) = (from + taken, to + given, 0);
        } else {
            let (length, choice) = choices.pop()?;
            (from, to, first_choice) = (path[length].from, path[length].to, choice + 1);
            path.truncate(length);
        }
    }
    None
}

fn moves(component: Component, value: &[u8], goal: &[u8]) -> [Option<Move>; 3] {
    let (Some(&raw), Some(&given)) = (value.first(), goal.first()) else { return [None; 3] };
    let folds = |from: u8, to: u8| component == Component::Host && from.to_ascii_lowercase() == to;
    let is_encoder = component == Component::Encoded;
    let Some(byte) = escape_at(value, 0) else {
        let replaced = match (raw, given) {
            _ if raw == given => Some(None),
            _ if folds(raw, given) => Some(Some(&HOST_CASE_FOLDED)),
            (0..0x20 | 0x7F, b'_') => Some(Some(&CONTROL_REPLACED)),
            (b' ', b'+') if matches!(component, Component::Query | Component::Fragment) => {
                Some(Some(&SPACE_AS_PLUS))
            }
            _ => None,
        };
        let escaped = match raw {
            _ if escape_at(goal, 0) != Some(raw) => None,
            _ if is_encoder => Some(&ENCODE_SET_DIFFERS),
            _ if UNRESERVED.contains(raw) => None,
            _ if may_stand_raw(component, raw) => Some(&ALLOWED_BYTE_ESCAPED),
            _ => Some(&STRAY_BYTE_ESCAPED),
        };
        return [replaced.map(|why| (1, 1, why)), escaped.map(|why| (1, 3, Some(why))), None];
    };
    let decoded = match byte {
        b' ' if given == b'+' && (is_encoder || component == Component::Query) => Some(&SPACE_AS_PLUS),
        _ if byte != given && !folds(byte, given) => None,
        b'!' | b'\'' | b'(' | b')' | b'*' if is_encoder => Some(&ENCODE_SET_DIFFERS),
        _ if is_encoder => (b":/?#[]@$&+,;=".contains(&byte)).then_some(&DELIMITER_LEFT_RAW),
        _ if UNRESERVED.contains(byte) => Some(&UNRESERVED_DECODED),
        _ if delimiters(component).contains(&byte) => Some(&DELIMITER_DECODED),
        _ => Some(&ESCAPE_DECODED),
    };
    let is_doubled = goal.starts_with(b"%25")
        && goal.get(3..5).is_some_and(|digits| digits.eq_ignore_ascii_case(&value[1..3]));
    [
        (escape_at(goal, 0) == Some(byte))
            .then(|| (3, 3, (value[..3] != goal[..3]).then_some(&ESCAPE_CASE_CHANGED))),
        decoded.map(|why| (3, 1, Some(why))),
        is_doubled.then_some((3, 5, Some(&ESCAPED_TWICE))),
    ]
}

fn may_stand_raw(component: Component, byte: u8) -> bool {
    match component {
        Component::Userinfo => &USERINFO,
        Component::Host => &REG_NAME,
        Component::Path => &PATH,
        _ => &QUERY,
    }
    .contains(byte)
}

/// What ends this field or divides it, and the sign of an escape.
fn delimiters(component: Component) -> &'static [u8] {
    match component {
        Component::Userinfo | Component::Host => b"%:@/?#[]",
        Component::Path => b"%/?#",
        Component::Query => b"%&=+#",
        _ => b"%",
    }
}
