//! The user's own workers: how they are named, and what happens when one misbehaves.

use std::process::Stdio;

use crate::support::{self, Sandbox, python_worker};

fn rude(manner: &str) -> String {
    python_worker(&format!("tests/workers/rude.py {manner}"))
}

fn search(sandbox: &Sandbox, command: &str, runs: &str) -> support::Run {
    let options = ["--op", "parse", "--jobs", "1", "--seed", "1", "--time", "1h", "--runs", runs];
    sandbox
        .run(&[&["fuzz", "--parsers", "mine", "--worker", &format!("mine={command}")], &options[..]].concat())
}

#[test]
fn check_passes_the_workers_that_keep_to_the_protocol() {
    for script in ["tests/workers/rfc3986.py", "examples/worker.py"] {
        Sandbox::new()
            .run(&["worker", "check", &python_worker(script)])
            .exits(0)
            .says("keeps to the protocol");
    }
}

#[test]
fn check_says_what_is_wrong() {
    let mut sandbox = Sandbox::new();
    sandbox.environment.push(("ALWAYS", "1"));
    for (manner, problem) in [
        ("chats-first", "must start with `urldiff-worker 1 `, in the line `Loading the library...`"),
        ("mistypes-a-field", "unknown field \"hots\""),
        ("lacks-a-standard", "`standard=` is missing"),
        ("warns", "in the line `Warning: deprecated`"),
        ("forgets-hex", "bad hex"),
        ("adds-a-field", "a field that `fields=` does not list"),
        ("says-it-twice", "more lines than it got requests"),
        ("never-ends-a-line", "a reply has more than"),
        ("never-flushes", "flush at an empty line"),
        ("dies", "it ended"),
    ] {
        sandbox.run(&["worker", "check", &rude(manner)]).exits(1).says(problem);
    }
}

#[test]
fn a_worker_that_cannot_start_ends_the_run() {
    let compare =
        |command: &str| Sandbox::new().run(&["compare", "a", "--worker", &format!("mine={command}")]);
    compare("./no-such-program").exits(3).says("worker mine: cannot start ./no-such-program");
    compare("sh -c 'echo no module named x >&2'").exits(3).says("worker mine").says("no module named x");
    compare(&rude("chats-first")).exits(3).says("worker mine").says("Loading the library...");
}

#[test]
fn a_broken_reply_ends_the_run_and_what_was_found_is_kept() {
    for (manner, line) in [("warns", "Warning: deprecated"), ("never-ends-a-line", "ok ok ok")] {
        let sandbox = Sandbox::new();
        search(&sandbox, &rude(manner), "20000").exits(3).says("worker mine").says(line);
        let findings = sandbox.findings();
        assert!(!findings.is_empty() && findings.values().all(|finding| finding["at_fault"].is_null()));
    }
}

#[test]
fn a_death_or_a_hang_is_a_finding_and_the_search_goes_on() {
    for (manner, id) in [
        ("dies", "parse.crash.mine.unexplained-abort-plus-in-query"),
        ("hangs", "parse.crash.mine.unexplained-hang-plus-in-query"),
        ("raises", "parse.crash.mine.unexplained-panic-indexerror"),
    ] {
        let sandbox = Sandbox::new();
        search(&sandbox, &rude(manner), "300").exits(1).says("300 inputs");
        let mut findings = sandbox.findings();
        findings.retain(|_, finding| finding["at_fault"] == "mine");
        assert_eq!(Vec::from_iter(findings.keys()), [id]);
        assert_eq!([&findings[id]["witness"], &findings[id]["verdict"]], ["?+", "crash"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_run_even_one_that_is_killed() {
    use std::io::{BufRead, BufReader, Write};

    for is_killed in [false, true] {
        let sandbox = Sandbox::new();
        let mut command =
            sandbox.command(&["compare", "--batch", "--worker", &format!("mine={}", rude("has-a-child"))]);
        let mut run = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(run.stdin.as_mut().unwrap(), r#"{{"input": "a"}}"#).unwrap();
        BufReader::new(run.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let pids: Vec<String> = sandbox.read("pids").split_whitespace().map(str::to_owned).collect();
        assert!(pids.len() == 2 && pids.iter().all(|pid| support::is_running(pid)));
        if is_killed {
            run.kill().unwrap();
        }
        run.wait().unwrap();
        assert!(support::have_ended(&pids), "{pids:?}");
    }
}

#[test]
fn a_config_file_names_workers_and_defaults_however_it_was_saved() {
    let command = python_worker("tests/workers/faulty.py port-wraps-at-16-bits");
    let text = format!("dir = 'results'\nparsers = ['mine']\n\n[workers]\nmine = {command:?}\n");
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.clone().into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(), utf16] {
        let sandbox = Sandbox::new();
        sandbox.write("urldiff.toml", saved);
        sandbox.write("results/corpus/work/spool/test/parse-1", "//a:65617");
        sandbox.run(&["triage"]).exits(1);
        assert!(sandbox.path("results/reports/parse.port.mine.unexplained-number-in-port.json").exists());
    }
}

#[test]
fn a_bad_config_or_name_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (worker, problem) in
        [("../x=a", "cannot name a parser"), ("url=a", "is taken"), ("x='a", "not closed")]
    {
        sandbox.run(&["parsers", "--worker", worker]).exits(2).says(problem);
    }
    sandbox.write("urldiff.toml", "[worker]\nmine = 'a'\n");
    sandbox.run(&["parsers"]).exits(2).says("urldiff.toml").says("line 1").says("unknown field `worker`");
}

#[test]
fn a_folder_of_results_never_makes_urldiff_run_a_command() {
    let sandbox = Sandbox::new();
    let worker = format!("mine={}", python_worker("tests/workers/faulty.py port-wraps-at-16-bits"));
    sandbox.write("theirs/corpus/work/spool/test/parse-1", "//a:65617");
    sandbox.run(&["triage", "--dir", "theirs", "--worker", &worker]).exits(1);
    sandbox.write("theirs/urldiff.toml", "[workers]\nmine = 'touch ran'\n");
    sandbox.run(&["replay", "--dir", "theirs"]).exits(3).says("mine was not replayed");
    sandbox.run(&["show", "--dir", "theirs", "parse.port.mine.unexplained-number-in-port"]).exits(0);
    assert!(!sandbox.path("ran").exists() && !sandbox.path("theirs/ran").exists());
}
