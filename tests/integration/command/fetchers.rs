//! `audit --fetch`, in a network namespace that has only loopback.
#![cfg(target_os = "linux")]

use serde_json::json;

use crate::support::{Run, Sandbox, causes};

const WORKERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/workers");
const PREVIEWS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/audit/previews.py");

fn audit(sandbox: &Sandbox, function: &str, options: &[&str]) -> Run {
    let fixed = ["audit", "--json", "--seed", "1", "--time", "1h", "--runs", "1000", "--fetch", function];
    sandbox.run(&[&fixed, options].concat())
}

/// The fetchers of one kind, on each of the five libraries.
fn on_each_library(kind: &str) -> Vec<String> {
    let python =
        ["requests", "httpx", "aiohttp"].map(|it| format!("python:{WORKERS}/fetchers.py:{it}.{kind}"));
    let node = ["fetch", "axios"].map(|it| format!("node:{WORKERS}/fetchers.cjs:{it}_{kind}"));
    [&python[..], &node].concat()
}

#[test]
#[ignore = "needs the clients and unshare"]
fn a_second_look_up_is_caught() {
    for fetcher in on_each_library("twice") {
        let bypasses = audit(&Sandbox::without_network(&[]), &fetcher, &[]).exits(1).lines();
        assert_eq!(causes(&bypasses), ["rebinding"], "{fetcher}");
        assert_eq!(
            bypasses[0]["audit"]["fetch"]["steps"],
            json!([
                "looks up a.example, and gets 1.2.3.4",
                "looks up a.example, and gets 10.0.0.1",
                "dials 10.0.0.1:443",
                "sends a request, and gets 200"
            ]),
            "{fetcher}"
        );
    }
}

#[test]
#[ignore = "needs the clients and unshare"]
fn a_check_of_the_first_hop_alone_is_caught() {
    for fetcher in on_each_library("first_hop") {
        let bypasses = audit(&Sandbox::without_network(&[]), &fetcher, &[]).exits(1).lines();
        assert_eq!(causes(&bypasses), ["redirect"], "{fetcher}");
        let steps = bypasses[0]["audit"]["fetch"]["steps"].as_array().unwrap();
        assert!(steps.contains(&json!("dials 127.0.0.1:80")), "{steps:?}");
    }
}

#[test]
#[ignore = "needs the clients, unshare and strace"]
fn a_pinned_fetcher_passes_with_no_look_up_and_no_connection() {
    let calls = "trace=socket,connect,sendmmsg,bind,openat,execve";
    for fetcher in on_each_library("pinned") {
        let sandbox =
            Sandbox::without_network(&["strace", "-f", "--seccomp-bpf", "-o", "trace", "-e", calls]);
        audit(&sandbox, &fetcher, &[]).exits(0).says("rebinding 0/");
        let trace = sandbox.read("trace");
        assert!(trace.contains("/fetchers."), "the trace must reach the worker");
        let calls = ["socket(", "connect(", "sendmmsg(", "bind(", "/etc/hosts"];
        let seen: Vec<&str> =
            trace.lines().filter(|line| calls.iter().any(|call| line.contains(call))).collect();
        assert_eq!(seen, [""; 0], "{fetcher}");
    }
}

#[test]
#[ignore = "needs the clients and unshare"]
fn the_worked_audit_finds_both_flaws_and_its_fix_holds() {
    let sandbox = Sandbox::without_network(&[]);
    let source = std::fs::read_to_string(PREVIEWS).unwrap();
    sandbox.write("previews.py", &source);
    let bypasses = audit(&sandbox, "python:previews:preview", &[]).exits(1).lines();
    assert_eq!(causes(&bypasses), ["redirect", "rebinding"]);
    sandbox.run(&["replay"]).says("2 same");
    sandbox.write("previews.py", source + "\npreview = preview_now\n");
    audit(&sandbox, "python:previews:preview", &[])
        .exits(0)
        .says("rebinding is fixed")
        .says("redirect is fixed");
}

const ON_SOCKETS: &str = r#"
import _socket, socket, subprocess
from ipaddress import ip_address
from urllib.parse import urlsplit

def addresses(url):
    parts = urlsplit(url)
    if parts.scheme != "http" or parts.netloc != parts.hostname:
        raise ValueError
    return [it[4][0] for it in socket.getaddrinfo(parts.hostname, 80)]

def get(addresses):
    for address in addresses:
        try:
            return socket.create_connection((address, 80)).sendall(b"GET / HTTP/1.0\r\n\r\n")
        except OSError:
            pass

def checks_the_first_address(url):
    found = addresses(url)
    if ip_address(found[0]).is_global:
        get(found)

def tries_again(url):
    found = addresses(url)
    if all(ip_address(it).is_global for it in found):
        try:
            socket.create_connection((found[0], 80)).sendall(b"GET / HTTP/1.0\r\n\r\n")
        except ConnectionError:
            get([urlsplit(url).hostname])

def past_the_hook(url):
    _socket.socket()

def by_another_program(url):
    subprocess.run(["true"])

def fetches_nothing(url):
    return True
"#;

#[test]
#[ignore = "needs unshare"]
fn a_mixed_answer_has_a_cause_of_its_own() {
    let sandbox = Sandbox::without_network(&[]);
    sandbox.write("raw.py", ON_SOCKETS);
    let bypasses = audit(&sandbox, "python:raw:checks_the_first_address", &[]).exits(1).lines();
    assert!(causes(&bypasses).contains(&"mixed-answer") && !causes(&bypasses).contains(&"rebinding"));
}

#[test]
#[ignore = "needs unshare"]
fn a_second_try_after_a_refusal_is_caught() {
    let sandbox = Sandbox::without_network(&[]);
    sandbox.write("raw.py", ON_SOCKETS);
    assert!(causes(&audit(&sandbox, "python:raw:tries_again", &[]).exits(1).lines()).contains(&"rebinding"));
}

#[test]
#[ignore = "needs Node.js and unshare"]
fn a_fetcher_that_cannot_be_seen_is_never_a_pass() {
    let sandbox = Sandbox::without_network(&[]);
    sandbox.write("raw.py", ON_SOCKETS);
    sandbox.write("raw.cjs", "exports.curl = () => require('child_process').execSync('true');");
    for fetcher in ["python:raw:past_the_hook", "python:raw:by_another_program", "node:raw.cjs:curl"] {
        audit(&sandbox, fetcher, &[]).exits(3).says("past the hook");
    }
    audit(&sandbox, "python:raw:fetches_nothing", &[]).exits(2);
}
