//! JSON Lines: each finding with what the references read. `scan` and `compare --batch` take the lines as they are.

use serde_json::{Map, Value, json};

use crate::model::Outcome;
use crate::model::Standard;
use crate::model::json::json_line;
use crate::report::{Entry, json};

pub(crate) fn render(entries: &[Entry<'_>]) -> String {
    entries.iter().map(|&entry| json_line(&line(entry)) + "\n").collect()
}

fn line(entry: Entry<'_>) -> Value {
    let case = entry.finding.witness.to_case(entry.finding.op);
    let readings = Standard::ALL.iter().map(|&standard| (standard, super::expected(standard, &case)));
    let by_standard: Map<String, Value> = readings
        .filter(|(_, reading)| reading.outcome != Outcome::Skipped)
        .map(|(standard, reading)| (standard.to_string(), json::reading(&reading)))
        .collect();
    let mut line = json::finding(entry);
    line["input"] = json!(entry.finding.witness.input);
    line["references"] = by_standard.into();
    line
}
