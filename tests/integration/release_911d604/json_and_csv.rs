//! What scripts read: the keys of JSON with the types of their values, and the columns of CSV.

use std::collections::BTreeSet;

use serde_json::Value;

use super::recorded;

/// Scripts branch on the values of these keys. Any other string may be reworded, or be another witness.
const KEYWORDS: [&str; 18] = [
    "op",
    "ops",
    "component",
    "verdict",
    "stance",
    "severity",
    "severity_here",
    "status",
    "outcome",
    "kind",
    "standard",
    "change",
    "policy",
    "format",
    "level",
    "baselineState",
    "urldiffId/v1",
    "$schema",
];

/// Adds a line such as `.findings[].id: string` for the value and for all that it holds.
fn describe(path: &str, key: &str, value: &Value, shape: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "fraction",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| describe(&format!("{path}[]"), key, item, shape));
            "array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| describe(&format!("{path}.{key}"), key, field, shape));
            "object"
        }
    };
    shape.insert(format!("{path}: {kind}"));
    if KEYWORDS.contains(&key) && (value.is_string() || value.is_number()) {
        shape.insert(format!("{path} = {value}"));
    }
}

fn shape(text: &str) -> BTreeSet<String> {
    let mut shape = BTreeSet::new();
    recorded::values(text).iter().for_each(|value| describe("", "", value, &mut shape));
    shape
}

#[test]
fn json_keeps_its_keys_types_and_keywords() {
    let (mut lost, mut compared) = (Vec::new(), 0);
    for run in recorded::runs().filter(|run| !run.uses_scripted_worker()) {
        let Some(name) = run.output.as_ref().filter(|name| !name.ends_with(".csv")) else { continue };
        let now = run.repeat(&recorded::project());
        assert!(now.out.is_ascii(), "{name}");
        if name.ends_with(".jsonl") {
            assert!(now.lines().iter().all(Value::is_object), "{name}");
        }
        let mut then = shape(&recorded::text(&format!("outputs/{name}")));
        // That value was wrong: GitHub computes it from the file, and warns of any other.
        then.retain(|key| !key.contains("primaryLocationLineHash"));
        lost.extend(then.difference(&shape(&now.out)).map(|line| format!("{name} lacks {line}")));
        compared += 1;
    }
    assert!(compared > 0 && lost.is_empty(), "{}", lost.join("\n"));
}

/// Each cell below the header is quoted, and holds no line break.
fn cells(row: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let cells = row.split(|c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    });
    cells.map(|cell| cell.trim_matches('"')).collect()
}

#[test]
fn csv_keeps_its_columns_in_their_places() {
    let then = recorded::text("outputs/export.csv");
    let now = recorded::project().run(&["export", "--format", "csv"]).exits(0).out;
    let [then, now] = [&then, &now].map(|text| text.split_terminator("\r\n").map(cells).collect::<Vec<_>>());
    let header = &then[0];
    assert!(now[0].starts_with(header) && now.len() == then.len(), "{now:?}");
    let for_people = ["witness", "base", "expected", "actual", "readable_witness", "readable_base", "effect"];
    for old in &then[1..] {
        let new = now.iter().find(|new| new[0] == old[0]).expect(old[0]);
        for (at, column) in header.iter().enumerate().filter(|(_, column)| !for_people.contains(column)) {
            assert_eq!(new[at], old[at], "{column} of {}", old[0]);
        }
    }
}
