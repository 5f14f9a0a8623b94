//! A parser for which nobody has written causes, and which shares no code with `strict`.

use crate::support::{self, Sandbox, python_worker};

fn blamed(script: &str, options: &[&str]) -> Vec<String> {
    let (sandbox, worker) = (Sandbox::new(), format!("mine={}", python_worker(script)));
    let fixed =
        ["fuzz", "--parsers", "mine", "--worker", &worker, "--jobs", "1", "--seed", "1", "--time", "1h"];
    let run = sandbox.run(&[&fixed, options].concat());
    assert!(run.status < 2, "{}", run.err);
    sandbox
        .findings()
        .into_iter()
        .filter(|(_, finding)| finding["at_fault"] == "mine")
        .map(|(id, _)| id)
        .collect()
}

#[test]
fn a_correct_one_is_never_blamed() {
    assert_eq!(blamed("tests/workers/rfc3986.py", &["--runs", "30000"]), [""; 0]);
}

#[test]
fn the_search_tells_a_fault_once_whichever_fields_it_damages() {
    for (fault, id) in [
        ("splits-at-first-at", "parse.host.mine.unexplained-at-in-userinfo"),
        ("literal-after-userinfo-keeps-port", "parse.host.mine.unexplained-ip-literal-in-host"),
        ("fragment-yields-query", "parse.query.mine.unexplained-question-mark-in-fragment"),
        // A port that goes missing is not put down to a habit that the parser does not have.
        ("userinfo-escape-loses-port", "parse.port.mine.unexplained-escape-in-userinfo"),
    ] {
        assert_eq!(blamed(&format!("tests/workers/faulty.py {fault}"), &["--runs", "20000"]), [id]);
    }
}

#[test]
fn a_showing_that_needs_a_capital_only_to_look_different_belongs_to_the_plainer_fault() {
    let sandbox = Sandbox::new();
    let source = "from urllib.parse import urlsplit\ndef parse(text):\n    query = urlsplit(text).query\n    return {'query': 'a' if query else None}\n";
    sandbox.write("s.py", source);
    sandbox.write("corpus/work/spool/test/parse-1", "?A");
    sandbox.run(&["triage", "--parsers", "python:s.py:parse"]).exits(1);
    let own: Vec<_> =
        sandbox.findings().into_values().filter(|finding| !finding["at_fault"].is_null()).collect();
    assert!(own.len() == 2 && own[0]["fault"] == own[1]["fault"], "{own:?}");
}

#[test]
fn a_limit_on_the_input_is_one_finding_wherever_it_falls() {
    let worker = format!("mine={}", python_worker("tests/workers/faulty.py input-cut-at-1024"));
    for start in ["http://", "http://a.example/", "http://a.example/?", "http://a.example:", "x:#"] {
        let input = start.to_owned() + &"1".repeat(1100);
        let findings = Sandbox::new()
            .run(&["minimize", "--json", "--parsers", "mine", "--worker", &worker, &input])
            .lines();
        let own: Vec<_> = findings.iter().filter(|finding| finding["at_fault"] == "mine").collect();
        assert_eq!(own.len(), 1, "{start}");
        assert_eq!(own[0]["id"], "parse.path.mine.unexplained-long-path");
        assert_eq!(own[0]["witness"], "a".repeat(1025));
    }
}

#[test]
fn one_fault_does_not_shrink_into_another_that_needs_a_double_slash() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tidy.py",
        r#"import re, sys
print("urldiff-worker 1 version=1 standard=request-target ops=parse fields=path", flush=True)
for line in sys.stdin:
    path = bytes.fromhex(line.removeprefix("parse"))
    is_plain, tidy = re.fullmatch(rb"/[a-z/.]*", path), re.sub(rb"/(\.?/)+", b"/", path)
    if line != "\n":
        print("ok path=" + tidy.hex() if is_plain else "skip", flush=True)
"#,
    );
    for (input, id) in [("/a/./b", "dot-in-path"), ("/a//b", "double-slash-in-path")] {
        let arguments = ["compare", "--json", "--parsers=mine", "--worker=mine=python3 tidy.py", input];
        let comparison = sandbox.run(&arguments).exits(1).lines().remove(0);
        let mut blamed = support::ids(&comparison);
        blamed.retain(|id| id.contains(".mine."));
        assert_eq!(blamed, [format!("parse.path.mine.unexplained-{id}")]);
    }
}

#[test]
fn each_planted_fault_is_blamed_on_its_example() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/workers/faulty.py");
    let listed = std::process::Command::new("python3").args([script, "--examples"]).output().unwrap().stdout;
    let examples: Vec<&str> = std::str::from_utf8(&listed).unwrap().lines().collect();
    assert_eq!(examples.len(), 21);
    for line in examples {
        let example: serde_json::Value = serde_json::from_str(line).unwrap();
        let worker =
            python_worker(&format!("tests/workers/faulty.py {}", example["fault"].as_str().unwrap()));
        let arguments = ["compare", "--batch", "--parsers", "mine", "--worker", &format!("mine={worker}")];
        let comparison = Sandbox::new().feed(&arguments, line.as_bytes()).exits(1).lines().remove(0);
        assert!(
            comparison["findings"].as_array().unwrap().iter().any(|finding| finding["at_fault"] == "mine"),
            "{line}"
        );
    }
}

#[test]
fn the_example_worker_has_the_fault_that_it_says() {
    let found = blamed("examples/worker.py", &["--runs", "20000", "--op", "parse"]);
    assert!(found.iter().any(|id| id.starts_with("parse.host.mine.unexplained-at-in-")), "{found:?}");
}

/// A folder with the worker `sh same.sh`, which gives one reply to all.
fn with_one_reply(field: &str, reply: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "same.sh",
        format!(
            "echo urldiff-worker 1 version=1 standard=rfc3986 ops=parse fields={field}\n\
             while read -r line; do [ -z \"$line\" ] || echo {reply}; done\n"
        ),
    );
    sandbox
}

#[test]
fn one_that_skips_every_input_is_no_pass() {
    let sandbox = with_one_reply("host", "skip");
    let right = format!("--worker=right={}", python_worker("tests/workers/rfc3986.py"));
    for parsers in ["--parsers=mine", "--parsers=mine,right"] {
        let fixed = ["fuzz", "--op=parse", "--jobs=1", "--seed=1", "--time=1h", "--runs=1000"];
        let other = if parsers.contains("right") { &right } else { "--no-seeds" };
        let run = sandbox.run(&[&fixed[..], &[parsers, "--worker=mine=sh same.sh", other]].concat());
        run.exits(3).says("mine skipped every input");
    }
}

#[test]
fn no_cause_speaks_of_a_field_that_it_does_not_expose() {
    let sandbox = with_one_reply("fragment", "ok");
    let arguments =
        ["compare", "--json", "--parsers", "mine", "--worker", "mine=sh same.sh", "http://a\tb:c/"];
    let comparison = sandbox.run(&arguments).exits(1).lines().remove(0);
    let mut blamed = support::ids(&comparison);
    blamed.retain(|id| id.contains(".mine."));
    assert_eq!(blamed, ["parse.host.mine.accepts-invalid-control", "parse.port.mine.accepts-invalid-port"]);
}
