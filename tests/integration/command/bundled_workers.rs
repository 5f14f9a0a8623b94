//! The bundled workers, for real. Those that need them all, in the releases that `.ci/run` installs, run
//! only with `--ignored`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Sandbox, ids};

const PHP_85: &str = concat!("php=", env!("CARGO_MANIFEST_DIR"), "/target/ci/php/bin/php");

fn bundled() -> Vec<Value> {
    let mut parsers = Sandbox::new().run(&["parsers", "--json"]).exits(0).lines();
    parsers.retain(|parser| parser["kind"] == "bundled");
    assert_eq!(parsers.len(), 16);
    // `.ci/run` tries the two parsers of PHP 8.5 by themselves.
    parsers.retain(|parser| !parser["name"].as_str().unwrap().starts_with("php-"));
    parsers
}

#[test]
fn a_missing_runtime_is_named_with_the_command_that_installs_it() {
    let mut sandbox = Sandbox::new();
    sandbox.environment.push(("PATH", "/no/such/folder"));
    sandbox.run(&["parsers", "--parsers", "php"]).exits(0).says("needs php: apt-get install php-cli");
    sandbox
        .run(&["compare", "a", "--parsers", "php"])
        .exits(3)
        .says("worker php")
        .says("apt-get install php-cli");
    sandbox
        .run(&["compare", "a", "--parsers", "php", "--runtime", "php=/typo"])
        .exits(3)
        .says("a program at /typo");
    sandbox
        .run(&["compare", "a", "--parsers", "all"])
        .exits(1)
        .says("php-whatwg, ruby, curl, poco cannot start here");
}

#[test]
fn python_is_that_of_the_active_virtualenv() {
    let sandbox = Sandbox::new();
    let made =
        Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(sandbox.path("venv")).status();
    assert!(made.unwrap().success());
    let arguments = ["parsers", "--json", "--parsers", "python-urllib,python-yarl"];
    let output =
        sandbox.command(&arguments).env("VIRTUAL_ENV", sandbox.path("venv")).output().unwrap().stdout;
    let yarl: Value =
        serde_json::from_str(std::str::from_utf8(&output).unwrap().lines().last().unwrap()).unwrap();
    assert_eq!(yarl["install"], format!("{} -m pip install yarl", sandbox.path("venv/bin/python").display()));
}

#[test]
#[ignore = "needs every bundled worker"]
fn all_take_part_with_the_version_that_is_running() {
    let input = "http://a.example\\@b.example/";
    let table = Sandbox::new().run(&["compare", "--parsers", "all", input]).exits(1).out;
    for parser in bundled() {
        assert_eq!(parser["available"], true, "{parser}");
        let start = [&parser["name"], &parser["version"]];
        let is_shown = table
            .lines()
            .any(|line| line.split_whitespace().take(2).eq(start.map(|word| word.as_str().unwrap())));
        assert_eq!(is_shown, parser["name"] != "node-qs", "{parser}");
    }
    for (name, program, argument) in
        [("node-url", "node", "-v"), ("go", "go", "version"), ("php", "php", "-v")]
    {
        let said = String::from_utf8(Command::new(program).arg(argument).output().unwrap().stdout).unwrap();
        let line = table.lines().find(|line| line.starts_with(name)).unwrap();
        assert!(said.contains(line.split_whitespace().nth(1).unwrap()), "{said} {line}");
    }
}

/// The readings of the bundled workers that have this operation.
fn readings(op: &str, line: Value) -> Vec<(String, Value)> {
    let comparison = Sandbox::new()
        .feed(&["compare", "--batch", "--parsers", "all", "--op", op], line.to_string().as_bytes());
    let readings = comparison.lines().remove(0)["readings"].take();
    let names = bundled().into_iter().map(|parser| parser["name"].as_str().unwrap().to_owned());
    names.filter_map(|name| Some((name.clone(), readings.get(&name)?.clone()))).collect()
}

#[test]
#[ignore = "needs every bundled worker"]
fn each_reads_an_ordinary_input_as_the_standards_do() {
    let url = json!({
        "scheme": "http", "userinfo": "u:p", "host": "[::1]", "port": "81", "path": "/a%2Fb", "query": "k=v", "fragment": "f",
    });
    let query = json!({"pairs": [["k", "a b"], ["l", "é"]], "chosen": [["k", "a b"], ["l", "é"]], "nested": {"k": "a b", "l": "é"}});
    for (op, line, expected, readers) in [
        ("parse", json!({"input": "http://u:p@[::1]:81/a%2Fb?k=v#f"}), url, 13),
        (
            "resolve",
            json!({"input": "../r", "base": "http://a.example/p/q/s"}),
            json!({"host": "a.example", "path": "/p/r"}),
            11,
        ),
        ("query", json!({"input": "k=a+b&l=%C3%A9"}), query, 7),
        ("percent", json!({"input": "a%25%C3%A9"}), json!({"decoded": "a%é", "encoded": "a%25%C3%A9"}), 8),
    ] {
        let readings = readings(op, line);
        assert_eq!(readings.len(), readers, "{op}");
        for (name, reading) in readings {
            let fields =
                expected.as_object().unwrap().iter().filter(|(field, _)| reading.get(field).is_some());
            assert!(fields.clone().count() > 0, "{name} {reading}");
            // Poco keeps only the decoded path.
            for (field, value) in
                fields.filter(|(field, _)| (op, name.as_str(), field.as_str()) != ("parse", "poco", "path"))
            {
                assert_eq!(&reading[field], value, "{name} {field}");
            }
        }
    }
}

