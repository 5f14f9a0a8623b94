//! Releases of PyPI and npm by name, other interpreters, and `diff` of validators.

use serde_json::Value;

use crate::support::{Run, Sandbox};

fn diff(sandbox: &Sandbox, old: &str, new: &str) -> Run {
    sandbox
        .run(&["diff", old, new, "--json", "--runs", "20000", "--jobs", "1", "--seed", "1", "--time", "1h"])
}

fn witnesses<'a>(changes: &'a [Value], direction: &str) -> Vec<&'a str> {
    changes.iter().filter(|it| it["change"] == direction).filter_map(|it| it["witness"].as_str()).collect()
}

#[test]
fn a_validator_newly_allows_and_newly_denies() {
    let sandbox = Sandbox::new();
    sandbox.write("urls.py", "def old(url):\n    return url.startswith('ftp:')\ndef new(url):\n    return url.startswith('file:')\ndef none(url):\n    return False\ndef raises(url):\n    return False\n");
    let changes = diff(&sandbox, "python:urls.py:old", "python:urls.py:new").exits(1).lines();
    assert_eq!(
        [witnesses(&changes, "newly-allowed"), witnesses(&changes, "newly-denied")],
        [["file:"], ["ftp:"]]
    );
    diff(&sandbox, "python:urls.py:none", "python:urls.py:raises")
        .exits(3)
        .says("both sides refused every input");
}

#[test]
fn a_dollar_sign_that_lets_a_newline_through_is_found() {
    let sandbox = Sandbox::new();
    let source = "import re\nHOST = r'https://a\\.example'\ndef old(url):\n    return re.fullmatch(HOST, url)\ndef new(url):\n    return re.match(HOST + '$', url)\n";
    sandbox.write("urls.py", source);
    let changes = diff(&sandbox, "python:urls.py:old", "python:urls.py:new").exits(1).lines();
    assert_eq!(witnesses(&changes, "newly-allowed"), ["https://a.example\n"]);
}

#[test]
fn two_sides_that_are_the_same_are_refused() {
    let sandbox = Sandbox::new();
    diff(&sandbox, "python-urllib", "python-urllib").exits(2).says("both sides are the same");
    diff(&sandbox, "python-urllib", "python-urllib@runtime:python3").exits(2).says("--same-versions");
    diff(&sandbox, "python-urllib", "python-urllib@3.9").exits(2).says("@runtime:PATH");
    diff(&sandbox, "python-urllib", "python-urllib@runtime:/no/python").exits(3).says("/no/python");
}

#[test]
#[ignore = "installs releases from PyPI"]
fn the_security_fixes_of_urllib3_are_no_regressions() {
    let changes = diff(&Sandbox::new(), "python-urllib3@1.25.8", "python-urllib3@2.2.0").exits(1).lines();
    let has_backslash = |it: &&Value| it["witness"].as_str().is_some_and(|text| text.contains('\\'));
    assert!(changes.iter().filter(has_backslash).any(|it| it["component"] == "host"), "{changes:?}");
    assert!(changes.iter().all(|it| it["change"] != "regressed"), "{changes:?}");
}

#[test]
#[ignore = "installs releases from PyPI"]
fn an_empty_userinfo_for_none_is_no_regression() {
    let sandbox = Sandbox::new();
    sandbox.write("urls.txt", "@\n");
    let sides = ["python-urllib3@1.26.5", "python-urllib3@1.26.4"];
    let changes = sandbox.run(&["diff", sides[0], sides[1], "--json", "--format=list", "urls.txt"]).lines();
    assert_eq!(Vec::from_iter(changes.iter().map(|it| &it["change"])), ["neither"]);
}

#[test]
#[ignore = "installs releases from PyPI"]
fn a_python_function_gets_the_release_or_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("urls.py", "import urllib3\ndef parse(text):\n    return {'host': urllib3.__version__}\n");
    let name = "python:urls.py:parse@pypi:urllib3==1.25.8";
    let compare = || sandbox.run(&["compare", "--json", "--parsers", name, "//a"]);
    assert_eq!(compare().lines()[0]["readings"][name]["host"], "1.25.8");
    sandbox.write("urls.py", "def parse(text):\n    return {'host': 'a'}\n");
    compare().exits(2).says("has not loaded urllib3");
}

#[test]
#[ignore = "installs releases from npm"]
fn a_release_of_npm_comes_before_the_projects_own() {
    let sandbox = Sandbox::new();
    sandbox.write("node_modules/qs/package.json", r#"{"name": "qs", "version": "0.0.1"}"#);
    sandbox.write("node_modules/qs/index.js", "exports.parse = () => ({ own: '' });");
    let body = "(text) => ({ host: Object.keys(qs.parse('a=1'))[0] });";
    sandbox.write("urls.cjs", format!("const qs = require('qs'); exports.parse = {body}"));
    sandbox.write("urls.mjs", format!("import qs from 'qs'; export const parse = {body}"));
    for file in ["urls.cjs", "urls.mjs"] {
        let name = format!("node:{file}:parse@npm:qs@6.5.2");
        let run = sandbox.run(&["compare", "--json", "--parsers", &name, "//a"]);
        assert_eq!(run.lines()[0]["readings"][&name]["host"], "a");
    }
    let comparison =
        sandbox.run(&["compare", "--json", "--op", "query", "--parsers", "node-qs@6.5.2", "a=1"]).lines();
    assert_eq!(comparison[0]["versions"]["node-qs@6.5.2"], "6.5.2");
}
