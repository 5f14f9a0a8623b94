//! Deviations in how keys such as `a[b][0]` make a tree. No standard has them, so the strict decoder's
//! dialect stands in for one, and to differ from it is permitted. The model is only asked about queries
//! which that dialect accepts.

use std::collections::BTreeMap;

use serde_json::Value;

use super::numeric_keys;
use crate::model::Op;
use crate::operations::plain_decoding::decode_form;
use crate::oracle::causes::cause::FORM_PARSER;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Of, Stance};
use crate::strict::charset::Charset;
use crate::strict::split;
use crate::whatwg::percent;

pub(crate) static ALL: &[&Cause] = &[
    &ESCAPED_KEY_IS_TEXT,
    &SMALL_ESCAPES_ARE_TEXT,
    &BARE_KEY_IS_NULL,
    &KEY_MADE_A_VARIABLE,
    &BLANK_INDEX_APPENDS,
    &UNORDERED_LIST_IS_MAP,
    &BRACKET_EQUALS_SPLITS,
    &OBJECT_NAMES_DROPPED,
];

static ESCAPED_KEY_IS_TEXT: Cause = Cause {
    name: "escaped-key-is-text",
    text: "Escaped brackets and digits in a key are text, so `a%5Bb%5D`, which is how a browser sends `a[b]`, does not \
           nest. The strict decoder's dialect decodes the key first.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "user%5Badmin%5D=1"), Of(Op::Query, "a[%30]=1")],
    stance: Stance::Permitted,
};

static SMALL_ESCAPES_ARE_TEXT: Cause = Cause {
    name: "small-escapes-are-text",
    text: "`%5B` and `%5D` nest as brackets do, but `%5b`, `%5d` and an escaped digit are text. The case of an \
           escape should not count.",
    clauses: &[Rfc(3986, "2.1")],
    examples: &[Of(Op::Query, "user%5badmin%5d=1&a%5Bb%5D=2")],
    stance: Stance::Bug,
};

static BARE_KEY_IS_NULL: Cause = Cause {
    name: "bare-key-is-null",
    text: "In a tree of values, a key without `=` is null. The form parser gives it the empty text.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "flag")],
    stance: Stance::Permitted,
};

static KEY_MADE_A_VARIABLE: Cause = Cause {
    name: "key-made-a-variable",
    text: "A key is made fit for a variable's name: it ends at NUL and loses leading spaces, and its dots and \
           spaces become `_`. So `a.b` sets `a_b`.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "+a.b+c%00d=1")],
    stance: Stance::Permitted,
};

static BLANK_INDEX_APPENDS: Cause = Cause {
    name: "blank-index-appends",
    text: "One space or control character between brackets counts as nothing, and so makes a list.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "a[+]=1")],
    stance: Stance::Permitted,
};

static UNORDERED_LIST_IS_MAP: Cause = Cause {
    name: "unordered-list-is-map",
    text: "Indices that do not come in order make a map, not a list.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "a[1]=x&a[0]=y")],
    stance: Stance::Permitted,
};

static BRACKET_EQUALS_SPLITS: Cause = Cause {
    name: "bracket-equals-splits",
    text: "A field is split at its first `]=`, even if an `=` comes before that. So a value can become part of \
           its key.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "a=[0]=1")],
    stance: Stance::Bug,
};

static OBJECT_NAMES_DROPPED: Cause = Cause {
    name: "object-names-dropped",
    text: "A key that names a property of every JavaScript object is dropped.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "a=1&toString=2")],
    stance: Stance::Permitted,
};

/// A deviation can make a key of a value, whose depth the dialect has not limited. The tree is recursive.
const DEEPEST: usize = 64;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Index(u32),
    Name(String),
}

#[derive(Default)]
struct Node {
    values: Vec<Value>,
    is_list: bool,
    is_map: bool,
    children: BTreeMap<Key, Node>,
}

impl Node {
    fn next_index(&self) -> Option<u32> {
        match self.children.range(..=Key::Index(u32::MAX)).next_back() {
            Some((Key::Index(last), _)) => last.checked_add(1),
            _ => Some(0),
        }
    }
}

