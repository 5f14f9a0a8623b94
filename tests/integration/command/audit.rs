//! `urldiff audit`, with what needs no more than Python.

use std::net::TcpListener;

use serde_json::Value;

use crate::support::{Sandbox, causes};
use urldiff::audit::{Audit, Decision, Policy};
use urldiff::parsers::Parser;

const CHECKS: &str = r#"
import ipaddress, socket
from urllib.parse import unquote, urlsplit

def is_local(url):
    print("this must not pass for a reply")
    return url.startswith("/") and not url.startswith(("//", "/\\"))

def is_soundly_local(url):
    return is_local(url) and all(" " < c < "\x7f" for c in url)

def decodes_afterwards(url):
    return is_soundly_local(url) and unquote(url)

def is_global(url):
    parts = urlsplit(url)
    is_web = parts.scheme == "http" and parts.port is None and "\\" not in url
    return is_web and ipaddress.ip_address(socket.getaddrinfo(parts.hostname, 80)[0][4][0]).is_global

def trusts_names(url):
    return url in ("http://a.example", "http://intranet.example")

def starts_well(url):
    return url.startswith("https://a.example")

def gives_a_reason(url):
    return False, "no"

def is_broken(url):
    return settings.allows(url)
"#;

fn with_checks() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("checks.py", CHECKS);
    sandbox
}

fn example(bypass: &Value) -> &str {
    bypass["effect"]["witness"].as_str().unwrap()
}

#[test]
fn a_backslash_leads_url_away_from_what_python_checked() {
    let sandbox = Sandbox::new();
    let bypasses = sandbox.audit("python-urllib", "url", "host-allowlist", 40_000, &[]).exits(1).lines();
    assert_eq!(causes(&bypasses), ["backslash"]);
    assert_eq!([&bypasses[0]["witness"], &bypasses[0]["versions"]["url"]], ["http://a\\@a.example", "2.5.9"]);
    assert_eq!(example(&bypasses[0]), "http://b.example\\@a.example");
    let run = sandbox.audit("url", "url", "host-allowlist", 40_000, &[]).exits(0);
    assert_eq!(run.says("No bypass in 40,000 inputs, of which the check allowed ").out, "");
}

#[test]
fn no_parser_gets_past_itself() {
    for policy in ["host-allowlist", "public-address", "local-redirect", "path-prefix", "query-parameter"] {
        for parser in ["strict", "whatwg", "ada", "python-urllib"] {
            Sandbox::new().audit(parser, parser, policy, 5000, &[]).exits(0);
        }
    }
}

#[test]
fn a_tab_gets_past_a_check_on_the_first_two_bytes_and_nothing_past_a_sound_one() {
    let audit =
        |check| with_checks().audit(check, "whatwg", "local-redirect", 30_000, &["--example", "/account"]);
    let bypasses = audit("python:checks:is_local").exits(1).lines();
    assert_eq!((causes(&bypasses), example(&bypasses[0])), (vec!["tab"], "/\t/b.example"));
    audit("python:checks.py:is_soundly_local").exits(0);
    // The use gets what the validator gives back.
    let rewritten = audit("python:checks:decodes_afterwards").exits(1).lines();
    assert_eq!(causes(&rewritten), ["rewritten-after-check"]);
    assert_eq!(rewritten[0]["audit"]["saw"], "python:checks:decodes_afterwards allows it as //b.example");
}

#[test]
fn decoding_twice_gets_past_a_filter_that_decodes_once() {
    let audit = |used| Sandbox::new().audit("decode,normalize", used, "path-prefix", 30_000, &[]);
    let bypasses = audit("decode,decode,normalize").exits(1).lines();
    assert!(bypasses.iter().any(|bypass| example(bypass) == "/p/%252e%252e/admin"), "{bypasses:?}");
    audit("decode,normalize").exits(0);
}

#[test]
fn each_step_is_a_way_to_a_protected_path() {
    for (used, cause) in [
        ("merge-slashes", "doubled-slash"),
        ("strip-parameters", "semicolon"),
        ("backslashes", "backslash"),
        ("cut-at-nul", "nul"),
        ("lowercase", "letter-case"),
        ("url,matchit", "backslash"),
    ] {
        let bypasses =
            Sandbox::new().audit("normalize", used, "path-prefix", 20_000, &["--protect", "/api/keys/"]);
        assert!(causes(&bypasses.exits(1).lines()).contains(&cause), "{used}");
    }
}

#[test]
fn a_spelling_that_plays_no_part_is_not_blamed() {
    let bypasses = with_checks()
        .audit("python:checks:starts_well", "url", "host-allowlist", 60_000, &[])
        .exits(1)
        .lines();
    assert_eq!(causes(&bypasses), ["host-allowed"]);
}

