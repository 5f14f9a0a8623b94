//! `report` and `export` as text, and the manners of the command. `tests/e2e` runs their results through real readers.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Sandbox;

const DRIVE: &str = "parse.path.url.drive-segment-kept";

fn catalog() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["http://0/", "https://a/c:/..", "http://a:+1/"]).exits(0);
    sandbox.triage("resolve", &["x://a/\n--\n/\\b"]).exits(0);
    sandbox
}

#[test]
fn the_filters_choose_the_findings() {
    let sandbox = catalog();
    let all = sandbox.findings();
    let chosen = |filter: &str, test: &dyn Fn(&Value) -> bool| {
        let lines = sandbox.run(&["export", "--format", "jsonl", filter]).exits(0).lines();
        let ids: Vec<&Value> = lines.iter().map(|line| &line["id"]).collect();
        assert_eq!(
            ids,
            all.values().filter(|finding| test(finding)).map(|finding| &finding["id"]).collect::<Vec<_>>()
        );
        assert!(ids.len() < all.len());
        ids.len()
    };
    assert!(chosen("--parser=http", &|finding| finding["at_fault"] == "http") > 0);
    assert!(chosen("--component=path", &|finding| finding["component"] == "path") > 0);
    assert!(chosen("--severity=high", &|finding| finding["severity"] == "high") > 0);
    assert_eq!(chosen("--status=new", &|_| false), 0);
    sandbox.run(&["report", "--status", "new"]).says(&format!("The filters leave out {} more", all.len()));
    sandbox.run(&["report", "--parsers", "ada"]).says(DRIVE);
    sandbox
        .run(&["export", "--format", "rust", "--policy", "path-prefix"])
        .exits(2)
        .says("no bypass of path-prefix");
    sandbox.run(&["report", "--parser", "urll"]).exits(2).says("no parser is named");
    sandbox.run(&["report", "--dir", "mistyped"]).exits(2).says("there is no folder");
}

#[test]
fn exported_data_has_the_values_of_the_reference_and_reads_back() {
    let sandbox = catalog();
    let export =
        |format: &str, out: &str| drop(sandbox.run(&["export", "--format", format, "--out", out]).exits(0));
    export("wpt", "urltestdata.json");
    let entries: Vec<Value> = serde_json::from_str(&sandbox.read("urltestdata.json")).unwrap();
    let entry = entries.iter().find(|entry| entry["input"] == "ws:0").unwrap();
    assert_eq!(
        [&entry["href"], &entry["host"], &entry["protocol"], &entry["search"]],
        ["ws://0.0.0.0/", "0.0.0.0", "ws:", ""]
    );
    let scores = sandbox.run(&["conform", "--json", "--parsers", "ada,url", "urltestdata.json"]).lines();
    let failed =
        |name: &str| scores.iter().find(|score| score["parser"] == name).unwrap()["failed"].as_u64().unwrap();
    assert!(failed("ada") == 0 && failed("url") > 0);

    export("corpus", "seeds");
    assert_eq!(sandbox.read("seeds/parse/parse.host.ipv4-number"), "ws:0");
    assert!(sandbox.read("seeds/url.dict").lines().any(|line| line == "\"ws:0\""));
    export("jsonl", "all.jsonl");
    for exported in ["seeds/parse", "all.jsonl"] {
        sandbox.run(&["scan", exported, "--dir", "again"]).exits(0).says(DRIVE);
    }
}

#[test]
fn a_reason_stays_text_in_markdown() {
    let sandbox = catalog();
    let file = format!("reports/{DRIVE}.json");
    let mut record: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
    (record["history"], record["accepted"]) =
        (json!("returned"), json!({"severity": "high", "reason": "`\n# [a](b)"}));
    sandbox.write(&file, record.to_string());
    let run =
        sandbox.run(&["report"]).exits(0).says("# urldiff: 1 new fault").says("accepted: `‹lf›# [a](b) ``");
    assert!(
        run.out.lines().any(|line| line == "## medium: `url.drive-segment-kept`") && run.out.contains(DRIVE)
    );
}

#[test]
fn completions_and_the_man_page_know_the_public_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            !sandbox.run(&["completions", shell]).exits(0).says("shard").out.contains("libfuzzer_arguments")
        );
    }
    sandbox.run(&["man"]).exits(0).says(".TH urldiff 1").says("column");
    sandbox.run(&["man", "--out", "man1"]).exits(0);
    assert!(
        sandbox.read("man1/urldiff-fuzz.1").contains("shard")
            && !sandbox.path("man1/urldiff-serve.1").exists()
    );
}

#[test]
fn no_color_wins_over_a_request_for_colour() {
    let mut sandbox = catalog();
    sandbox.environment.push(("CLICOLOR_FORCE", "1"));
    assert!(sandbox.run(&["list"]).out.contains('\x1b'));
    sandbox.environment.push(("NO_COLOR", "1"));
    assert!(!sandbox.run(&["list"]).out.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = catalog();
    sandbox.write("urls.txt", "http://0/\n".repeat(2000));
    for command in [
        "list",
        "report --format html",
        "export --format csv",
        "scan --lines urls.txt",
        "completions bash",
        "man",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let words: Vec<&str> = command.split(' ').collect();
        let output = sandbox.command(&words).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr)
            .replace("Reading urls.txt as a list, each line as one input.\n", "");
        assert_eq!((output.status.code(), &*said), (Some(0), ""), "{command}");
    }
}
