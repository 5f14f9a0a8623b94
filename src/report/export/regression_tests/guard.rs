//! Tests of a user's check: it must deny each bypass, and still allow what is harmless.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::json;

use super::Written;
use super::language::{Language, Names};
use crate::report::export::witnesses;
use crate::report::{Entry, template};

/// The audit resolved names by this table, so the tests do too.
const OFFLINE: &str = include_str!("../../../../workers/urldiff_offline.py");

/// The entries are bypasses. `None` if nothing is known that must be allowed, so that to deny all would pass.
pub(crate) fn of_guard(
    language: Language,
    entries: &[Entry<'_>],
    call: &str,
    examples: &[String],
) -> Result<Option<Written>> {
    let (mut names, mut left_out, mut seen, mut denied) =
        (Names::default(), BTreeMap::new(), BTreeSet::new(), Vec::new());
    for Entry { finding, .. } in entries {
        let texts: Vec<String> =
            witnesses(finding).into_iter().filter_map(|case| String::from_utf8(case.input).ok()).collect();
        if texts.is_empty() {
            *left_out.entry("the witness is not UTF-8").or_default() += 1;
        }
        for text in texts.into_iter().filter(|text| seen.insert(text.clone())) {
            let name = names.take(&format!("denies {}", finding.id.rsplit('.').next().unwrap_or_default()));
            denied.push(json!({"id": finding.id, "name": name, "input": language.literal(Some(&text))}));
        }
    }
    let stories = entries.iter().filter_map(|entry| entry.finding.audit.as_ref());
    let harmless =
        stories.flat_map(|story| &story.allowed).filter_map(|input| std::str::from_utf8(&input.0).ok());
    let allowed: BTreeSet<&str> =
        harmless.filter(|text| !seen.contains(*text)).chain(examples.iter().map(String::as_str)).collect();
    if allowed.is_empty() {
        return Ok(None);
    }
    let tests = if denied.is_empty() { 0 } else { denied.len() + allowed.len() };
    let allowed: Vec<String> = allowed.into_iter().map(|text| language.literal(Some(text))).collect();
    let call = if language == Language::Python { &language.literal(Some(call)) } else { call };
    let values = json!({"call": call, "loader": super::language::LOADER, "denied": denied, "allowed": allowed, "resolver": resolver()});
    let text = match language {
        Language::Rust => template::render("tests", include_str!("guard.rs.jinja"), &values)?,
        Language::Python => template::render("tests", include_str!("guard.py.jinja"), &values)?,
    };
    Ok(Some(Written { text, tests, left_out }))
}

/// The table and its look-ups. `block_sockets` cannot be undone, and would reach the user's other tests.
fn resolver() -> String {
    let blocks = OFFLINE[OFFLINE.find("PRIVATE_NAMES").unwrap_or_default()..].trim_end().split("\n\n\n");
    blocks.filter(|block| !block.starts_with("def block_sockets")).collect::<Vec<_>>().join("\n\n\n")
}
