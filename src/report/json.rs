//! The JSON that scripts depend on.

use serde_json::{Map, Value, json};

use super::{Contents, Entry};
use crate::model::json::{Bytes, json_document};
use crate::model::{Case, Component, ReadAgain, Reading, list_field};
use crate::oracle::{Examination, Oracle, Readings, Rereading};

pub(crate) fn finding(entry: Entry<'_>) -> Value {
    let mut value = json!(entry.finding);
    value["fault"] = json!(entry.finding.fault());
    value["stance"] = json!(entry.finding.stance());
    value["status"] = json!(entry.status);
    value
}

pub(crate) fn report(view: &Contents<'_>) -> String {
    let findings = view.items.iter().map(|item| {
        let mut value = finding(item.entry);
        value["explanation"] = json!(item.explanation);
        value["blame"] = json!(item.blame);
        value["clauses"] = json!(item.clauses);
        value["reason"] = json!(item.reason);
        value["reproduce"] = json!(item.reproduce);
        value
    });
    let findings: Vec<Value> = findings.collect();
    json_document(&json!({
        "format": 1, "urldiff": view.version, "totals": view.totals, "notes": view.notes, "findings": findings,
    }))
}

pub(crate) fn comparison(
    oracle: &Oracle,
    case: &Case,
    examination: &Examination,
    findings: Vec<Value>,
) -> Value {
    let by_parser = |readings: &Readings| -> Map<String, Value> {
        oracle
            .parsers_of(case.op)
            .map(|(id, parser)| (parser.name().to_owned(), reading(&readings[id])))
            .collect()
    };
    let mut value = json!({"op": case.op, "input": Bytes(case.input.clone())});
    if let Some(base) = case.base() {
        value["base"] = json!(Bytes::from(base));
    }
    value["readings"] = by_parser(&examination.readings).into();
    value["versions"] =
        oracle.parsers_of(case.op).map(|(_, parser)| (parser.name(), parser.version())).collect();
    if case.op.rereads() {
        let rereading = |again: &Rereading| {
            let writers: Vec<&str> = again.writers.iter().map(|&writer| oracle.name(writer)).collect();
            let mut readings = by_parser(&again.readings);
            readings.retain(|name, _| {
                case.op.read_again() == ReadAgain::ByEveryParser || writers.contains(&name.as_str())
            });
            json!({"output": Bytes(again.output.clone()), "writers": writers, "readings": readings})
        };
        value["rereadings"] = examination.rereadings.iter().map(rereading).collect();
    }
    value["warnings"] = json!(super::comparison::warnings(&examination.readings));
    value["findings"] = findings.into();
    value
}

pub(crate) fn reading(reading: &Reading) -> Value {
    let mut value = json!({"outcome": reading.outcome});
    if reading.is_accepted() {
        for field in reading.exposed.iter() {
            value[field.name()] = reading.value(field).map_or(Value::Null, |value| field_value(field, value));
        }
    }
    if let Some(error) = reading.error {
        value["error"] = json!({"kind": error.kind().name(), "offset": error.offset()});
    }
    if let Some(message) = reading.message().filter(|message| !message.is_empty()) {
        value["message"] = json!(message);
    }
    value
}

fn field_value(field: Component, value: &[u8]) -> Value {
    let strings = || list_field::strings(value).into_iter().map(Bytes).collect::<Vec<_>>();
    match field {
        Component::Segments => json!(strings()),
        Component::Pairs | Component::Chosen => json!(strings().chunks(2).collect::<Vec<_>>()),
        Component::Nested => serde_json::from_slice(value).unwrap_or_else(|_| json!(Bytes::from(value))),
        _ => json!(Bytes::from(value)),
    }
}
