//! The worker protocol, version 1: lines of ASCII, with values in hex.

use crate::model::Standard;
use crate::model::{
    Case, Component, ComponentSet, Crash, Op, Outcome, Reading, Request, list_field, safe_text,
};

const GREETING: &str = "urldiff-worker 1";
const DECIDE: &str = "decide";

/// The first line that a worker writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Hello {
    pub version: String,
    pub standard: Standard,
    pub ops: Vec<Op>,
    pub fields: ComponentSet,
    pub can_decide: bool,
    pub can_trace: bool,
    /// The name and the version of each library that the subject has loaded.
    pub libraries: Vec<(String, String)>,
}

impl Hello {
    pub(super) fn to_line(&self) -> String {
        let ops: Vec<_> = self.ops.iter().map(|op| op.name()).collect();
        let fields: Vec<_> = self.fields.iter().map(Component::name).collect();
        let Self { version, standard, .. } = self;
        format!(
            "{GREETING} version={version} standard={standard} ops={} fields={}",
            ops.join(","),
            fields.join(",")
        )
    }

    /// Unknown keys, operations and fields are passed over: they belong to later releases.
    pub(super) fn from_line(line: &str) -> Result<Self, String> {
        if !line.strip_prefix(GREETING).is_some_and(|rest| rest.starts_with(' ')) {
            return Err(format!("the first line must start with `{GREETING} `"));
        }
        let is_asked_for = |op: &Op| op.primitive() == *op;
        let libraries =
            value(line, "libraries").unwrap_or_default().split(',').filter_map(|it| it.rsplit_once('@'));
        Ok(Self {
            version: safe_text::prose(value(line, "version")?),
            standard: value(line, "standard")?.parse()?,
            ops: value(line, "ops")?
                .split(',')
                .filter_map(|op| op.parse().ok())
                .filter(is_asked_for)
                .collect(),
            fields: value(line, "fields")?.split(',').filter_map(field_named).collect(),
            can_decide: value(line, "ops")?.split(',').any(|op| op == DECIDE),
            can_trace: value(line, "extras").unwrap_or_default().split(',').any(|extra| extra == "trace"),
            libraries: libraries
                .map(|(name, version)| (safe_text::prose(name), safe_text::prose(version)))
                .collect(),
        })
    }
}

fn value<'a>(greeting: &'a str, key: &str) -> Result<&'a str, String> {
    let mut pairs = greeting.split(' ').filter_map(|word| word.split_once('='));
    pairs.find_map(|(name, value)| (name == key).then_some(value)).ok_or(format!("`{key}=` is missing"))
}

/// Finds the words that a run passes over. More often than not they are mistyped.
pub(super) fn check_greeting(line: &str) -> Result<(), String> {
    for op in value(line, "ops")?.split(',').filter(|&op| op != DECIDE) {
        op.parse::<Op>()?;
    }
    match value(line, "fields")?.split_terminator(',').find(|name| field_named(name).is_none()) {
        None => Ok(()),
        Some(name) => {
            let known: Vec<_> = Component::FIELDS.iter().map(|field| field.name()).collect();
            Err(format!("unknown field {name:?}; choose from {}", known.join(", ")))
        }
    }
}

fn field_named(name: &str) -> Option<Component> {
    Component::FIELDS.iter().copied().find(|field| field.name() == name)
}

fn unhex(word: &str) -> Result<Vec<u8>, String> {
    hex::decode(word).map_err(|error| format!("bad hex: {error}"))
}

/// A list is its strings, each in hex and with a comma after it. For pairs, keys and values alternate.
fn field_text(field: Component, value: &[u8]) -> String {
    match field {
        Component::Segments | Component::Pairs | Component::Chosen => {
            list_field::strings(value).iter().map(|string| hex::encode(string) + ",").collect()
        }
        _ => hex::encode(value),
    }
}