/// `None` where a deviation gives one key two shapes, or a list a gap.
pub(super) fn predict(query: &[u8], switches: &mut Switches<'_>) -> Option<Value> {
    let text = |raw: &[u8]| String::from_utf8_lossy(&decode_form(raw)).into_owned();
    let nests_capitals = switches.is_on(&SMALL_ESCAPES_ARE_TEXT);
    let query = if nests_capitals { &with_capitals_as_brackets(query, switches)? } else { query };
    let mut root = Node::default();
    for field in query.split(|&byte| byte == b'&').filter(|field| !field.is_empty()) {
        let (raw_key, value) = halves(field, switches);
        let Some(raw_key) = &renamed(raw_key, switches) else { continue };
        let (raw_steps, decoded) = (steps(raw_key), decode_form(raw_key));
        if steps(&decoded).len() > DEEPEST {
            return None;
        }
        let is_number = |step: &[u8]| !step.is_empty() && step.iter().all(u8::is_ascii_digit);
        let looks_alike = steps(&decoded)
            .iter()
            .map(|step| is_number(step))
            .eq(raw_steps.iter().map(|step| is_number(step)))
            && (!nests_capitals
                || steps(&decoded)
                    .iter()
                    .map(|step| step.to_vec())
                    .eq(raw_steps.iter().map(|step| decode_form(step))));
        let is_raw = looks_alike
            || switches.fire(if nests_capitals { &SMALL_ESCAPES_ARE_TEXT } else { &ESCAPED_KEY_IS_TEXT });
        let (mut node, mut appends) = (&mut root, false);
        for (depth, step) in if is_raw { raw_steps } else { steps(&decoded) }.into_iter().enumerate() {
            let name = if !is_raw {
                String::from_utf8_lossy(step).into_owned()
            } else if depth == 0
                && let Some(number) = numeric_keys::as_number(step, switches)
            {
                text(&number)
            } else {
                text(step)
            };
            let index = name.parse().ok().filter(|index: &u32| is_number(step) && index.to_string() == name);
            // Where keys are variables, a list is a map of numbers, and to append is to take the next one.
            let takes_next = depth > 0 && step.is_empty() && switches.is_on(&KEY_MADE_A_VARIABLE);
            let index = if takes_next { Some(node.next_index()?) } else { index };
            appends = step.is_empty() && !takes_next;
            let is_taken = if appends {
                !node.children.is_empty() || node.values.len() == 1 && !node.is_list
            } else {
                !node.values.is_empty()
            };
            // Only keys that were made the same can clash here, and then the later one wins.
            if is_taken && node.children.is_empty() && switches.is_on(&KEY_MADE_A_VARIABLE) {
                *node = Node::default();
            } else if is_taken {
                return None;
            }
            if appends {
                node.is_list = true;
            } else {
                let is_early = index.is_some_and(|index| index as usize > node.children.len());
                node.is_map |= is_early && switches.fire(&UNORDERED_LIST_IS_MAP);
                node = node.children.entry(index.map_or(Key::Name(name), Key::Index)).or_default();
            }
        }
        if !appends && switches.is_on(&KEY_MADE_A_VARIABLE) {
            *node = Node::default();
        }
        if !node.children.is_empty() {
            node = node.children.entry(Key::Name(String::new())).or_default();
        }
        let is_null = value.is_none() && switches.fire(&BARE_KEY_IS_NULL);
        node.values.push(if is_null { Value::Null } else { text(value.unwrap_or_default()).into() });
    }
    as_map(root.children)
}

/// The query with `%5B` and `%5D` as brackets. A bracket that a small `%5d` has left open swallows all up to the next
/// closing one, which is escaped here. `None` if there is none, or if text follows it.
fn with_capitals_as_brackets(query: &[u8], switches: &mut Switches<'_>) -> Option<Vec<u8>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Place {
        Name,
        InBrackets,
        AfterBrackets,
        Value,
    }
    let (mut place, mut rewritten) = (Place::Name, Vec::new());
    for byte in String::from_utf8_lossy(query).replace("%5B", "[").replace("%5D", "]").bytes() {
        place = match (place, byte) {
            (Place::InBrackets, b']') => Place::AfterBrackets,
            (Place::InBrackets, b'[' | b'=' | b'&') => {
                switches.fire(&SMALL_ESCAPES_ARE_TEXT);
                rewritten.extend(format!("%{byte:02x}").bytes());
                continue;
            }
            (Place::InBrackets, _) => place,
            (_, b'&') => Place::Name,
            (Place::Value, _) | (_, b'=') => Place::Value,
            (_, b'[') => Place::InBrackets,
            (Place::Name, _) => place,
            (Place::AfterBrackets, _) => {
                switches.fire(&SMALL_ESCAPES_ARE_TEXT);
                return None;
            }
        };
        rewritten.push(byte);
    }
    if place == Place::InBrackets && switches.fire(&SMALL_ESCAPES_ARE_TEXT) {
        return None;
    }
    Some(rewritten)
}

