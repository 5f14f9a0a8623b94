//! After `accept`, a parser is held to what it answered, whatever id a change would fall under.

use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Sandbox, edited};

const FILE: &str = "reports/answers/mine.jsonl";

pub fn with_edits(sandbox: &Sandbox, edits: &str, arguments: &[&str]) -> Run {
    let worker = format!("mine={}", edited(edits));
    sandbox.run(&[arguments, &["--parsers", "mine", "--worker", &worker]].concat())
}

pub fn search(sandbox: &Sandbox, edits: &str, runs: &str) -> Run {
    with_edits(sandbox, edits, &["fuzz", "--op=parse", "--jobs=1", "--seed=1", "--time=1h", "--runs", runs])
}

pub fn accepted(edits: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    search(&sandbox, edits, "2000").exits(1);
    with_edits(&sandbox, edits, &["accept", "--all", "--reason", "known"]).exits(0).says("mine is held to");
    sandbox
}

fn changes(sandbox: &Sandbox) -> Vec<Value> {
    let all = sandbox.findings().into_values();
    all.filter(|finding| finding["verdict"] == "changed" && finding["status"] == "new").collect()
}

/// The edits that `replay` alone does not name, of those that the worker has.
fn unnoticed(sandbox: &Sandbox, edits: &[&str]) -> Vec<String> {
    let is_noticed = |edit: &&str| {
        let status = with_edits(sandbox, edit, &["replay"]).status;
        assert!(changes(sandbox).len() <= 8, "{edit}: {:#?}", changes(sandbox));
        status == 1 && !changes(sandbox).is_empty()
    };
    edits.iter().filter(|edit| !is_noticed(edit)).map(|edit| edit.to_string()).collect()
}

#[test]
fn replay_names_every_removed_check_and_three_in_four_of_all_changes() {
    let sandbox = accepted("");
    let before = sandbox.tracked_files();
    with_edits(&sandbox, "", &["replay"]).exits(0).says("and 0 otherwise");
    assert!(sandbox.tracked_files() == before && sandbox.read(FILE).len() < 500_000);

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/workers/edited.py");
    let list = String::from_utf8(Command::new("python3").args([script, "--list"]).output().unwrap().stdout);
    let edits: Vec<&str> = list.as_deref().unwrap().lines().collect();
    let missed = unnoticed(&sandbox, &edits);
    assert!(edits.len() >= 20 && missed.len() * 4 <= edits.len(), "{missed:?}");
    assert!(!missed.iter().any(|edit| edit.starts_with("no-") || edit == "https-rejected"), "{missed:?}");
    // An edit that is undone leaves the run green again.
    with_edits(&sandbox, "", &["replay"]).exits(0);
    assert!(changes(&sandbox).is_empty());
}

#[test]
fn an_accepted_fault_hides_no_other_that_has_its_id() {
    let sandbox = accepted("raises-on-nul port-8080-is-80");
    let edits = ["raises-on-nul port-8080-is-80 raises-on-https", "raises-on-nul high-port-dropped"];
    assert_eq!(unnoticed(&sandbox, &edits), [""; 0]);
    let has_lost_its_port =
        |change: &Value| change["component"] == "port" && change["actual"]["value"].is_null();
    assert!(changes(&sandbox).iter().any(has_lost_its_port), "{:#?}", changes(&sandbox));
}

#[test]
fn a_change_fails_a_search_too_and_is_red_until_it_is_accepted() {
    let (sandbox, edit) = (accepted(""), "https-rejected");
    search(&sandbox, edit, "1").exits(1).says("mine accepted it, and now rejects it");
    let [change] = &changes(&sandbox)[..] else { panic!("{:#?}", changes(&sandbox)) };
    assert!(change["witness"].as_str().unwrap().starts_with("https:"));
    assert_eq!([&change["expected"]["outcome"], &change["actual"]["outcome"]], ["accepted", "rejected"]);
    for format in ["html", "markdown", "json", "sarif", "junit"] {
        sandbox.run(&["report", "--format", format]).exits(0).says("now rejects it");
    }
    with_edits(&sandbox, edit, &["replay", "--fail-on", "high"]).exits(0).says("none that is high");
    with_edits(&sandbox, edit, &["replay"]).exits(1);
    with_edits(&sandbox, edit, &["accept", "--all", "--reason", "http only"]).exits(0);
    with_edits(&sandbox, edit, &["replay"]).exits(0);
    search(&sandbox, "", "1").exits(1).says("mine rejected it, and now accepts it");
}

