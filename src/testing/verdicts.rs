//! Readings at the edges of the causes, each with the verdict that it must get. They are in `tests/verdicts`.
//!
//! Each is a minimal case on which some mutant of the oracle or of a cause gives another verdict. The readings are
//! recorded, so no runtime is needed. The verdicts are model-labelled.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::bytes::Bytes;
use crate::model::{Case, Component, Crash, Op, Outcome, Purpose, Reading, Request};
use crate::oracle::{FIRST_SUBJECT, Leg, Observation, Oracle, Why};
use crate::parsers::{Parser, Standard};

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
        oracle.assume_deviations(FIRST_SUBJECT, &self.has);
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

fn check(lines: &str) {
    assert!(!lines.is_empty());
    let wrong = lines.lines().filter_map(|line| {
        let row: Row = serde_json::from_str(line).unwrap();
        let [of_parser, of_standards] = row.judged();
        let is_right =
            of_parser == row.verdicts && row.between_standards.is_none_or(|own| own == of_standards);
        (!is_right).then(|| format!("{line}\ngets {of_parser:?} and {of_standards:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn what_real_parsers_read_is_put_down_to_the_right_causes() {
    check(include_str!("../../tests/verdicts/real.jsonl"));
}

#[test]
fn no_cause_reaches_past_its_edge() {
    check(include_str!("../../tests/verdicts/planted.jsonl"));
}
