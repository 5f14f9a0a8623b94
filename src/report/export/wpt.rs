//! Entries for `urltestdata.json` of web-platform-tests, as the reference for the URL Standard reads each witness.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::model::Component::{Fragment, Host, Path, Port, Query, Scheme, Serialized, Userinfo};
use crate::model::Standard;
use crate::model::json::json_document;
use crate::model::{Case, Op, Outcome, Reading};
use crate::report::Entry;

/// Also gives the number of findings that have no entry, as they are about no whole URL or are not UTF-8.
pub(crate) fn render(entries: &[Entry<'_>]) -> (String, usize) {
    let (mut items, mut seen, mut left_out) = (Vec::new(), HashSet::new(), 0);
    for Entry { finding, .. } in entries {
        let mut tests: Vec<Value> = super::witnesses(finding).iter().filter_map(test).collect();
        left_out += usize::from(tests.is_empty());
        tests.retain(|test| seen.insert(test.to_string()));
        items.extend((!tests.is_empty()).then(|| json!(finding.id)));
        items.extend(tests);
    }
    (json_document(&items), left_out)
}

fn read(input: &str, base: Option<&str>) -> Reading {
    let op = Op::implied(base.is_some());
    super::expected(
        Standard::Whatwg,
        &Case { op, input: input.into(), base: base.unwrap_or_default().into() },
    )
}

fn test(case: &Case) -> Option<Value> {
    let is_url = case.op.takes_url();
    let (input, base) = case.request(crate::model::Purpose::Display).as_text().filter(|_| is_url)?;
    // The suite's bases are all valid.
    if base.is_some_and(|base| !read(base, None).is_accepted()) {
        return None;
    }
    let reading = read(input, base);
    match reading.outcome {
        Outcome::Accepted => Some(success(input, base, &reading)),
        Outcome::Rejected => Some(failure(input, base)),
        _ => None,
    }
}

fn failure(input: &str, base: Option<&str>) -> Value {
    let mut test = json!({"input": input, "base": base, "failure": true});
    // Some of the suite's runners supply a base, so it marks the inputs that only lack one.
    let resolves = |other: &str| base.is_none() && read(input, Some(other)).is_accepted();
    if resolves("about:blank") {
        test["relativeTo"] = json!("any-base");
    } else if ["http", "https", "ws", "wss", "ftp", "file", "x"]
        .iter()
        .any(|scheme| resolves(&format!("{scheme}://a.example/")))
    {
        test["relativeTo"] = json!("non-opaque-path-base");
    }
    test
}

fn success(input: &str, base: Option<&str>, reading: &Reading) -> Value {
    let field =
        |component| String::from_utf8_lossy(reading.value(component).unwrap_or_default()).into_owned();
    let marked = |mark: &str, component| {
        Some(field(component))
            .filter(|text| !text.is_empty())
            .map(|text| format!("{mark}{text}"))
            .unwrap_or_default()
    };
    let userinfo = field(Userinfo);
    let (username, password) = userinfo.split_once(':').unwrap_or((&userinfo, ""));
    json!({
        "input": input, "base": base, "href": field(Serialized), "protocol": field(Scheme) + ":",
        "username": username, "password": password,
        "host": field(Host) + &marked(":", Port), "hostname": field(Host), "port": field(Port),
        "pathname": field(Path), "search": marked("?", Query), "hash": marked("#", Fragment),
    })
}
