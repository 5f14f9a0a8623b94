//! `growth`. Each search is bounded by a count of patterns, and judged by CPU time.

use serde_json::Value;

use crate::support::{Run, Sandbox};

fn growth(sandbox: &Sandbox, parsers: &str, runs: &str) -> Run {
    let fixed = ["growth", "--json", "--seed", "1", "--time", "1h", "--op", "parse"];
    sandbox.run(&[&fixed[..], &["--parsers", parsers, "--runs", runs]].concat())
}

fn with_validators() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("slow.py", include_str!("../../workers/slow.py"));
    sandbox
}

#[test]
fn a_quadratic_regex_is_one_finding_until_it_is_fixed() {
    let sandbox = with_validators();
    let found = growth(&sandbox, "python:slow.py:quadratic", "300").exits(1).lines();
    let [finding] = &found[..] else { panic!("{found:?}") };
    assert_eq!([&finding["verdict"], &finding["growth"]["order"]], ["slow", "quadratic"]);
    assert!(finding["growth"]["repeat"].as_str().unwrap().trim().is_empty(), "{finding}");
    assert!(finding["witness"].as_str().unwrap().len() < 50);
    sandbox.run(&["report", "--format", "html"]).exits(0).says("<polyline");
    sandbox.run(&["replay"]).exits(1);
    let named = "--parsers=python:slow.py:quadratic";
    sandbox.run(&["accept", "--all", "--reason", "known", named]).exits(0);
    sandbox.write("slow.py", sandbox.read("slow.py").replace(r"\s+$", r"(\s+)+$"));
    sandbox.run(&["replay", named]).exits(1).says("exponential-in");
    sandbox.write("slow.py", "def quadratic(url):\n    return url == url.rstrip()\n");
    sandbox.run(&["replay"]).exits(0).says("no longer slow");
}

#[test]
fn a_cost_of_distinct_characters_and_one_of_equal_ones_are_two_findings() {
    let found = growth(&with_validators(), "python:slow.py:twice_quadratic", "1000").exits(1).lines();
    let mut manners: Vec<_> = found.iter().map(|it| it["growth"]["distinct"].as_bool()).collect();
    manners.sort();
    assert_eq!(manners, [Some(false), Some(true)], "{found:?}");
}

#[test]
fn an_exponential_regex_is_high() {
    let found = growth(&with_validators(), "python:slow.py:exponential", "300").exits(1).lines();
    assert!(
        found.iter().any(|it| it["growth"]["order"] == "exponential" && it["severity"] == "high"),
        "{found:?}"
    );
}

#[test]
fn a_limit_on_the_length_does_not_hide_an_exponential_regex() {
    growth(&with_validators(), "python:slow.py:limited", "600").exits(1).says("exponential");
}

#[test]
fn a_hang_is_no_pass() {
    growth(&with_validators(), "python:slow.py:hangs", "600").exits(3).says("hangs on");
}

#[test]
fn the_references_and_the_guards_are_timed_in_every_operation() {
    let options =
        ["growth", "--parsers", "strict,whatwg,strict-target", "--runs", "10", "--seed", "1", "--time", "1h"];
    Sandbox::new().run(&options).exits(0).says("4 subjects");
}

#[test]
fn slow_but_linear_work_is_not_accused() {
    assert_eq!(growth(&with_validators(), "python:slow.py:linear", "100").exits(0).out, "");
}

/// servo/rust-url#868
#[test]
#[ignore = "builds a release from the registry"]
fn an_old_url_is_slow_on_distinct_characters_in_a_host() {
    let found = growth(&Sandbox::new(), "url@2.4.1", "600").exits(1).lines();
    let is_it = |it: &Value| {
        it["at_fault"] == "url@2.4.1" && it["component"] == "host" && it["growth"]["distinct"] == true
    };
    assert!(found.iter().any(is_it), "{found:?}");
}

/// CVE-2021-33503
#[test]
#[ignore = "installs a release from PyPI"]
fn an_old_urllib3_is_slow_on_many_at_signs() {
    let found = growth(&Sandbox::new(), "python-urllib3@1.26.4", "1000").exits(1).lines();
    assert!(found.iter().any(|it| it["growth"]["repeat"] == "@"), "{found:?}");
}

/// ruby/uri, commit 2f9585d
#[test]
#[ignore = "needs Ruby"]
fn ruby_is_slow_to_reject_a_long_path_until_its_fix() {
    let sandbox = Sandbox::new();
    let parsers = sandbox.run(&["parsers", "--json", "--parsers", "ruby"]).lines();
    let version = parsers.iter().find(|it| it["name"] == "ruby").unwrap()["version"].to_string();
    let found = growth(&sandbox, "ruby", "1500").lines();
    let is_slow = found.iter().any(|it| it["id"] == "parse.path.ruby.slow-in-path");
    assert_eq!(is_slow, version.contains("0.11.0"), "{version}: {found:?}");
}
