//! Real HTTP clients, and validators in Node.js. What needs more than Python runs only with `--ignored`.

use std::process::Command;

use serde_json::json;

use crate::support::{Sandbox, causes};

const CLIENTS: [&str; 8] = [
    "python-requests",
    "python-urlopen",
    "python-httpx",
    "python-aiohttp",
    "node-fetch",
    "node-http",
    "node-axios",
    "go-http",
];
const WEBHOOKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/audit/webhooks.py");

#[test]
#[ignore = "needs the clients"]
fn each_reads_what_it_would_dial() {
    // In the order of `CLIENTS`, with `-` for a rejection.
    for (input, expected) in [
        ("https://a.example/", &["a.example:443"; 8].join(" ")[..]),
        ("http://[::1]:81/", &["[::1]:81"; 8].join(" ")),
        ("file:///no/such/file", "- - - - - - - -"),
        ("data:,text", "- - - - - - - -"),
        ("http://a:0/", "a:80 a:0 a:80 a:0 a:0 a:0 a:0 a:0"),
        ("http://a:65558/", "- a:22 a:22 - - - - -"),
        ("http:///b", "- - - - b:80 localhost:80 b:80 -"),
        ("http://b%3a81/", "b%3A81:80 b:81 b%3a81:80 b%3a81:80 - b:80 - -"),
    ] {
        let comparison = Sandbox::new()
            .run(&["compare", "--json", "--parsers", &CLIENTS.join(","), input])
            .lines()
            .remove(0);
        let dialed = CLIENTS.map(|client| match &comparison["readings"][client] {
            reading if reading["outcome"] == json!("accepted") => {
                format!("{}:{}", reading["host"].as_str().unwrap(), reading["port"].as_str().unwrap())
            }
            reading => reading["outcome"].as_str().unwrap().replace("rejected", "-"),
        });
        assert_eq!(dialed.join(" "), expected, "{input}");
    }
}

#[test]
#[ignore = "needs the clients"]
fn the_worked_audit_finds_the_backslash_and_its_fix_holds() {
    let audit = |function| {
        Sandbox::new().audit(
            &format!("python:{WEBHOOKS}:{function}"),
            "python-requests",
            "host-allowlist",
            40_000,
            &[],
        )
    };
    let bypasses = audit("is_allowed").exits(1).lines();
    assert_eq!(causes(&bypasses), ["backslash"]);
    assert_eq!(bypasses[0]["effect"]["witness"], "https://b.example\\@a.example");
    audit("is_allowed_now").exits(0);
}

#[test]
#[ignore = "needs Node.js"]
fn a_node_function_is_a_check_and_resolves_by_the_table() {
    let sandbox = Sandbox::new();
    sandbox.write("old.cjs", "exports.check = (url) => require('url').parse(url).hostname === 'a.example';");
    sandbox.write(
        "new.mjs",
        "import { lookup } from 'node:dns/promises';
         export async function check(url) { console.log(url); return (await lookup(new URL(url).hostname)).address !== '10.0.0.1'; }",
    );
    assert!(
        causes(
            &sandbox
                .audit("node:old.cjs:check", "node-fetch", "host-allowlist", 20_000, &[])
                .exits(1)
                .lines()
        )
        .contains(&"escaped-dots")
    );
    let bypasses = sandbox.audit("node:new.mjs:check", "url", "public-address", 2000, &[]).exits(1).lines();
    assert!(
        causes(&bypasses).contains(&"loopback-allowed")
            && !causes(&bypasses).contains(&"resolved-name-allowed")
    );
}

/// Its stand-in for requests goes past the hook, to a function that the block then refuses.
#[test]
fn a_release_whose_hook_does_not_fire_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "site/requests.py",
        "import socket\n__version__ = '9.0'\nRequestException = ValueError\n\
         class Session:\n    def get(self, url):\n        socket.socket()\n",
    );
    let output = sandbox
        .command(&["compare", "a", "--parsers", "python-requests"])
        .env("PYTHONPATH", sandbox.path("site"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the hook does not fire in requests 9.0"));
}

#[test]
#[ignore = "needs the clients and strace"]
fn no_client_makes_a_socket_or_looks_a_name_up() {
    let sandbox = Sandbox::new();
    sandbox.write("any.py", "def check(url):\n    return True\n");
    for client in CLIENTS {
        let audit = sandbox.command(&[
            "audit",
            "--check",
            "python:any:check",
            "--use",
            client,
            "--runs",
            "1000",
            "--seed",
            "1",
            "--time",
            "1h",
        ]);
        let mut strace = Command::new("strace");
        strace.args([
            "-f",
            "--seccomp-bpf",
            "-o",
            "trace",
            "-e",
            "trace=socket,connect,sendto,sendmmsg,bind,openat,execve",
        ]);
        strace.arg(audit.get_program()).args(audit.get_args()).current_dir(sandbox.path(""));
        assert_eq!(strace.output().unwrap().status.code(), Some(1), "{client}");
        let trace = sandbox.read("trace");
        assert!(trace.contains("clients.") || trace.contains("nethttp."), "the trace must reach the worker");
        // An event loop wakes itself with a `sendto` that has no address.
        let calls = ["socket(", "connect(", "sa_family", "sendmmsg(", "bind(", "/etc/hosts"];
        let seen: Vec<&str> =
            trace.lines().filter(|line| calls.iter().any(|call| line.contains(call))).collect();
        assert_eq!(seen, [""; 0], "{client}");
    }
}
