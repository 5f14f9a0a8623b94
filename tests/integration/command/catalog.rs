//! The catalog and the baseline, through `fuzz`, `triage`, `list`, `show`, `accept` and `replay`.

use serde_json::{Value, json};

use crate::support::{Sandbox, ids};

const IPV4: &str = "parse.host.ipv4-number";
const IPV4_FILE: &str = "reports/parse.host.ipv4-number.json";
const SHORT_FUZZ: [&str; 7] = ["fuzz", "--runs", "10000", "--jobs", "1", "--seed", "1"];

fn edit(sandbox: &Sandbox, file: &str, change: impl FnOnce(&mut Value)) {
    let mut record = serde_json::from_str(&sandbox.read(file)).unwrap();
    change(&mut record);
    sandbox.write(file, record.to_string());
}

#[test]
fn a_search_in_an_empty_folder_catalogs_what_the_project_knows() {
    let sandbox = Sandbox::new();
    sandbox.run(&SHORT_FUZZ).exits(0).says("0 new").says("standards differ");
    let findings = sandbox.findings();
    for (key, value) in [
        ("component", "host"),
        ("component", "path"),
        ("component", "query"),
        ("op", "resolve"),
        ("verdict", "crash"),
    ] {
        assert!(findings.values().any(|finding| finding[key] == value), "{value}");
    }
    for op in ["parse", "resolve", "roundtrip", "normalize", "target", "query", "percent"] {
        let of_op: Vec<&Value> = findings.values().filter(|finding| finding["op"] == op).collect();
        let batch: String = of_op
            .iter()
            .map(|finding| format!("{}\n", json!({"input": finding["witness"], "base": finding["base"]})))
            .collect();
        let comparisons =
            sandbox.feed(&["compare", "--batch", "--op", op], batch.as_bytes()).exits(1).lines();
        assert_eq!(comparisons.len(), of_op.len());
        for (finding, comparison) in of_op.iter().zip(&comparisons) {
            assert!(ids(comparison).contains(&finding["id"].as_str().unwrap()), "{finding}");
        }
    }
    assert_eq!(sandbox.read("corpus/findings/parse/parse.host.ipv4-number"), "ws:0");
    assert!(sandbox.run(&["list"]).out.lines().count() < 300);
    sandbox.run(&["replay"]).exits(0).says("0 changed, 0 fixed");
}

#[test]
fn the_same_findings_are_the_same_bytes() {
    let (first, second) = (Sandbox::new(), Sandbox::new());
    first.triage("parse", &["http://0x7f.1/", "file:////p"]).exits(0);
    second.triage("parse", &["file://///a/b/c", "wss://1.2.3/x?y", "https://010.0.0.1/"]).exits(0);
    let files = first.tracked_files();
    assert_eq!(files, second.tracked_files());
    first.triage("parse", &["ftp://2130706433/"]).exits(0);
    assert_eq!(files, first.tracked_files());
    first.run(&["triage"]).exits(0).says("Nothing waits");
}

#[test]
fn until_ends_a_search_early_and_names_what_it_cannot_meet() {
    let until = |names, runs| {
        Sandbox::new().run(&["fuzz", "--op=parse", "--jobs=1", "--seed=1", "--time=1h", names, runs]).exits(0)
    };
    let met =
        until("--until=url,parse.host.ipv4-number", "--runs=10000000").says("Met url").says("Met parse.host");
    assert!(!met.err.contains("warning") && !met.err.contains("10,000,000 inputs"));
    until("--until=urll,parse.hots.idna", "--runs=100")
        .says("--until urll is")
        .says("--until parse.hots.idna is");
}

#[test]
fn triage_reads_the_artifacts_of_cargo_fuzz_and_leaves_them() {
    let sandbox = Sandbox::new();
    sandbox.write("fuzz/artifacts/resolve/crash-1", "1:b\n--\np");
    sandbox.run(&["triage"]).exits(0);
    assert_eq!(sandbox.findings()["resolve.crash.uriparse.invalid-scheme-panics"]["severity"], "high");
    assert!(sandbox.path("fuzz/artifacts/resolve/crash-1").exists());
}