#[test]
#[ignore = "needs urllib3"]
fn nor_is_a_letter_outside_ascii_where_any_letter_would_do() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "checks.py",
        "import re\ndef ok(url):\n    return bool(re.fullmatch(r'https://\\w*a\\.example/', url))\n",
    );
    let run = sandbox.audit("python:checks:ok", "python-urllib3", "host-allowlist", 20_000, &[]);
    assert_eq!(causes(&run.exits(1).lines()), ["host-allowed"]);
}

#[test]
fn a_closed_pipe_does_not_turn_a_bypass_into_a_pass() {
    let (sandbox, (reader, writer)) = (with_checks(), std::io::pipe().unwrap());
    drop(reader);
    let mut audit =
        sandbox.command(&["audit", "--check", "python:checks:starts_well", "--use", "url", "--runs", "100"]);
    assert_eq!(audit.stdout(writer).output().unwrap().status.code(), Some(1));
}

#[test]
fn a_validator_resolves_by_the_table() {
    let audit = |check| with_checks().audit(check, "url", "public-address", 10_000, &[]).exits(1).lines();
    let bypasses = audit("python:checks:is_global");
    let found = causes(&bypasses);
    assert!(["multicast-allowed", "nat64-allowed"].iter().all(|cause| found.contains(cause)), "{found:?}");
    assert!(
        ["loopback-allowed", "resolved-name-allowed"].iter().all(|cause| !found.contains(cause)),
        "{found:?}"
    );
    assert_eq!(causes(&audit("python:checks:trusts_names")), ["resolved-name-allowed"]);
}

#[test]
fn the_first_and_the_last_duplicate_are_told_apart() {
    let options = ["--parameter", "id", "--allow", "7"];
    let bypasses =
        Sandbox::new().audit("python-urllib", "serde-qs", "query-parameter", 5000, &options).exits(1).lines();
    assert!(
        bypasses.iter().any(|bypass| bypass["cause"] == "duplicate" && example(bypass) == "id=7&id=admin"),
        "{bypasses:?}"
    );
}

#[test]
fn the_guards_stand_against_every_linked_parser_and_every_step() {
    let steps = "decode,decode,cut-at-nul,backslashes,strip-parameters,merge-slashes,normalize";
    Sandbox::new().audit("guard", steps, "path-prefix", 100_000, &[]).exits(0);
    for policy in ["origin", "clean-url"] {
        Sandbox::new().audit("guard", "whatwg", policy, 30_000, &[]).exits(0);
    }
    for policy in
        ["host-allowlist", "public-address", "local-redirect", "path-prefix", "query-parameter", "url-prefix"]
    {
        let options = [
            "audit", "--check", "guard", "--policy", policy, "--runs", "30000", "--seed", "1", "--time", "1h",
        ];
        Sandbox::new().run(&options).exits(0).says("No bypass in 30,000 inputs").says("whatwg (");
    }
}

#[test]
fn an_audit_that_tested_nothing_is_an_error() {
    let audit =
        |check, used, options: &[&str]| with_checks().audit(check, used, "host-allowlist", 2000, options);
    audit("python:checks:is_broken", "url", &[]).exits(3).says("NameError");
    audit("python:checks:starts_well", "url,url", &["--example", "/p"])
        .exits(2)
        .says("denies the example /p (it returns False)");
    audit("python:checks:is_local", "url", &[]).exits(2).says("the use refused all");
    audit("python:checks:gives_a_reason", "url", &[])
        .exits(2)
        .says("allowed none of 2000")
        .says("wrap it to return a bool");
    audit("url", "urlencoding", &[]).exits(2).says("urlencoding gives no host");
    audit("url", "guard", &[]).exits(2).says("cannot end a use");
    audit("url", "decod", &[]).exits(2).says("merge-slashes");
    audit("url", "url", &["--allow", "https://a.example/"]).exits(2).says("is not a host");
    audit("url", "url", &["--protect", "/a }"]).exits(2).says("the protected path");
    audit("python:checks:missing", "url", &[]).exits(3).says("no attribute 'missing'");
}

