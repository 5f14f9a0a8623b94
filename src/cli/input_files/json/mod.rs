//! JSON Lines, JSON arrays and HTTP archives. None is ever in memory as a whole.

mod records;
mod stream;

pub(super) use records::ONE_A_LINE;
use records::Records;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::gzip_and_encoding::{NOT_UTF8, Text};
use super::lines::{self, LONGEST, Lines};
use super::{Content, Halt, Outlet, Position};
use crate::cli::lone_surrogates::without_lone_surrogates;

/// An entry of an archive has the response in it, which is passed over without being kept.
const LONGEST_ENTRY: usize = 256 << 20;

pub(super) fn read_lines(mut lines: Lines, asked: Option<&str>, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    let parse = |line: &[u8]| {
        value(str::from_utf8(line).map_err(|_| NOT_UTF8)?).map_err(|error| match line.trim_ascii() {
            [b'/', b'/', ..] | [b'#', ..] | [b'`', ..] => "a comment or a code fence is not JSON".to_owned(),
            // serde_json counts lines from the start of what it was given.
            _ => {
                format!("it is not JSON: {}", error.to_string().replace(" at line 1 column ", " at column "))
            }
        })
    };
    let mut records = Records::new("JSON Lines", asked, outlet);
    let mut read = || {
        while let Some((number, line)) = lines.next()? {
            if !line.as_ref().is_ok_and(|line| lines::is_blank(line)) {
                records.add(Position::Line(number), line.and_then(parse))?;
            }
        }
        Ok(())
    };
    let result = read();
    records.finish(result)
}

pub(super) fn read_array(text: Text, asked: Option<&str>, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    let mut records = Records::new("a JSON array", asked, outlet);
    let result = stream::elements(text, &[], LONGEST, &mut |number, raw: Box<RawValue>| {
        records.add(
            Position::Entry(number),
            value(raw.get()).map_err(|error| format!("it is not JSON: {error}")),
        )
    });
    records.finish(result)
}

pub(super) fn read_har(text: Text, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    #[derive(Deserialize)]
    struct Entry {
        request: Option<Request>,
    }
    #[derive(Deserialize)]
    struct Request {
        url: Option<Box<RawValue>>,
    }
    stream::elements(text, &["log", "entries"], LONGEST_ENTRY, &mut |number, entry: Entry| {
        let content =
            match entry.request.and_then(|request| request.url).and_then(|url| value(url.get()).ok()) {
                Some(Value::String(url)) => Content::text(url.into()),
                _ => Content::Bad("it has no request.url".to_owned()),
            };
        outlet.send(Position::Entry(number), content)
    })
}

fn value(json: &str) -> serde_json::Result<Value> {
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
}
