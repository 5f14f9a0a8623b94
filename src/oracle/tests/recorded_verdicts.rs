//! Readings at the edges of the causes, each with the verdict that it must get. They are in `tests/verdicts`.
//!
//! Each is a minimal case on which some mutant of the oracle or of a cause gives another verdict. The readings are
//! recorded, so no runtime is needed. The verdicts are model-labelled.
//!
//! `UPDATE_VERDICTS=1 cargo test --lib verdicts` keeps the readings and writes today's verdicts, for review in
//! `git diff`. It also records the readings of a linked crate for a new row such as
//! `{"from":"url","op":"resolve","base":"a:/b","input":".."}`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::json::{Bytes, json_line};
use crate::model::{Case, Component, Crash, Op, Outcome, Purpose, Reading, Request};
use crate::oracle::{Leg, Observation, Oracle, Why};
use crate::parsers::{Parser, Standard};
use crate::test_support::linked;
use crate::test_support::subject;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    /// The parser whose readings these are, or on whose the fault was planted.
    from: String,
    standard: Standard,
    /// The deviations that it is granted.
    has: Vec<String>,
    op: Op,
    base: Option<Bytes>,
    /// Its answer to the input, then those to any outputs.
    answers: Vec<Answer>,
    verdicts: Vec<String>,
    between_standards: Option<Vec<String>>,
}

#[derive(Clone, Deserialize)]
struct Answer {
    input: Bytes,
    outcome: Outcome,
    #[serde(flatten)]
    fields: BTreeMap<Component, Option<Bytes>>,
}

impl Parser for Row {
    fn name(&self) -> &str {
        &self.from
    }

    fn version(&self) -> &str {
        "recorded"
    }

    fn standard(&self) -> Standard {
        self.standard
    }

    fn supports(&self, _: Op) -> bool {
        true
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        match self.answers.iter().find(|answer| answer.input.0 == request.input) {
            None => Reading::skipped(),
            Some(Answer { outcome: Outcome::Crashed, .. }) => Reading::crashed(Crash::Panic, ""),
            Some(Answer { outcome, fields, .. }) => {
                fields.iter().fold(Reading::new(*outcome), |reading, (&field, value)| {
                    reading.with(field, value.as_ref().map(|value| &value.0))
                })
            }
        }
    }
}

impl Row {
    /// What is said of the parser, and what of the standards.
    fn judged(&self) -> [Vec<String>; 2] {
        let oracle = Oracle::new(vec![Box::new(self.clone())]);
        oracle.assume_deviations(subject(&oracle), &self.has);
        let (input, base) = (self.answers[0].input.0.clone(), self.base.clone().unwrap_or_default().0);
        let seen = oracle.examine(&Case { op: self.op, input, base }.request(Purpose::Search)).observations;
        [true, false].map(|blames| {
            let wanted = seen.iter().filter(|seen| seen.leg.at_fault().is_some() == blames);
            let mut verdicts: Vec<String> = wanted.map(verdict).collect();
            verdicts.sort();
            verdicts
        })
    }
}

fn verdict(&Observation { leg, component, why, severity, .. }: &Observation) -> String {
    let again = if matches!(leg, Leg::Itself(_)) { "again " } else { "" };
    match why {
        Why::Cause(cause) => format!("{again}{component} {} {severity}", cause.name),
        Why::Unexplained(relation) => {
            format!("{again}{component} unexplained-{} {severity}", relation.name())
        }
    }
}

/// A row that has no readings yet.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewRow {
    from: String,
    op: Op,
    base: Option<Bytes>,
    input: Bytes,
}

impl NewRow {
    /// Asks the linked crate, and grants it all of its known deviations.
    fn recorded(self) -> Value {
        let oracle = Oracle::new(vec![linked(&self.from)]);
        let case = Case { op: self.op, input: self.input.0, base: self.base.clone().unwrap_or_default().0 };
        let examination = oracle.examine(&case.request(Purpose::Display));
        let again = examination.rereadings.iter().map(|again| (&again.output, &again.readings));
        let answers =
            [(&case.input, &examination.readings)].into_iter().chain(again).map(|(input, readings)| {
                let reading = &readings[subject(&oracle)];
                let mut answer = json!({"input": Bytes(input.clone()), "outcome": reading.outcome});
                for field in reading.exposed.iter() {
                    answer[field.name()] = json!(reading.value(field).map(Bytes::from));
                }
                answer
            });
        let (standard, has) =
            (oracle.parser(subject(&oracle)).standard(), oracle.known_deviations(subject(&oracle)));
        let mut row = json!({"from": self.from, "standard": standard, "has": has, "op": self.op});
        if let Some(base) = self.base {
            row["base"] = json!(base);
        }
        row["answers"] = answers.collect();
        row["verdicts"] = json!([]);
        row["between_standards"] = json!([]);
        row
    }
}

/// The line with today's verdicts. All else in it stays as it is.
fn renewed(line: &str) -> String {
    let mut value: Value = serde_json::from_str(line).expect(line);
    if value.get("answers").is_none() {
        value = NewRow::deserialize(&value).expect(line).recorded();
    }
    let row = Row::deserialize(&value).expect(line);
    let [of_parser, of_standards] = row.judged();
    value["verdicts"] = json!(of_parser);
    if row.between_standards.is_some() {
        value["between_standards"] = json!(of_standards);
    }
    json_line(&value)
}

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verdicts").join(name);
    let recorded = std::fs::read_to_string(&path).unwrap();
    assert!(!recorded.is_empty());
    let today: String = recorded.lines().map(|line| renewed(line) + "\n").collect();
    if std::env::var_os("UPDATE_VERDICTS").is_some_and(|value| value == "1") {
        return std::fs::write(path, today).unwrap();
    }
    let changed = recorded.lines().zip(today.lines()).filter(|(old, new)| old != new);
    let changes: Vec<String> = changed.map(|(old, new)| format!("-{old}\n+{new}\n")).collect();
    assert!(
        changes.is_empty(),
        "{}If these are right, run `UPDATE_VERDICTS=1 cargo test --lib verdicts`.",
        changes.concat()
    );
}

#[test]
fn what_real_parsers_read_is_put_down_to_the_right_causes() {
    check("real.jsonl");
}

#[test]
fn no_cause_reaches_past_its_edge() {
    check("planted.jsonl");
}

#[test]
fn a_new_row_gets_its_readings_and_its_verdicts_once() {
    for (new, verdict) in [
        (r#"{"from":"url","op":"resolve","base":"a:/c:/","input":".."}"#, "path drive-segment-kept"),
        (r#"{"from":"uriparse","op":"normalize","input":"a:/.//b"}"#, "again host double-slash-unguarded"),
    ] {
        let line = renewed(new);
        let row: Row = serde_json::from_str(&line).unwrap();
        assert!(row.verdicts.iter().any(|own| own.starts_with(verdict)), "{line}");
        assert_eq!(renewed(&line), line);
    }
}
