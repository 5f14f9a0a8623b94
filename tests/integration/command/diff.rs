//! `urldiff diff`, between a correct worker and faulty ones.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, python_worker};

fn diff(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    let workers = [
        ("right", "rfc3986.py"),
        ("wraps", "faulty.py port-wraps-at-16-bits"),
        ("joins", "faulty.py resolve-ignores-empty-query"),
    ]
    .map(|(name, script)| format!("--worker={name}={}", python_worker(&format!("tests/workers/{script}"))));
    sandbox.run(&[&["diff"], arguments, &workers.each_ref().map(String::as_str)].concat())
}

fn search(old: &str, new: &str) -> Run {
    diff(
        &Sandbox::new(),
        &[old, new, "--json", "--runs", "10000", "--jobs", "1", "--seed", "1", "--time", "1h"],
    )
}

fn summary(change: &Value) -> Value {
    json!([change["change"], change["op"], change["witness"], change["old"]["value"], change["new"]["value"]])
}

#[test]
fn a_search_tells_each_change_once_with_its_direction() {
    let changes: Vec<Value> = search("wraps", "joins").exits(1).lines().iter().map(summary).collect();
    assert_eq!(
        changes,
        [json!(["regressed", "resolve", "?", "", "a"]), json!(["fixed", "parse", "//:65536", "0", "65536"])]
    );
}

#[test]
fn a_parser_against_itself_shows_nothing_however_wrong_it_is() {
    assert_eq!(search("wraps", "wraps").exits(0).out, "");
    assert_eq!(search("url", "url").exits(0).out, "");
}

#[test]
fn a_permitted_spelling_is_a_change_although_the_baseline_accepts_it() {
    let sandbox = Sandbox::new();
    sandbox.write("urls.txt", "HTTP://a.example/\n");
    let changes = diff(&sandbox, &["fluent-uri", "uriparse", "urls.txt", "--json"]).exits(1).lines();
    assert_eq!(
        Vec::from_iter(changes.iter().map(summary)),
        [json!(["neither", "parse", "HTTP://a.example/", "HTTP", "http"])]
    );
}

#[test]
fn a_list_gives_the_same_changes_however_it_was_saved() {
    let text = "http://a.example/\n\nhttp://a.example:65617/\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{FEFF}{}", text.trim_end().replace('\n', "\r\n"));
    for saved in [text.into(), windows.into(), utf16] {
        let sandbox = Sandbox::new();
        sandbox.write("urls.txt", saved);
        let changes = diff(&sandbox, &["right", "wraps", "urls.txt", "--json"])
            .exits(1)
            .says("2 inputs compared")
            .lines();
        assert_eq!(changes.len(), 1);
        assert_eq!(
            summary(&changes[0]),
            json!(["regressed", "parse", "http://a.example:65617/", "65617", "81"])
        );
        assert_eq!(changes[0]["source"], "urls.txt:3");
    }
}

#[test]
fn nothing_to_compare_is_an_error_and_not_a_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.txt", "\n");
    diff(&sandbox, &["right", "wraps", "empty.txt"]).exits(2).says("no input");
    diff(&sandbox, &["right", "wraps", "missing.txt"]).exits(2).says("missing.txt");
    diff(&sandbox, &["right", "urlencoding"]).exits(2).says("no operation in common");
    diff(&sandbox, &["url@2.5", "url"]).exits(2).says("a version such as 2.5.2");
    diff(&sandbox, &["go@1.2.3", "go"]).exits(2).says("--runtime");
}