fn halves<'a>(field: &'a [u8], switches: &mut Switches<'_>) -> (&'a [u8], Option<&'a [u8]>) {
    let first = memchr::memchr(b'=', field);
    let follows_bracket =
        |&at: &usize| field[..at].ends_with(b"]") || field[..at].to_ascii_uppercase().ends_with(b"%5D");
    if switches.is_on(&BRACKET_EQUALS_SPLITS)
        && let Some(late) = memchr::memchr_iter(b'=', field).find(follows_bracket)
        && Some(late) != first
        && switches.fire(&BRACKET_EQUALS_SPLITS)
    {
        return split::cut(field, Some(late));
    }
    split::cut(field, first)
}

/// The raw key that the parser takes this one for. `None` if it drops the pair.
fn renamed(raw: &[u8], switches: &mut Switches<'_>) -> Option<Vec<u8>> {
    const OF_OBJECTS: [&str; 6] =
        ["toString", "toLocaleString", "valueOf", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable"];
    let decoded = decode_form(raw);
    let is_of_objects = |step: &&[u8]| OF_OBJECTS.iter().any(|name| name.as_bytes() == *step);
    if steps(&decoded).iter().any(is_of_objects) && switches.fire(&OBJECT_NAMES_DROPPED) {
        return None;
    }
    let mut key = decoded.clone();
    let name = key.split(|&byte| byte == 0).next().unwrap_or_default();
    let name = &name[name.iter().take_while(|&&byte| byte == b' ').count()..];
    let (name, rest) = name.split_at(memchr::memchr(b'[', name).unwrap_or(name.len()));
    // A first bracket that the cut has left open is part of the name, and a later one is dropped.
    let (name, rest) = match memchr::memrchr(b']', rest) {
        Some(last) => (name.to_vec(), &rest[..=last]),
        None => ([name, rest].concat(), &b""[..]),
    };
    let underscored = name.iter().map(|&byte| if matches!(byte, b' ' | b'.' | b'[') { b'_' } else { byte });
    let variable: Vec<u8> = underscored.chain(rest.iter().copied()).collect();
    if variable != key && switches.fire(&KEY_MADE_A_VARIABLE) {
        if name.is_empty() {
            return None;
        }
        key = variable;
    }
    while let Some(at) = key.windows(3).position(|three| matches!(three, [b'[', b' ' | b'\t'..=b'\r', b']']))
        && switches.fire(&BLANK_INDEX_APPENDS)
    {
        key.remove(at + 1);
    }
    static NOT_RAW: Charset = percent::C0_CONTROL.with(b"%+");
    Some(if key == decoded { raw.to_vec() } else { percent::encode(key, &NOT_RAW).into_bytes() })
}

/// The name, and what stands in each pair of brackets.
fn steps(key: &[u8]) -> Vec<&[u8]> {
    key.split(|&byte| byte == b'[')
        .enumerate()
        .map(|(depth, step)| if depth > 0 { step.strip_suffix(b"]").unwrap_or(step) } else { step })
        .collect()
}

fn as_value(mut node: Node) -> Option<Value> {
    match node.values.len() {
        0 if !node.is_map && node.children.keys().all(|key| matches!(key, Key::Index(_))) => {
            let item = |(place, (key, node))| if key == Key::Index(place) { as_value(node) } else { None };
            (0..).zip(node.children).map(item).collect()
        }
        0 => as_map(node.children),
        1 if !node.is_list => node.values.pop(),
        _ => Some(node.values.into()),
    }
}

fn as_map(children: BTreeMap<Key, Node>) -> Option<Value> {
    let entry = |(key, node)| match key {
        Key::Index(index) => Some((index.to_string(), as_value(node)?)),
        Key::Name(name) => Some((name, as_value(node)?)),
    };
    children.into_iter().map(entry).collect()
}
