//! SARIF 2.1.0: a rule for each cause, and a result for each finding that still occurs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::contents::{Contents, Item};
use crate::catalog::Status;
use crate::model::Severity;
use crate::model::json::json_document;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// `folder` is the path from the root of the repository to the catalog, as a URI that is empty or ends in `/`.
pub(crate) fn render(view: &Contents<'_>, folder: &str) -> String {
    let items: Vec<&Item<'_>> = view.items.iter().filter(|item| item.status != Status::Fixed).collect();
    let mut worst: BTreeMap<String, &Item<'_>> = BTreeMap::new();
    for &item in &items {
        let known = worst.entry(rule_id(item)).or_insert(item);
        if item.severity > known.severity {
            *known = item;
        }
    }
    let ids: Vec<&String> = worst.keys().collect();
    let results = items.iter().map(|item| {
        let index = ids.binary_search(&&rule_id(item)).expect("each has a rule");
        result(item, index, folder)
    });
    let notes = view.notes.iter().map(|note| json!({"level": "warning", "message": message(note)}));
    json_document(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "urldiff",
                "semanticVersion": view.version,
                "rules": worst.values().map(|item| rule(item)).collect::<Vec<_>>(),
            }},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notes.collect::<Vec<_>>()}],
            "results": results.collect::<Vec<_>>(),
        }],
    }))
}

/// Code scanning rates a rule and not a result, so the severity is part of the rule.
fn rule_id(item: &Item<'_>) -> String {
    let finding = item.entry.finding;
    let name = match (item.kind, finding.known_cause()) {
        ("bypass", _) | (_, None) => item.kind,
        (_, Some(cause)) => cause.name,
    };
    format!("{name}/{}", item.severity)
}

fn rule(item: &Item<'_>) -> Value {
    let (title, text) = match (item.kind, item.entry.finding.known_cause()) {
        ("bypass", _) => (
            "A check is bypassed".to_owned(),
            "An input passes a check, and breaks its policy when it is used.",
        ),
        ("changed", _) => {
            ("An answer has changed".to_owned(), "A parser no longer gives an answer that was recorded.")
        }
        (_, None) => {
            ("An unexplained difference".to_owned(), "Parsers differ, and no known cause accounts for it.")
        }
        (_, Some(cause)) => (format!("URL parsers differ: {}", cause.name.replace('-', " ")), cause.text),
    };
    let clauses: String =
        item.clauses.iter().map(|clause| format!("\n{}: {}", clause.title, clause.link)).collect();
    let score = match item.severity {
        Severity::High => "7.5",
        Severity::Medium => "5.0",
        Severity::Low => "2.5",
        Severity::Info => "0.1",
    };
    let plain = |text: &str| json!({"text": text.replace('{', "{{").replace('}', "}}")});
    json!({
        "id": rule_id(item),
        "shortDescription": plain(&title),
        "fullDescription": plain(text),
        "help": plain(&format!("{text}{clauses}")),
        "defaultConfiguration": {"level": level(item.severity)},
        "properties": {"tags": ["security"], "security-severity": score},
    })
}

/// A difference has no line of source, so its place is its file in the catalog.
fn result(item: &Item<'_>, rule_index: usize, folder: &str) -> Value {
    let blame = item.blame.as_deref().unwrap_or(&item.explanation);
    let told = format!(
        "{}: on the input {} {}. {blame}\nTo reproduce: {}",
        item.id, item.witness, item.effect, item.reproduce
    );
    let mut result = json!({
        "ruleId": rule_id(item),
        "ruleIndex": rule_index,
        "level": level(item.severity),
        "message": message(&told),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": format!("{folder}reports/{}.json", item.id)},
            "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2},
        }}],
        "partialFingerprints": {"urldiffId/v1": item.id},
        "baselineState": if item.status == Status::New { "new" } else { "unchanged" },
        "suppressions": [],
    });
    if item.status == Status::Accepted {
        result["suppressions"] =
            json!([{"kind": "external", "status": "accepted", "justification": item.reason}]);
    }
    result
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    }
}

/// In a message, brackets make links and braces are placeholders (sections 3.11.5 and 3.11.6).
fn message(text: &str) -> Value {
    let escaped = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": escaped.replace('{', "{{").replace('}', "}}")})
}
