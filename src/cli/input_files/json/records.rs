//! Takes the input out of each JSON value. The first ones are held back, to choose the key by.

use serde::Deserialize;
use serde_json::Value;

use crate::cli::input_files::column::{self, Column, Holds};
use crate::cli::input_files::{Content, Halt, Input, Outlet, Position};
use crate::model::json::Bytes;

const MOST_HELD: usize = 100;
const MOST_BYTES_HELD: usize = 1 << 20;
const MOST_KEYS: usize = 1000;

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