#[test]
fn so_it_does_for_a_target_of_any_name_that_has_written_to_the_folder() {
    for folder in [".", "results"] {
        let sandbox = Sandbox::new();
        sandbox.write("fuzz/artifacts/mine/timeout-1", "1:b\n--\np");
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
        sandbox.run(&["triage", "--dir", folder]).exits(0).says("Nothing waits");
        sandbox.write(&format!("{folder}/corpus/work/targets/mine"), "resolve");
        sandbox.run(&["triage", "--dir", folder]).exits(0).says("invalid-scheme-panics");
    }
}

#[test]
fn a_panic_that_needs_debug_assertions_is_kept_and_marked() {
    let sandbox = Sandbox::new();
    let panic = |input: &str| {
        json!({"parser": "url", "message": "parser.rs:1: assertion failed", "input": input}).to_string()
    };
    sandbox.write("corpus/work/spool/test/resolve-1.json", panic("file:///w/a:\n--\n.."));
    sandbox.write("corpus/work/spool/test/parse-2.json", panic("http://a.example/"));
    sandbox.run(&["triage"]).exits(1);
    sandbox.run(&["show", "resolve.path.url.drive-glued-to-reference"]).says("Only with debug assertions");
    sandbox.run(&["show", "parse.crash.url.unexplained-panic-parser-rs-1"]).says("cargo fuzz run");
    sandbox.run(&["replay"]).says("it needs debug assertions");
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_never_overwritten() {
    for (content, message) in [
        (r#"{"format": 99, "news": true}"#, "it has format 99"),
        ("{\n<<<<<<< ours\n", "a merge conflict starts at line 2"),
        ("{\"format\": 1,\n \"id\"", "line 2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(IPV4_FILE, content);
        sandbox.triage("parse", &["http://0/", "http://A/"]).exits(2).says(IPV4_FILE).says(message);
        assert_eq!(sandbox.read(IPV4_FILE), content);
        sandbox.run(&["list", "--all"]).exits(2).says("parse.host.host-lowercased");
    }
}

#[test]
fn an_id_cannot_lead_out_of_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["http://0/"]);
    edit(&sandbox, IPV4_FILE, |record| record["id"] = json!("parse/../../escaped"));
    let before = sandbox.tracked_files();
    sandbox.run(&["accept", "--all", "--reason", "why"]).exits(2).says("is not the id of a finding");
    let mut after = sandbox.tracked_files();
    after.retain(|path, _| !path.starts_with("reports/answers"));
    assert_eq!(before, after);
}

#[test]
fn accept_needs_a_reason_and_can_replace_it() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["http://0/"]);
    sandbox.run(&["accept", IPV4]).exits(2);
    sandbox.run(&["accept", IPV4, "--reason", " "]).exits(2);
    sandbox.run(&["accept", IPV4, "parse.host.nothing", "--reason", "first"]).exits(2);
    assert!(!sandbox.read(IPV4_FILE).contains("first"));
    sandbox.run(&["accept", IPV4, "--reason", "first"]).exits(0);
    sandbox.run(&["accept", IPV4, "--reason", "second\u{1b}[2J"]).exits(0);
    sandbox.run(&["show", IPV4]).says("accepted: second‹1B›[2J");
}

#[test]
fn replay_tells_same_from_changed_and_fixed() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["http://0/", "http://A/", "file:////p"]);
    let collapsed = "parse.path.url.file-slashes-collapsed";
    edit(&sandbox, IPV4_FILE, |record| record["actual"]["value"] = json!("9.9.9.9"));
    edit(&sandbox, &format!("reports/{collapsed}.json"), |record| {
        record["witness"] = json!("file:///p");
        record["effect"]["witness"] = json!("file:///p");
    });
    let run = sandbox
        .run(&["replay"])
        .exits(0)
        .says("it read 9.9.9.9, and now reads 0.0.0.0")
        .says("accepted, but it no longer occurs");
    let result =
        |id: &str| run.out.lines().find(|line| line.contains(id)).unwrap().split(' ').next().unwrap();
    assert_eq!([result("host-lowercased"), result(IPV4), result(collapsed)], ["same", "changed", "fixed"]);
    assert_eq!(sandbox.findings()[collapsed]["status"], "fixed");
    sandbox.run(&["replay", "--parsers", "ada"]).says("its parser does not take part");

    sandbox.triage("parse", &["file:////p"]).exits(1);
    sandbox.run(&["show", collapsed]).says("it came back after a fix");
    let replayed = sandbox.run(&["replay"]).exits(1).out;
    assert!(replayed.lines().any(|line| line.contains(collapsed) && line.ends_with("not in the baseline")));
    sandbox.run(&["accept", "--all", "--reason", "known"]).says("Accepted 1 finding.");
    sandbox.run(&["replay"]).exits(0);
}

