//! Takes the input out of each JSON value. The first ones are held back, to choose the key by.

use serde::Deserialize;
use serde_json::Value;

use crate::cli::input_files::column::{self, Column, Holds};
use crate::cli::input_files::{Content, Halt, Input, Outlet, Position};
use crate::model::json::Bytes;

const MOST_HELD: usize = 100;
const MOST_BYTES_HELD: usize = 1 << 20;
const MOST_KEYS: usize = 1000;

pub(in crate::cli::input_files) const ONE_A_LINE: &str =
    "Write the array of URLs or of objects, or one a line, as `jq -c '.KEY[]'` does";

type Record = Result<Value, String>;

pub(super) struct Records<'a, 'b> {
    asked: Option<&'a str>,
    outlet: &'a mut Outlet<'b>,
    held: Vec<(Position, Record)>,
    bytes_held: usize,
    columns: Vec<Column>,
    /// Nested keys are joined with dots.
    key: Option<String>,
    holds: Holds,
    query_key: Option<String>,
    format: &'static str,
}

impl<'a, 'b> Records<'a, 'b> {
    pub(super) fn new(format: &'static str, asked: Option<&'a str>, outlet: &'a mut Outlet<'b>) -> Self {
        Self {
            asked,
            outlet,
            held: Vec::new(),
            bytes_held: 0,
            columns: Vec::new(),
            key: None,
            holds: Holds::Urls,
            query_key: None,
            format,
        }
    }

    pub(super) fn add(&mut self, position: Position, record: Record) -> Result<(), Halt> {
        if let Some(key) = &self.key {
            // A logger may leave an empty query out, so its key can come late.
            if let (None, Holds::Targets, Ok(value)) = (&self.query_key, self.holds, &record) {
                self.query_key = query_beside(value, key);
            }
            return self.outlet.send(
                position,
                record.map_or_else(Content::Bad, |value| {
                    content(&value, key, self.holds, self.query_key.as_deref())
                }),
            );
        }
        if let Ok(value) = &record {
            self.bytes_held += value.to_string().len();
            survey(value, "", &mut self.columns);
        }
        self.held.push((position, record));
        if self.held.len() < MOST_HELD && self.bytes_held < MOST_BYTES_HELD { Ok(()) } else { self.release() }
    }

    /// What was read before a problem still counts.
    pub(super) fn finish(mut self, result: Result<(), Halt>) -> Result<(), Halt> {
        if matches!(result, Err(Halt::Stopped)) { result } else { self.release().and(result) }
    }

    fn release(&mut self) -> Result<(), Halt> {
        let (held, columns) = (std::mem::take(&mut self.held), std::mem::take(&mut self.columns));
        if self.key.is_some() {
            return Ok(());
        }
        if let ([(_, Ok(only))], None) = (&held[..], self.asked)
            && lists_urls(only, 0)
        {
            return Err(Halt::Problem(format!("it is one object with a list in it. {ONE_A_LINE}")));
        }
        if columns.is_empty() {
            self.outlet.tell(&format!("{}, each string", self.format))?;
            self.key = Some(self.asked.unwrap_or("url").to_owned());
        } else {
            let (place, note) = column::choose(&columns, self.asked).map_err(Halt::Problem)?;
            note.map_or(Ok(()), |note| self.outlet.send(Position::Whole, Content::Note(note)))?;
            self.holds = Holds::of(&columns, place);
            self.outlet.tell(&format!(
                "{}, the key {}",
                self.format,
                self.holds.describe(&columns, place)
            ))?;
            self.query_key = self.holds.query_beside(&columns).map(|place| columns[place].name().to_owned());
            self.key = Some(columns[place].name().to_owned());
        }
        held.into_iter().try_for_each(|(position, record)| self.add(position, record))
    }
}

fn survey(value: &Value, prefix: &str, columns: &mut Vec<Column>) {
    for (key, value) in value.as_object().into_iter().flatten().take(MOST_KEYS) {
        let name = format!("{prefix}{key}");
        let Some(text) = bytes(value).filter(|_| name != "base") else {
            if name.len() < 100 {
                survey(value, &(name + "."), columns);
            }
            continue;
        };
        let known = columns.iter().position(|column| column::is_named(column.name(), &name));
        if known.is_none() && columns.len() < MOST_KEYS {
            columns.push(Column::new(&name));
        }
        let last = columns.len() - 1;
        columns[known.unwrap_or(last)].see(&text);
    }
}

fn query_beside(record: &Value, key: &str) -> Option<String> {
    let (parent, prefix) = match key.rsplit_once('.').filter(|_| record.get(key).is_none()) {
        Some((parent, _)) => (find(record, parent)?, &key[..=parent.len()]),
        None => (record, ""),
    };
    let mut keys = parent.as_object()?.iter();
    keys.find(|(name, value)| value.is_string() && column::is_query_name(name))
        .map(|(name, _)| format!("{prefix}{name}"))
}

/// As the reply of an API does. Further down, a list of strings is more likely a header of a logged request.
fn lists_urls(value: &Value, depth: usize) -> bool {
    let is_url = |value: &Value| value.as_str().is_some_and(|text| column::looks_like_url(text.as_bytes()));
    match value {
        Value::Array(items) => items.iter().any(|item| match item {
            Value::Object(fields) => fields.values().any(is_url),
            _ => depth == 1 && is_url(item),
        }),
        Value::Object(fields) => fields.values().any(|field| lists_urls(field, depth + 1)),
        _ => false,
    }
}

fn bytes(value: &Value) -> Option<Vec<u8>> {
    match value {
        Value::String(text) => Some(text.clone().into()),
        _ => value.get("hex").and_then(|_| Bytes::deserialize(value).ok()).map(|bytes| bytes.0),
    }
}

fn content(record: &Value, key: &str, holds: Holds, query_key: Option<&str>) -> Content {
    match (record, find(record, key)) {
        (Value::String(text), _) => Content::text(text.clone().into()),
        (_, Some(Value::Null)) => Content::Nothing,
        (_, Some(value)) => bytes(value).map_or_else(
            || Content::Bad(format!("its {key:?} is not text")),
            |text| {
                let (base, op) =
                    (bytes(&record["base"]), record["op"].as_str().and_then(|op| op.parse().ok()));
                // The key may well mean something else, such as a currency.
                let base = base.filter(|base| op.is_some() || base.iter().any(|byte| b":/".contains(byte)));
                let query = query_key.and_then(|key| bytes(find(record, key)?));
                match holds.content(text, query.as_deref()) {
                    Content::Input(input) => Content::Input(Input { base, op: op.or(input.op), ..input }),
                    other => other,
                }
            },
        ),
        _ => Content::Bad(format!("it has no key {key:?}")),
    }
}

/// A key may have dots of its own.
fn find<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    value.get(path).or_else(|| {
        value.as_object()?.iter().find_map(|(key, value)| match path.strip_prefix(key) {
            Some(rest) if rest.starts_with('.') => find(value, &rest[1..]),
            _ => column::is_named(key, path).then_some(value),
        })
    })
}
