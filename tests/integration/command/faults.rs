//! The fault as the unit of a run, and the verdict, cause and severity that it gets.

use serde_json::Value;

use super::recorded_answers::{search, with_edits};
use crate::support::{Run, Sandbox, edited, ids};

/// The severity, on the compared input, of the finding whose id starts so.
#[track_caller]
fn severity(comparison: Run, start: &str) -> Value {
    let findings = comparison.lines().remove(0)["findings"].take();
    let mut all = findings.as_array().unwrap().iter();
    let found = all.find(|finding| finding["id"].as_str().unwrap().starts_with(start));
    found.unwrap_or_else(|| panic!("no {start} in {findings:#}"))["severity_here"].clone()
}

#[test]
fn a_first_run_shows_ten_faults_and_a_later_one_only_its_verdict() {
    let sandbox = Sandbox::new();
    let run = || sandbox.run(&["fuzz", "--op=parse", "--jobs=1", "--seed=1", "--time=1h", "--runs=3000"]);
    let first = run().exits(0).says("Nothing new.").says("goes to").out;
    assert_eq!(
        first.lines().filter(|line| line.starts_with("high") || line.starts_with("medium")).count(),
        10,
        "{first}"
    );
    assert!(first.lines().count() <= 35 && !first.contains("ws:0"), "{first}");
    assert!(run().exits(0).says("Nothing new.").out.lines().count() <= 4);
}

#[test]
fn a_fault_is_listed_once_and_accepted_whole_and_its_next_showing_is_not_new() {
    let sandbox = Sandbox::new();
    let scan = |line: &str| {
        sandbox.write("urls.txt", line);
        with_edits(&sandbox, "", &["scan", "urls.txt"])
    };
    scan("http://a.example/%\nhttp://a.example/?%\n").exits(1);
    let fault = "mine.bad-escape-accepted";
    let listed = sandbox.run(&["list"]).exits(0).out;
    assert_eq!(listed.lines().filter(|line| line.contains(&format!(" {fault} "))).count(), 1, "{listed}");
    assert_eq!(sandbox.findings().values().filter(|finding| finding["fault"] == fault).count(), 2);
    sandbox.run(&["accept", fault, "--reason", "known"]).exits(0).says("Accepted 2 findings");
    scan("http://%@a.example/\n").exits(0);
    assert_eq!(sandbox.findings()[&format!("parse.userinfo.{fault}")]["status"], "accepted");
    scan("http://a.example/#|\n").exits(1);
}

#[test]
fn fail_on_sets_the_least_severity_that_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("urls.txt", "http://a.example/#%\n");
    for (least, status) in [("any", 1), ("low", 1), ("medium", 0), ("high", 0), ("hihg", 2)] {
        with_edits(&sandbox, "", &["scan", "urls.txt", "--fail-on", least]).exits(status);
    }
    search(&sandbox, "", "300").exits(1);
    with_edits(&sandbox, "", &["replay", "--fail-on", "high"]).exits(1);
}

#[test]
fn severity_counts_every_parser_that_accepts() {
    let sandbox = Sandbox::new();
    let mine = format!("mine={}", edited("first-at-sign"));
    let input = "http://u@a.example@b.example/";
    let hosts = sandbox.run(&["compare", "--json", "--parsers=mine,url", "--worker", &mine, input]);
    assert_eq!(severity(hosts, "parse.host.mine."), "high");
    let values =
        sandbox.run(&["compare", "--json", "--op=query", "--parsers=serde-qs,form-urlencoded", "k=%%42"]);
    assert_eq!(severity(values, "query.chosen.serde-qs."), "medium");
}

#[test]
fn an_effect_names_the_reader_that_makes_it_severe_and_a_fault_leads_with_its_plain_showing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "urls.py",
        "import re\n\ndef parse(text):\n    \
         match = re.fullmatch(r'(https?)://(?:[^@/]*@)?([a-z0-9.-]+)(/[a-z]*)?', text)\n    \
         return match and {'scheme': match[1], 'host': match[2]}\n",
    );
    let run = |arguments: &[&str]| sandbox.run(&[arguments, &["--parsers=python:urls.py:parse"]].concat());
    run(&["compare", "http://é.example?@b/"]).says("parse goes to b, whatwg goes to xn--9ca.example");
    sandbox.write("urls.txt", "http://é.example?@b/\nhttp://?@b\n");
    run(&["scan", "urls.txt"]).exits(1);
    let listed = sandbox.run(&["list"]).out;
    let lead = listed.lines().skip_while(|line| !line.contains("unexplained-at-in-query ")).nth(1).unwrap();
    assert!(lead.contains("strict reads an empty host"), "{listed}");
}

#[test]
fn a_cut_that_moves_the_host_is_high_and_a_long_input_comes_from_a_file() {
    let sandbox = Sandbox::new();
    let input = format!("http://{}@b.example/", "a".repeat(2050));
    let comparison = with_edits(&sandbox, "cut-at-2048", &["compare", "--json", &input]);
    assert_eq!(severity(comparison, "parse."), "high");
    sandbox.write("input", &input);
    with_edits(&sandbox, "cut-at-2048", &["minimize", "--file", "input"]).says("mine.unexplained");
}