fn field_value(field: Component, text: &str) -> Result<Vec<u8>, String> {
    let strings = || text.split_terminator(',').map(unhex).collect::<Result<Vec<_>, _>>();
    match field {
        Component::Segments => strings().map(list_field::of_items),
        Component::Pairs | Component::Chosen => match strings()?.as_chunks() {
            (pairs, []) => Ok(list_field::of_pairs(pairs.iter().map(|[key, value]| (key, value)))),
            _ => Err("a key has no value".to_owned()),
        },
        // Languages order keys and escape strings each in its own way.
        Component::Nested => match serde_json::from_slice(&unhex(text)?) {
            Ok(tree) => Ok(list_field::of_tree(tree)),
            Err(_) => unhex(text),
        },
        _ => unhex(text),
    }
}

pub(super) fn request_line(request: &Request<'_>) -> String {
    let (op, input) = (request.op.name(), hex::encode(request.input));
    match request.base() {
        Some(base) => [op, " ", &input, " ", &hex::encode(base)].concat(),
        None => [op, " ", &input].concat(),
    }
}

/// Only the workers of fetchers get a second word, which is the script of their network.
pub(super) fn decision_line(request: &Request<'_>) -> String {
    match request.base {
        [] => format!("{DECIDE} {}", hex::encode(request.input)),
        script => format!("{DECIDE} {} {}", hex::encode(request.input), hex::encode(script)),
    }
}

pub(super) fn parse_request(line: &str) -> Result<Case, String> {
    let mut words = line.split(' ');
    let mut next = || words.next().unwrap_or_default();
    Ok(Case { op: next().parse()?, input: unhex(next())?, base: unhex(next())? })
}

pub(super) fn reply_line(reading: &Reading) -> String {
    let message = || hex::encode(reading.message().unwrap_or_default());
    match reading.outcome {
        Outcome::Accepted => reading.present.iter().fold("ok".to_owned(), |line, field| {
            line + " " + field.name() + "=" + &field_text(field, reading.value(field).unwrap_or_default())
        }),
        Outcome::Rejected => format!("reject {}", message()),
        Outcome::Skipped => "skip".to_owned(),
        Outcome::Crashed | Outcome::Hung => format!("crash {}", message()),
    }
}

/// The message of a reply that ends the run.
pub(super) fn failure(line: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&unhex(line.strip_prefix("fail ")?).ok()?).into_owned())
}

/// Reads a reply. Each of `fields` that an `ok` leaves out is absent.
pub(super) fn parse_reply(
    line: &str,
    request: &Request<'_>,
    fields: ComponentSet,
) -> Result<Reading, String> {
    let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
    let message = || unhex(rest.trim_end()).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    match verb {
        "ok" => {
            let mut reading = Reading::accepted();
            fields.and(request.op.fields()).iter().for_each(|field| reading.set(field, None));
            for word in rest.split_ascii_whitespace() {
                let (name, value) = word.split_once('=').ok_or("a field must be written NAME=HEX")?;
                let field = field_named(name).filter(|&field| fields.contains(field));
                let field = field.ok_or("it has a field that `fields=` does not list")?;
                if !request.op.fields().contains(field) {
                    return Err(format!("{} has no field `{field}`", request.op));
                }
                match value {
                    "?" => reading.exposed.remove(field),
                    _ => reading.set(field, Some(&field_value(field, value)?)),
                }
            }
            // A path is never absent, and many languages cannot tell that from empty.
            if reading.exposed.contains(Component::Path) && reading.value(Component::Path).is_none() {
                reading.set(Component::Path, Some(b""));
            }
            Ok(reading)
        }
        "reject" => Ok(Reading::rejected(request, message()?)),
        "skip" => Ok(Reading::skipped()),
        "crash" => Ok(Reading::crashed(Crash::Panic, message()?)),
        _ => Err("a reply must start with `ok`, `reject`, `skip` or `crash`".to_owned()),
    }
}
