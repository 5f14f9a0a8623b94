//! A catalog under `kill -9`, a full disk, a second run, a flood and a memory cap; and each stored format.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{self, Sandbox};

const SEARCH: [&str; 7] = ["fuzz", "--op", "parse", "--jobs", "1", "--time", "1h"];

fn start(sandbox: &Sandbox, arguments: &[&str]) -> Child {
    sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn below(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The processes whose current folder is the sandbox.
fn processes_in(sandbox: &Sandbox) -> Vec<String> {
    let is_inside =
        |path: &PathBuf| path.join("cwd").read_link().is_ok_and(|folder| folder == sandbox.path(""));
    below("/proc".into())
        .filter(is_inside)
        .map(|path| path.file_name().unwrap().display().to_string())
        .collect()
}

fn kill_when(sandbox: &Sandbox, mut child: Child, is_due: impl Fn() -> bool) {
    while !is_due() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(support::have_ended(&processes_in(sandbox)));
}

/// Runs the command in a shell that has first run `limit`.
fn limited(sandbox: &Sandbox, limit: &str, command: &str) -> support::Run {
    let shell = Sandbox::running("sh".into());
    let script = format!("cd \"$1\"; urldiff() ({limit}; exec \"$0\" \"$@\"); {command}");
    shell.run(&["-c", &script, env!("CARGO_BIN_EXE_urldiff"), sandbox.path("").to_str().unwrap()])
}

#[test]
fn triage_recovers_all_that_a_killed_run_had_seen_even_if_it_is_killed_too() {
    let (sandbox, undisturbed) = (Sandbox::new(), Sandbox::new());
    let spooled = || below(sandbox.path("corpus/work/spool")).flat_map(below);
    kill_when(&sandbox, start(&sandbox, &SEARCH), || spooled().count() > 80);
    for path in spooled() {
        undisturbed.write(
            &format!("corpus/work/spool/copy/{}", path.file_name().unwrap().display()),
            std::fs::read(&path).unwrap(),
        );
    }
    undisturbed.run(&["triage"]).exits(0);
    let mut known = 0;
    for written in [1, 10, 25] {
        kill_when(&sandbox, start(&sandbox, &["triage"]), || {
            below(sandbox.path("reports")).count() >= written
        });
        let count = sandbox.run(&["list", "--json"]).exits(0).lines().len();
        assert!(count >= known);
        known = count;
    }
    sandbox.run(&["triage"]).exits(0);
    assert!(undisturbed.findings().len() > 25);
    assert_eq!(sandbox.findings(), undisturbed.findings());
}

/// To a program, a limit on the size of files is a disk that fills up in the middle of a write.
#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["http://0/"]).exits(0);
    sandbox.write("corpus/work/spool/test/parse-1", "https://a/c:/..");
    let before = sandbox.all_files();
    for command in ["urldiff triage", "urldiff accept parse.host.ipv4-number --reason ours"] {
        limited(&sandbox, "trap '' XFSZ; ulimit -f 1", command).exits(3).says("cannot write ./reports/");
    }
    limited(&sandbox, "trap '' XFSZ; ulimit -f 0", "urldiff fuzz --op parse --runs 1000")
        .exits(3)
        .says("cannot write");
    let after = sandbox.all_files();
    assert!(before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)));
    sandbox.run(&["triage"]).exits(0);
    assert!(sandbox.findings().contains_key("parse.path.url.drive-segment-kept"));
}

#[test]
fn two_runs_in_one_folder_give_the_union() {
    let search = |seed| [&SEARCH[..], &["--runs", "3000", "--no-seeds", "--seed", seed]].concat();
    let (shared, apart) = (Sandbox::new(), Sandbox::new());
    for mut child in ["1", "2"].map(|seed| start(&shared, &search(seed))) {
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
    apart.run(&search("1")).exits(0);
    let of_one = apart.findings().len();
    apart.run(&search("2")).exits(0);
    assert!(of_one < apart.findings().len());
    assert_eq!(shared.findings(), apart.findings());
}

#[test]
fn input_past_a_limit_is_refused_within_a_memory_cap() {
    let sandbox = Sandbox::new();
    let endless = "head -c 600000000 /dev/zero | tr '\\0'";
    let worker = r#"--worker 'w=sh -c "echo urldiff-worker 1 version=1 standard=rfc3986 ops=parse fields=host; read _; exec cat /dev/zero"'"#;
    sandbox.write("large/reports/parse.a.json", "");
    std::fs::File::create(sandbox.path("large/reports/parse.a.json")).unwrap().set_len(1 << 30).unwrap();
    for (command, status, message) in [
        (format!("{endless} a | urldiff scan --format list -"), 2, "a line may have at most"),
        (format!("{endless} a | urldiff compare --batch"), 2, "a line may have at most"),
        (format!("{endless} a | urldiff scan --format corpus -"), 2, "at most 1048576 bytes"),
        (format!("(printf 'url\\n\"'; {endless} a) | urldiff scan --format csv -"), 2, "at most"),
        (format!("(printf '[\"'; {endless} a) | urldiff scan --format json -"), 2, "at most"),
        (format!("{endless} [ | urldiff scan --format json -"), 2, "at most"),
        (
            format!("echo '{}{}' | urldiff scan --format json -", "[".repeat(200), "]".repeat(200)),
            2,
            "recursion limit",
        ),
        (format!("urldiff compare x: {worker}"), 3, "a reply has more than"),
        ("urldiff list --dir large".to_owned(), 2, "it may have at most"),
    ] {
        limited(&sandbox, "ulimit -d 262144", &format!("{command} --parsers url"))
            .exits(status)
            .says(message);
    }
}

#[test]
#[ignore = "minimizes a thousand inputs"]
fn a_flood_is_capped_and_the_report_says_so() {
    let sandbox = Sandbox::new();
    let worker = format!("broken={}", support::python_worker("tests/workers/scrambling.py"));
    let options = ["--parsers", "broken", "--worker", &worker];
    sandbox
        .run(&[&SEARCH[..], &["--runs", "40000", "--seed", "1"], &options].concat())
        .exits(1)
        .says("capped at 1000");
    assert!(sandbox.findings().len() < 1000);
    sandbox.run(&["report"]).exits(0).says("broken flooded the search");
}

#[test]
fn a_catalog_of_each_format_opens_whole() {
    for format in [1, 2, 3, 4, 5] {
        let sandbox = Sandbox::new();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/catalogs/format-{format}"));
        sandbox.run(&["merge", fixtures.to_str().unwrap()]).exits(1);
        let (findings, mut statuses) = (sandbox.findings(), Vec::new());
        for path in below(fixtures.join("reports")) {
            let text = std::fs::read_to_string(&path).unwrap();
            let stored: Value = serde_json::from_str(&text).unwrap();
            let id = stored["id"].as_str().unwrap();
            assert_eq!(
                (&stored["format"], sandbox.read(&format!("reports/{id}.json"))),
                (&json!(format), text)
            );
            sandbox.run(&["show", id]).exits(0).says(stored["accepted"]["reason"].as_str().unwrap_or(id));
            statuses.push(findings[id]["status"].as_str().unwrap());
        }
        assert!(["new", "accepted", "fixed"].iter().all(|status| statuses.contains(status)), "{statuses:?}");
        for report in ["html", "markdown", "json", "sarif", "junit"] {
            sandbox.run(&["report", "--format", report]).exits(0);
        }
    }
}