#[test]
#[ignore = "needs urllib3"]
fn scan_and_minimize_find_what_compare_shows() {
    let (sandbox, input) = (Sandbox::new(), "1://a.example/");
    let run =
        |arguments: &[&str]| sandbox.run(&[arguments, &["--json", "--parsers=http,python-urllib3"]].concat());
    let comparison = run(&["compare", input]).lines().remove(0);
    sandbox.write("urls.txt", input);
    let scanned = run(&["scan", "urls.txt"]);
    assert!(!scanned.err.contains("did not repeat"), "{}", scanned.err);
    let scanned = scanned.lines();
    assert!(scanned.iter().any(|finding| finding["severity_here"] == "high"));
    assert!(ids(&comparison).iter().all(|&id| scanned.iter().any(|finding| finding["id"] == id)));
    let minimal = run(&["minimize", input]).lines();
    assert!(minimal.iter().all(|finding| finding["witness"].as_str().unwrap().len() < input.len()));
}

#[test]
fn a_missing_check_is_named_for_its_rule() {
    let comparison = with_edits(&Sandbox::new(), "", &["compare", "--json", "http://[v1.a|b]/"]).lines();
    assert!(ids(&comparison[0]).contains(&"parse.host.mine.accepts-invalid-ipvfuture"), "{comparison:?}");
}

#[test]
fn a_removed_check_is_never_a_fix() {
    let sandbox = Sandbox::new();
    let workers = [("old", ""), ("new", "no-newline-stripping")]
        .map(|(name, edit)| format!("--worker={name}={}", edited(edit)));
    let search = ["diff", "old", "new", "--json", "--runs=5000", "--jobs=1", "--seed=1", "--time=1h"];
    let changes = sandbox.run(&[&search[..], &[&workers[0], &workers[1]]].concat()).exits(1).lines();
    for change in changes.iter().filter(|change| change["change"] == "fixed") {
        assert_eq!(change["new"]["outcome"], "rejected", "{change}");
    }
    assert!(changes.iter().any(|change| change["change"] != "fixed"));
}

#[test]
#[ignore = "needs every bundled worker"]
fn no_worker_is_accused_of_what_it_does_not_do() {
    let findings = |op: &str, parser: &str, input: &[&str]| {
        let run =
            Sandbox::new().run(&[&["compare", "--json", "--op", op, "--parsers", parser], input].concat());
        let all = run.lines().remove(0)["findings"].take();
        let own = all.as_array().unwrap().iter().filter(|finding| finding["at_fault"] == parser);
        let told = own.map(|it| ["id", "stance"].map(|key| it[key].as_str().unwrap_or_default()).join(" "));
        told.collect::<Vec<_>>()
    };
    let round_trip = findings("roundtrip", "ruby", &["http://a@?'"]);
    assert!(!round_trip.is_empty() && !round_trip.iter().any(|it| it.contains("again.allowed-byte-escaped")));
    assert_eq!(
        findings("resolve", "java-uri", &["", "--base", ""]),
        ["resolve.scheme.java-uri.relative-base-accepted permitted"]
    );
    let only_opens_the_way = [
        (
            findings("resolve", "python-yarl", &["a", "--base", "A:%2e/"]),
            "path.python-yarl.scheme-normalized",
        ),
        (findings("resolve", "ruby", &["x:a/../?q", "--base", "x:"]), "query.ruby.absolute-dots-kept"),
        (findings("roundtrip", "python-rfc3986", &["http://a\\b:80"]), "default-port-filled-in"),
        (findings("roundtrip", "curl", &["file:localhost/?a"]), "path.curl.again.field-not-written"),
        (findings("roundtrip", "poco", &["--hex", "3a2f2f00"]), "host-cut-at-nul"),
        (findings("resolve", "poco", &[".", "--base", "A:a//"]), "path.poco.scheme-normalized"),
    ];
    for (found, bystander) in only_opens_the_way {
        assert!(!found.is_empty() && !found.iter().any(|it| it.contains(bystander)), "{found:?}");
    }
    assert_eq!(findings("percent", "ruby", &["a b"]), [""; 0]);
    let opaque = findings("parse", "java-uri", &["mailto:a?b"]);
    assert!(!opaque.is_empty() && opaque.iter().all(|it| it.ends_with(" intended")), "{opaque:?}");
}

#[test]
fn credentials_that_reach_another_host_are_high_and_the_issue_reproduces_it() {
    let sandbox = Sandbox::new();
    let greeting = "urldiff-worker 1 version='*1*' standard=rfc3986 ops=resolve fields=userinfo,host";
    // To `//b` on `x://u@a` it says that the user is `u` and the host `b`. It refuses all else.
    let answer =
        "case $line in '') ;; *' 2f2f62 783a2f2f754061') echo ok userinfo=75 host=62;; *) echo reject;; esac";
    sandbox.write("same.sh", format!("echo {greeting}; while read line; do {answer}; done"));
    let mine = ["--parsers=mine", "--worker=mine=sh same.sh"];
    let run = |arguments: &[&str]| sandbox.run(&[arguments, &mine].concat());
    assert_eq!(
        severity(run(&["compare", "--json", "--base=x://u@a", "//b"]), "resolve.userinfo.mine."),
        "high"
    );
    sandbox.write("corpus/work/spool/test/resolve-1", "x://u@a\n--\n//b");
    run(&["triage"]).exits(1);
    let id = sandbox.findings().into_keys().find(|id| id.starts_with("resolve.userinfo.mine.")).unwrap();
    run(&["show", "--issue", &id]).exits(0).says("mine `*1*`").says("--worker");
}