#[test]
#[ignore = "needs every bundled worker"]
fn bytes_that_an_api_cannot_take_are_skipped() {
    let skippers = |input: Value| {
        let readings = readings("parse", json!({"input": input})).into_iter();
        readings
            .filter(|(_, reading)| reading["outcome"] == "skipped")
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(skippers(json!("http://a.example/\0")), "curl");
    assert_eq!(
        skippers(json!({"hex": "2fff"})),
        "python-urllib python-urllib3 python-yarl python-rfc3986 node-url node-legacy java-uri java-url ruby"
    );
}

#[test]
#[ignore = "needs every bundled worker"]
fn a_query_that_php_can_make_no_tree_of_is_not_one_without_the_parameter() {
    let example = ["--example", "%aa&role=admin"];
    Sandbox::new()
        .audit("php", "python-urllib", "query-parameter", 1, &example)
        .exits(2)
        .says("denies the example");
}

/// Public reports, with neutral names: the report, the worker, the operation, the input, any base, and
/// the findings that blame the worker.
type Report =
    (&'static str, &'static str, &'static str, &'static str, Option<&'static str>, &'static [&'static str]);

#[rustfmt::skip]
const REPORTED: &[Report] = &[
    ("ada-url/ada#1186", "node-url", "resolve", "//b.example/p#", Some("about:blank"), &["resolve.acceptance.node-url.opaque-base-merged"]),
    ("ada-url/ada#1156", "node-url", "parse", "file:c:x/..", None, &["parse.path.node-url.drive-prefix-kept"]),
    ("python/cpython#105704", "python-urllib", "parse", "http://a.example[v1.b.example]/", None, &["parse.host.python-urllib.brackets-dropped", "parse.host.python-urllib.text-around-brackets-dropped"]),
    ("python/cpython#113563", "python-urllib", "roundtrip", "////a.example/p", None, &["roundtrip.host.python-urllib.again.double-slash-unguarded", "roundtrip.path.python-urllib.again.double-slash-unguarded"]),
    ("python/cpython#85110", "python-urllib", "roundtrip", "http:g", None, &["roundtrip.path.python-urllib.again.root-slash-added"]),
    ("python/cpython#123273", "python-urllib", "resolve", "?", Some("http://a.example/p?q"), &["resolve.query.python-urllib.empty-query-ignored"]),
    ("nodejs/node#13708", "node-legacy", "parse", "localhost:8081", None, &["parse.host.node-legacy.host-without-slashes", "parse.path.node-legacy.host-without-slashes"]),
    ("golang/go#22907", "go", "parse", "http://a.example/a b?c d#e f", None, &["parse.path.go.stray-byte-escaped", "parse.query.go.accepts-invalid-query", "parse.fragment.go.stray-byte-escaped"]),
    ("php/php-src#17862", "php", "parse", "/a/b:354/", None, &["parse.acceptance.php.missing-host-refused"]),
    // Reported as by design, but RFC 3986 says otherwise.
    ("urllib3/urllib3#5143", "python-urllib3", "parse", "https://a.example\\@b.example/p", None, &["parse.path.python-urllib3.root-slash-added", "parse.path.python-urllib3.stray-byte-escaped", "parse.userinfo.python-urllib3.backslash-ends-authority"]),
    ("spring-cloud/spring-cloud-gateway#2763", "java-uri", "parse", "http://a_b.example:8080/", None, &["parse.host.java-uri.registry-authority", "parse.port.java-uri.registry-authority"]),
    // The standards differ.
    ("golang/go#56732", "go", "parse", "http://a.example/%u0041", None, &[]),
    // The error comes late, but it comes: the worker reads the port.
    ("python/cpython#155220", "python-urllib", "parse", "http://::1/", None, &[]),
    // Fixed in these releases.
    ("python/cpython#103848", "python-urllib", "parse", "http://[a.example]/", None, &[]),
    ("python/cpython#98271", "python-urllib", "parse", "http://a.example:+8_0/", None, &[]),
    ("aio-libs/yarl#1654", "python-yarl", "parse", "http://a.example[2001:db8::1]", None, &[]),
    ("urllib3/urllib3#2804", "python-urllib3", "parse", "http://a.example:000001", None, &["parse.port.python-urllib3.port-normalized"]),
];

#[test]
#[ignore = "needs every bundled worker"]
fn each_report_blames_its_worker_for_just_that() {
    for &(source, worker, op, input, base, expected) in REPORTED {
        let line = json!({"input": input, "base": base}).to_string();
        let comparison = Sandbox::new()
            .feed(&["compare", "--batch", "--parsers", worker, "--op", op], line.as_bytes())
            .lines()
            .remove(0);
        let mut blamed = ids(&comparison);
        blamed.retain(|id| id.split('.').nth(2) == Some(worker));
        assert_ne!(comparison["readings"][worker]["outcome"], "skipped", "{source}");
        assert_eq!(blamed, expected, "{source}");
    }
}

fn round_trip(parsers: &str, input: &str) -> Value {
    let arguments = ["compare", "--json", "--op", "roundtrip", "--parsers", parsers, input];
    Sandbox::new().run(&arguments).lines().remove(0)
}

#[test]
#[ignore = "needs every bundled worker"]
fn the_cause_of_a_failed_round_trip_does_not_depend_on_who_else_takes_part() {
    for parsers in ["node-legacy", "node-legacy,python-urllib"] {
        let comparison = round_trip(parsers, "0://;");
        assert_eq!(ids(&comparison), ["roundtrip.path.node-legacy.again.fields-run-together"]);
    }
    let [alone, beside] =
        ["python-rfc3986", "python-rfc3986,python-urllib"].map(|parsers| round_trip(parsers, "//b:\\@a"));
    assert!(ids(&alone).contains(&"roundtrip.host.python-rfc3986.again.fields-run-together"));
    assert_eq!(ids(&alone), ids(&beside));
}

#[test]
#[ignore = "needs every bundled worker"]
fn an_effect_is_of_its_own_component_and_of_two_parsers() {
    let out = Sandbox::new().run(&["compare", "--op=roundtrip", "--parsers=node-legacy", "\ta:://"]).out;
    let line = |id: &str| out.lines().find(|line| line.contains(id)).unwrap();
    assert!(line("parse.path.node-legacy.host-without-slashes").contains("reads the path //"), "{out}");
    assert!(!line("roundtrip.port.node-legacy.port-normalized").contains(", node-legacy"), "{out}");
}

#[test]
#[ignore = "needs every bundled worker"]
fn an_output_is_refused_for_what_decides_and_not_for_what_is_let_pass() {
    // An argument cannot hold the NUL of `wS:\0\u{a1}/\u{80}`.
    let arguments =
        ["compare", "--json", "--op=roundtrip", "--parsers=node-legacy", "--hex", "77533a00c2a12fc280"];
    let comparison = Sandbox::new().run(&arguments).lines().remove(0);
    let mut refusals = ids(&comparison);
    refusals.retain(|id| id.starts_with("roundtrip.acceptance."));
    assert_eq!(refusals, ["roundtrip.acceptance.node-legacy.again.bad-punycode-refused"]);
}

#[test]
#[ignore = "needs every bundled worker"]
fn a_slash_that_is_left_of_the_base_is_not_one_that_was_added() {
    let arguments = ["compare", "--json", "--parsers", "go", "--base", "a://:/..", "//"];
    let comparison = Sandbox::new().run(&arguments).lines().remove(0);
    let mut of_path = ids(&comparison);
    of_path.retain(|id| id.starts_with("resolve.path.go."));
    assert_eq!(of_path, ["resolve.path.go.bare-slashes-ignored"]);
}

#[test]
#[ignore = "needs every bundled worker"]
fn a_permitted_spelling_of_another_field_is_no_reason_for_a_path() {
    for (parser, base, reference, reason, bystander) in [
        ("node-legacy", "httP:", ":\\", "parse.path.node-legacy.backslash-as-slash", "scheme-normalized"),
        (
            "java-uri",
            "http://a.example:",
            "///..",
            "resolve.path.java-uri.empty-authority-ignored",
            "port-normalized",
        ),
    ] {
        let arguments = ["compare", "--json", "--parsers", parser, "--base", base, reference];
        let comparison = Sandbox::new().run(&arguments).lines().remove(0);
        assert!(ids(&comparison).contains(&reason), "{comparison}");
        assert!(!ids(&comparison).contains(&&*format!("resolve.path.{parser}.{bystander}")), "{comparison}");
    }
}

#[test]
#[ignore = "needs every bundled worker"]
fn a_name_that_the_reference_brings_is_no_leak_of_the_base() {
    let options = ["--parsers=php-whatwg", "--runtime", PHP_85, "--base=ws://u@a.example"];
    let run = Sandbox::new().run(&[&["compare", "//u@:@b.example"], &options[..]].concat());
    let line = run.out.lines().find(|line| line.contains("username-cut-at-last-at")).unwrap();
    assert!(line.starts_with("medium"), "{line}");
}

#[test]
#[ignore = "needs every bundled worker"]
fn an_output_that_is_misread_is_not_blamed_on_how_the_input_was_read() {
    let arguments =
        ["compare", "--json", "--op=roundtrip", "--parsers=php-whatwg", "--runtime", PHP_85, "ws:a//^%?"];
    let comparison = Sandbox::new().run(&arguments).lines().remove(0);
    let mut again = ids(&comparison);
    again.retain(|id| id.starts_with("roundtrip.path.php-whatwg.again."));
    assert_eq!(again, ["roundtrip.path.php-whatwg.again.bad-escape-hides-two-bytes"]);
}
