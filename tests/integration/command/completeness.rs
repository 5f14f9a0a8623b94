//! Status 0 is a claim that the whole job was done.

use super::recorded_answers::{search, with_edits};
use crate::support::{Sandbox, edited};

#[test]
fn starting_is_not_search_time() {
    let run = with_edits(&Sandbox::new(), "slow-start", &["fuzz", "--op=parse", "--jobs=1", "--time=1s"]);
    assert!(!run.exits(1).err.contains("incomplete"));
}

#[test]
fn a_search_that_can_try_nothing_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.run(&["fuzz", "--parsers", "urlencoding", "--op", "parse"]).exits(2).says("parse");
    let worker = format!("--worker=mine={}", edited(""));
    sandbox.run(&["fuzz", "--op=percent", "--runs=10", &worker]).exits(3).says("mine takes no part");
    search(&sandbox, "skips", "100").exits(3).says("mine skipped every input");
    std::fs::create_dir_all(sandbox.path("empty/reports")).unwrap();
    sandbox.run(&["replay", "--dir", "empty"]).exits(3).says("nothing to replay");
}

#[test]
fn what_does_not_repeat_is_counted_and_fails_the_run() {
    let urls: String = (0..20_000).map(|number| format!("http://a.example/{number}\n")).collect();
    for (manner, said) in
        [("aborts-at-500", "aborted or stalled"), ("wrong-host-at-times", "gave another answer")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("urls.txt", &urls);
        // A wrong host may also come twice by chance, and is then a finding.
        assert_ne!(
            with_edits(&sandbox, manner, &["scan", "urls.txt"]).says("incomplete: mine").says(said).status,
            0
        );
        assert_ne!(search(&sandbox, manner, "10000").says("incomplete: mine").status, 0);
        let command = edited(manner);
        sandbox.run(&["worker", "check", &command]).exits(1);
    }
}

#[test]
fn one_stall_is_no_hang() {
    let run = with_edits(&Sandbox::new(), "stalls-once", &["compare", "--json", "abc"]);
    assert_eq!(run.says("aborted or stalled 1 time").lines()[0]["readings"]["mine"]["outcome"], "accepted");
}

#[test]
fn a_witness_that_is_skipped_is_not_fixed() {
    let sandbox = Sandbox::new();
    search(&sandbox, "", "300").exits(1);
    let before = sandbox.tracked_files();
    with_edits(&sandbox, "skips", &["replay"]).exits(3).says(" 0 fixed").says("its parser skips the witness");
    assert!(sandbox.tracked_files() == before);
}

#[test]
fn a_diff_names_what_only_the_old_side_can_do() {
    for (manner, said) in
        [("hides-the-host", "new does not expose host"), ("skips-at-signs", "only new skips")]
    {
        let [old, new] =
            [("old", ""), ("new", manner)].map(|(name, edit)| format!("--worker={name}={}", edited(edit)));
        let search = ["diff", "old", "new", "--runs=500", "--jobs=1", "--seed=1", "--time=1h", &old, &new];
        Sandbox::new().run(&search).exits(3).says(said);
    }
}

#[test]
fn triage_keeps_the_inputs_of_a_parser_that_is_absent() {
    let sandbox = Sandbox::new();
    sandbox.write("corpus/work/spool/killed/subject-1", "parse mine");
    for number in 0..20 {
        sandbox.write(&format!("corpus/work/spool/killed/parse-{number}"), format!("//a/{number}%"));
    }
    sandbox.run(&["triage"]).exits(3).says("kept for mine");
    with_edits(&sandbox, "skips", &["triage"]).exits(3);
    with_edits(&sandbox, "", &["triage"]).exits(1);
    sandbox.run(&["triage"]).exits(0).says("Nothing waits");
    sandbox.run(&["triage", "--dir", "mistyped"]).exits(2);
}

#[test]
fn a_mistyped_folder_stays_missing_and_an_acceptance_says_when_it_records_nothing() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox.run(&["triage", "--dir", "typo"]).exits(2);
    }
    sandbox.write("corpus/work/spool/test/parse-1", "https://a/");
    sandbox
        .run(&["triage", "--parsers", "mine", "--worker", &format!("mine={}", edited("https-rejected"))])
        .exits(1);
    let id = sandbox.findings().into_keys().find(|id| id.contains(".mine.")).unwrap();
    sandbox.run(&["accept", &id, "--reason", "known"]).exits(0).says("not recorded");
    sandbox.write("urldiff.toml", "[workers]\nmine = 'false'\n");
    sandbox.run(&["accept", &id, "--reason", "known"]).exits(3).says("no answers were recorded");
}

#[test]
fn triage_removes_what_a_killed_run_had_begun_to_write() {
    let sandbox = Sandbox::new();
    sandbox.triage("parse", &["http://0/"]).exits(0);
    let before = sandbox.tracked_files();
    sandbox.write("reports/.4711-a1B2c3", "{");
    sandbox.run(&["triage"]).exits(0);
    assert!(sandbox.tracked_files() == before);
}

/// Each command's worker says when it has been asked enough for the work to have begun.
#[cfg(unix)]
#[test]
fn a_command_that_is_stopped_says_how_far_it_got() {
    let worker = format!("mine=sh -c \"tee -a asked | {}\"", edited(""));
    let urls: String = (0..2_000_000).map(|number| format!("//a/{number}\n")).collect();
    for command in [
        "scan urls.txt --parsers mine",
        "diff mine mine --time 1h --jobs 1",
        "audit --check mine --use mine --policy host-allowlist --time 1h",
        "fuzz --parsers mine --op parse --time 1h --jobs 1 --shard 1/2",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("urls.txt", &urls);
        let mut run = sandbox.command(&command.split(' ').chain(["--worker", &worker]).collect::<Vec<_>>());
        let said = std::fs::File::create(sandbox.path("said")).unwrap();
        let mut run = run.stdout(said.try_clone().unwrap()).stderr(said).spawn().unwrap();
        while sandbox.path("asked").metadata().map_or(0, |file| file.len()) < 300_000 {
            assert!(run.try_wait().unwrap().is_none(), "{}", sandbox.read("said"));
            std::thread::yield_now();
        }
        Sandbox::running("sh".into()).run(&["-c", &format!("kill -TERM {}", run.id())]).exits(0);
        assert_eq!(run.wait().unwrap().code(), Some(3), "{}", sandbox.read("said"));
        assert!(sandbox.read("said").contains("incomplete: it was stopped"), "{}", sandbox.read("said"));
    }
}

#[test]
#[ignore = "needs Go"]
fn a_cut_off_build_in_the_cache_is_made_anew() {
    let mut sandbox = Sandbox::new();
    sandbox.environment.push(("URLDIFF_CACHE", sandbox.path("cache").display().to_string().leak()));
    let compare = || sandbox.run(&["compare", "--parsers=go", "http://a.example/"]);
    compare().exits(0);
    let (path, build) = sandbox.all_files().into_iter().max_by_key(|(_, bytes)| bytes.len()).unwrap();
    sandbox.write(path.to_str().unwrap(), &build[..1000]);
    compare().exits(0).says("Building go");
}
