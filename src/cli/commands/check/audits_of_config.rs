//! Each `[[audit]]` of `urldiff.toml` as the options of `audit`, so that the file and the command cannot drift apart.

use anyhow::Result;
use clap::error::ErrorKind;
use toml::Value;

use crate::cli::config::{AuditTable, Config};
use crate::cli::exit::bad_input;

/// One `check` has one catalog and one output.
const NO_KEYS: [&str; 3] = ["dir", "json", "help"];

/// The options, as `Line` takes them. An error names the line of its key.
pub(super) fn parse<Line: clap::Parser>(config: &Config, table: &AuditTable) -> Result<Line> {
    let command = Line::command();
    let keys: Vec<&str> =
        command.get_arguments().filter_map(|it| it.get_long()).filter(|key| !NO_KEYS.contains(key)).collect();
    let parse = |words: &[String]| Line::try_parse_from(["audit".to_owned()].iter().chain(words));
    let mut all = Vec::new();
    for (key, value) in table.get_ref() {
        let refuse = |problem: String| bad_input(format!("{}: {problem}", config.place(key)));
        let name = key.get_ref();
        if !keys.contains(&name.as_str()) {
            return Err(refuse(format!("an [[audit]] has no key `{name}`; it takes {}", keys.join(", "))));
        }
        let is_flag =
            command.get_arguments().any(|it| it.get_long() == Some(name) && !it.get_action().takes_values());
        let words =
            words(name, value, is_flag).map_err(|expected| refuse(format!("`{name}` takes {expected}")))?;
        match parse(&words) {
            Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => {
                return Err(refuse(sentence(&error)));
            }
            _ => all.extend(words),
        }
    }
    if !["check", "use", "fetch"].iter().any(|&key| table.get_ref().contains_key(key)) {
        return Err(bad_input(format!(
            "{}: an [[audit]] needs `check`, `use` or `fetch`",
            config.place(table)
        )));
    }
    parse(&all).map_err(|error| bad_input(format!("{}: {}", config.place(table), sentence(&error))))
}

fn words(key: &str, value: &Value, is_flag: bool) -> Result<Vec<String>, &'static str> {
    match (value, is_flag) {
        (&Value::Boolean(is_on), true) => Ok(Vec::from_iter(is_on.then(|| format!("--{key}")))),
        (_, true) => Err("true or false"),
        (Value::String(text), _) => Ok(vec![format!("--{key}={text}")]),
        (Value::Integer(number), _) => Ok(vec![format!("--{key}={number}")]),
        // With none, the option's default would be audited.
        (Value::Array(items), _) if items.is_empty() => Err("at least one value"),
        (Value::Array(_), _) if ["check", "use", "fetch"].contains(&key) => {
            Err("one text, with commas between its stages")
        }
        (Value::Array(items), _) => {
            Ok(items.iter().map(|item| words(key, item, false)).collect::<Result<Vec<_>, _>>()?.concat())
        }
        _ => Err("a text, a number or a list of them"),
    }
}

/// Without clap's lines on usage, which are about the command line.
fn sentence(error: &clap::Error) -> String {
    let text = error.to_string();
    let first = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    first.split_whitespace().collect::<Vec<_>>().join(" ")
}