#[test]
fn an_answer_that_is_now_the_references_is_a_fix() {
    let sandbox = Sandbox::new();
    let wrong = r#"{"op":"parse","input":"//a:8080","answer":{"host":"a","port":"80","path":""}}"#;
    sandbox.write(FILE, format!("{HEADER}{wrong}\n"));
    with_edits(&sandbox, "", &["replay"]).exits(0).says("as its reference does");
    with_edits(&sandbox, "", &["accept", "--all", "--reason", "mended"]).exits(0);
    with_edits(&sandbox, "port-8080-is-80", &["replay"]).exits(1).says("and now reads the port 80");
}

#[test]
fn a_wrong_output_is_no_fix_and_neither_is_a_skip() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, format!("{HEADER}{{\"op\":\"parse\",\"input\":\"//a\",\"answer\":\"rejected\"}}\n"));
    // `//a` and `//b`, in hex.
    for (output, status) in [("2f2f61", 0), ("2f2f62", 1)] {
        let greeting = "urldiff-worker 1 version=1 standard=rfc3986 ops=parse fields=host,serialized";
        let reply = format!("ok host=61 serialized={output}");
        sandbox.write(
            "same.sh",
            format!("echo {greeting}; while read line; do [ -z \"$line\" ] || echo {reply}; done"),
        );
        sandbox.run(&["replay", "--parsers=mine", "--worker=mine=sh same.sh"]).exits(status);
    }
    let sandbox = accepted("");
    assert_ne!(with_edits(&sandbox, "skips-at-signs", &["replay"]).says(" 0 fixed").status, 0);
}

#[test]
fn a_scanned_input_is_never_recorded_and_a_catalog_without_answers_says_how_to_get_them() {
    let sandbox = Sandbox::new();
    sandbox.write("urls.txt", "http://s3cr3t@a.example\\@b.example/s3cr3t?token=s3cr3t|\n");
    with_edits(&sandbox, "", &["scan", "urls.txt"]).exits(1);
    with_edits(&sandbox, "", &["replay"]).exits(1).says("no answers are recorded for mine");
    with_edits(&sandbox, "", &["accept", "--all", "--reason", "known"]).exits(0);
    assert!(sandbox.read(FILE).lines().count() > 1000 && !sandbox.read(FILE).contains("s3cr3t"));
}

const HEADER: &str = "{\"format\":1,\"parser\":\"mine\"}\n";

fn line(host: &str) -> String {
    format!("{{\"op\":\"parse\",\"input\":\"//{host}\",\"answer\":{{\"host\":\"{host}\",\"path\":\"\"}}}}\n")
}

#[test]
fn format_1_opens_however_it_was_saved_and_a_damaged_file_is_no_pass() {
    let replay = |saved: &[u8]| {
        let sandbox = Sandbox::new();
        sandbox.write(FILE, saved);
        with_edits(&sandbox, "", &["replay"])
    };
    let text =
        format!("{HEADER}{}{{\"op\":\"parse\",\"input\":\"//[\",\"answer\":\"rejected\"}}\n", line("a"));
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.clone().into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(), utf16] {
        replay(&saved).exits(0).says("2 recorded answers again");
    }
    for (saved, problem) in [
        (text.replace(":1,", ":2,"), "upgrade urldiff"),
        (text[..text.len() - 9].to_owned(), "line 3"),
        (format!("{HEADER}<<<<<<< ours\n"), "merge conflict"),
        (HEADER.to_owned(), "no answer"),
    ] {
        replay(saved.as_bytes()).exits(2).says(problem);
    }
}

#[test]
fn two_peoples_answers_merge_in_git_and_in_urldiff() {
    let git = Sandbox::running("git".into());
    for host in ["a", "b", "c"] {
        git.write(&format!("{host}/{FILE}"), format!("{HEADER}{}", line(host)));
    }
    let (folder, urldiff) = (|name: &str| git.path(name).display().to_string(), Sandbox::new());
    let run = |words: &str| {
        let start = ["-C", "shared", "-c", "user.name=test", "-c", "user.email=test@a.example"];
        git.run(&start.into_iter().chain(words.split(' ')).collect::<Vec<_>>()).exits(0);
    };
    let add = |name: &str| {
        urldiff.run(&["merge", "--dir", &folder("shared"), &folder(name)]).exits(0);
        run("add .");
        run("commit -m accepted");
    };
    git.run(&["init", "--initial-branch=ours", "shared"]).exits(0);
    add("a");
    run("branch theirs");
    add("b");
    run("checkout theirs");
    add("c");
    run("merge --no-edit ours");
    with_edits(&urldiff, "", &["replay", "--dir", &folder("shared")])
        .exits(0)
        .says("3 recorded answers again");
}