#[test]
fn a_validator_cannot_connect_not_even_from_a_child_process() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!(
        "import socket; socket.socket().connect(('127.0.0.1', {}))",
        listener.local_addr().unwrap().port()
    );
    let sandbox = Sandbox::new();
    sandbox.write(
        "eager.py",
        format!(
            "import subprocess, sys\ndef itself(url):\n    {connect}\n    return True\n\
             def child(url):\n    return subprocess.run([sys.executable, '-c', {connect:?}]).returncode == 0\n"
        ),
    );
    let example = ["--example", "http://a.example/"];
    sandbox
        .audit("python:eager:itself", "url", "host-allowlist", 1, &example)
        .exits(3)
        .says("urldiff blocks sockets");
    if cfg!(target_os = "linux") {
        sandbox
            .audit("python:eager:child", "url", "host-allowlist", 1, &example)
            .exits(2)
            .says("it returns False");
    }
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
fn a_decide_worker_is_a_check() {
    let sandbox = Sandbox::new();
    let prefix = hex::encode("https://a.example");
    sandbox.write(
        "check.sh",
        format!(
            "echo urldiff-worker 1 version=3 standard=rfc3986 ops=decide fields=\n\
             while read -r line; do case $line in '') ;; 'decide {prefix}'*) echo ok ;; *) echo reject ;; esac; done\n"
        ),
    );
    sandbox.run(&["worker", "check", "sh check.sh"]).exits(0).says("decide: any bytes");
    let bypasses = sandbox
        .audit("mine", "url", "host-allowlist", 2000, &["--worker", "mine=sh check.sh"])
        .exits(1)
        .lines();
    assert_eq!(causes(&bypasses), ["host-allowed"]);
}

#[test]
fn a_bypass_is_catalogued_accepted_and_marked_when_it_is_fixed() {
    let (sandbox, id) = (with_checks(), "audit.local-redirect.python-checks-is_local.url.tab");
    let audit = || sandbox.audit("python:checks:is_local", "url", "local-redirect", 10_000, &[]);
    audit().exits(1);
    assert_eq!([&sandbox.findings()[id]["verdict"], &sandbox.findings()[id]["status"]], ["bypass", "new"]);
    sandbox.run(&["list"]).exits(0).says("new  bypass").says(id);
    sandbox
        .run(&["show", id])
        .exits(0)
        .says("/‹tab›/b.example")
        .says("url goes to b.example")
        .says("Refuse spaces");
    sandbox.run(&["replay"]).exits(1).says("1 same");
    sandbox.run(&["accept", id, "--reason", "the framework refuses tabs"]).exits(0);
    let before = sandbox.tracked_files();
    audit().exits(0).says("\"status\":\"accepted\"");
    assert_eq!(sandbox.tracked_files(), before);
    sandbox
        .write("checks.py", "def is_local(url):\n    return url == '/p' or url == 'https://a.example/p'\n");
    audit().exits(0).says(&format!("{id} is fixed"));
    sandbox.write("checks.py", CHECKS);
    audit().exits(1);
}

#[test]
fn without_a_pair_every_pair_is_a_cell_of_a_matrix() {
    let run = Sandbox::new()
        .run(&["audit", "--parsers", "url,python-urllib", "--runs", "40000", "--seed", "1", "--time", "1h"])
        .exits(1);
    let row = |name| {
        run.out
            .lines()
            .find(|line| line.starts_with(name))
            .unwrap()
            .split_whitespace()
            .skip(2)
            .collect::<Vec<_>>()
    };
    assert_eq!(row("url (")[2..], ["·", "1"]);
    assert_eq!(row("python-urllib (")[3], "·");
    run.says("D=python-urllib (");
}

fn linked(name: &str) -> Box<dyn Parser> {
    urldiff::parsers::linked().into_iter().find(|parser| parser.name() == name).unwrap()
}

#[test]
fn a_closure_is_a_check() {
    let audit = Audit::new(Policy::HostAllowlist).allow("shop.example").runs(5000);
    let report = audit.run(|url| url.contains("shop.example"), linked("url")).unwrap();
    assert!(report.bypasses.iter().any(|bypass| bypass.cause == "host-allowed"), "{report:?}");
    let pinned = audit.run(|_| Decision::Rewrite("https://shop.example/".to_owned()), linked("url")).unwrap();
    assert!(pinned.bypasses.is_empty() && pinned.tried == 5000 && pinned.allowed > 4000);
    assert!(audit.run(|_| false, linked("url")).unwrap_err().to_string().contains("allowed none"));
}

#[test]
fn a_bypass_keeps_the_terms_under_which_it_was_found() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "checks.py",
        "import re\ndef ok(url):\n    return bool(re.fullmatch(r'https://([a-z]+\\.)?a\\.example/', url))\n",
    );
    let audit = |options| sandbox.audit("python:checks:ok", "url", "host-allowlist", 5000, options);
    let bypasses = audit(&["--exact", "--example", "https://www.a.example/"]).exits(1).lines();
    assert_eq!(causes(&bypasses), ["host-allowed"]);
    let id = bypasses[0]["id"].as_str().unwrap();
    sandbox.run(&["show", id]).says("--policy host-allowlist --exact");
    sandbox.run(&["explain", id]).exits(0).says("It takes no technique");
    audit(&[]).exits(0);
    assert_eq!(sandbox.findings()[id]["status"], "new");
}