#[test]
fn a_witness_that_is_read_as_it_was_is_not_fixed_whatever_id_it_gets() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["file:////p"]);
    let record = sandbox.read("reports/parse.path.url.file-slashes-collapsed.json");
    for (id, value, result) in [("parse.path.url.kept", "/", "same"), ("parse.path.url.gone", "/p", "fixed")]
    {
        sandbox.write(&format!("reports/{id}.json"), &record);
        edit(&sandbox, &format!("reports/{id}.json"), |record| {
            (record["id"], record["actual"]["value"]) = (json!(id), json!(value));
        });
        let out = sandbox.run(&["replay"]).out;
        assert!(out.lines().any(|line| line.starts_with(result) && line.contains(id)), "{out}");
    }
}

#[test]
fn nor_is_a_failed_round_trip_that_is_now_named_after_another_cause() {
    let sandbox = Sandbox::new();
    sandbox.triage("roundtrip", &["file://xn--xn---ef\u{AA}//a|"]);
    let (id, record) = (
        "roundtrip.path.url.again.other",
        sandbox.read("reports/roundtrip.path.url.again.file-slashes-collapsed.json"),
    );
    sandbox.write(&format!("reports/{id}.json"), &record);
    edit(&sandbox, &format!("reports/{id}.json"), |record| {
        (record["id"], record["cause"]) = (json!(id), json!("other"));
    });
    let out = sandbox.run(&["replay"]).out;
    assert!(out.lines().any(|line| line.starts_with("same") && line.contains(id)), "{out}");
}

#[cfg(unix)]
#[test]
fn the_last_line_of_show_reproduces_the_finding_in_a_shell() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["http://a.example/?'", "http://a\t.example\\@b/", "-"]);
    sandbox.triage("resolve", &["x://a/\n--\n/\\b", "1:b\n--\n"]);
    for id in sandbox.findings().keys() {
        let shown = sandbox.run(&["show", id]).exits(0).out;
        let line = shown.lines().last().unwrap().replacen("urldiff", "\"$0\"", 1);
        let output = std::process::Command::new("sh")
            .args(["-c", &line, env!("CARGO_BIN_EXE_urldiff")])
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(id), "{line}");
    }
}

#[test]
fn an_issue_report_is_only_for_a_parser_at_fault() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["https://0/a/c:/.."]);
    let report = sandbox.run(&["show", "parse.path.url.drive-segment-kept", "--issue"]).exits(0);
    report
        .says("url `2.5.9`")
        .says("Expected: `/a/`")
        .says("Actual: `/a/c:/`")
        .says("url.spec.whatwg.org")
        .says("url::Url::parse(input)");
    sandbox.run(&["show", IPV4, "--issue"]).exits(2).says("the standards differ");
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_the_search_and_keeps_what_was_found() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["fuzz", "--time", "1h", "--jobs", "1", "--seed", "1"]);
    let mut child =
        command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let list = |path| std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    while list(sandbox.path("corpus/work/spool")).flat_map(list).count() < 80 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert!(sandbox.findings().len() > 10);
}

#[test]
fn the_generated_pages_are_up_to_date() {
    let (sandbox, root) = (Sandbox::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")));
    for folder in ["reports", "workers/baseline/reports", "workers/baseline-current/reports"] {
        for file in
            std::fs::read_dir(root.join(folder)).unwrap().flatten().filter(|file| file.path().is_file())
        {
            sandbox.write(
                &format!("{folder}/{}", file.file_name().display()),
                std::fs::read(file.path()).unwrap(),
            );
        }
    }
    sandbox.run(&["docs"]).exits(0);
    for page in ["docs/causes.md", "docs/deviations.md", "src/catalog/baseline.sha1"] {
        assert!(
            sandbox.read(page) == std::fs::read_to_string(root.join(page)).unwrap(),
            "run `cargo run -- docs` to update {page}"
        );
    }
}
