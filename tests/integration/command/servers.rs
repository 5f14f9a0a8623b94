//! Real servers. These tests need nginx, Apache and HAProxy, so they run only with `--ignored`.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::json;

use super::plain_site::Site;
use crate::support::{self, Sandbox, causes};

const CORRECTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/audit/haproxy.cfg");

/// HAProxy in front of nginx.
fn site(rules: &str) -> Site {
    let mut site = Site::new();
    let inner = site.nginx("location /admin { return 200 secret; } location / { return 200 public; }");
    site.haproxy(rules, inner);
    site
}

#[test]
#[ignore = "needs the servers"]
fn a_deny_rule_in_haproxy_lets_requests_through_to_nginx_until_it_is_corrected() {
    let sandbox = Sandbox::new();
    let bypasses = sandbox.audit("haproxy", "nginx", "path-prefix", 10_000, &[]).exits(1).lines();
    assert!(["doubled-slash", "dot-segment", "escape"].iter().all(|cause| causes(&bypasses).contains(cause)));
    let naive = site("http-request deny if { path_beg /admin }");
    let corrected = site(&std::fs::read_to_string(CORRECTED).unwrap());
    assert!(naive.get("/admin").starts_with("HTTP/1.1 403") && corrected.get("/p").ends_with("public"));
    for witness in bypasses.iter().flat_map(|bypass| [&bypass["witness"], &bypass["effect"]["witness"]]) {
        assert!(naive.get(witness.as_str().unwrap()).ends_with("secret"), "{witness}");
        assert!(corrected.get(witness.as_str().unwrap()).starts_with("HTTP/1.1 403"), "{witness}");
    }
    let rules = ["--rules", &format!("haproxy={CORRECTED}")];
    sandbox.audit("haproxy", "nginx", "path-prefix", 30_000, &rules).exits(0).says("doubled-slash is fixed");
}

#[test]
#[ignore = "needs the servers"]
fn each_server_gives_its_own_reading_and_a_line_end_is_never_sent() {
    let inputs = ["/a/..%2fb?q", "/a//%61%0d%0ab", "/a\r\nb", "http://a.example/", "/%", "/after"];
    let batch: String = inputs.iter().map(|input| format!("{}\n", json!({"input": input}))).collect();
    let comparisons = Sandbox::new()
        .feed(&["compare", "--batch", "--parsers", "nginx,apache,haproxy"], batch.as_bytes())
        .lines();
    let readings = |server: &str| {
        let reading = |comparison: &serde_json::Value| {
            let reading = &comparison["readings"][server];
            reading["path"].as_str().or(reading["outcome"].as_str()).unwrap().to_owned()
        };
        comparisons.iter().map(reading).collect::<Vec<_>>()
    };
    assert_eq!(readings("nginx"), ["/b", "/a/a\r\nb", "skipped", "/", "rejected", "/after"]);
    assert_eq!(readings("apache"), ["rejected", "/a/a\r\nb", "skipped", "/", "rejected", "/after"]);
    assert_eq!(readings("haproxy"), ["/a/..%2fb", "/a//%61%0d%0ab", "skipped", "/", "/%", "/after"]);
}

#[test]
#[ignore = "needs the servers"]
fn what_nginx_forwards_follows_the_users_rules() {
    let sandbox = Sandbox::new();
    let audit = |rules: &str| {
        sandbox.write("rules.conf", rules);
        sandbox.audit("http", "nginx,matchit", "path-prefix", 3000, &["--rules", "nginx=rules.conf"])
    };
    audit("location / { proxy_pass http://backend; }").exits(0);
    assert!(
        causes(&audit("location / {\n  proxy_pass http://backend/; # normalizes\n}").exits(1).lines())
            .contains(&"doubled-slash")
    );
    audit("if ($uri ~ '^/admin(/|$)') { return 403; }\nlocation / { proxy_pass http://backend/; }")
        .exits(2)
        .says("A stage that denies belongs in --check");
    sandbox.audit("nginx", "matchit", "path-prefix", 3000, &["--rules", "nginx=rules.conf"]).exits(0);
    audit("location /public/ { proxy_set_header Host $host; proxy_pass http://backend/public/; }\nlocation = /- { proxy_pass http://backend; }").exits(2);
    audit("return;")
        .exits(2)
        .says("invalid number of arguments in \"return\" directive in line 1 of the rules");
}

#[test]
#[ignore = "needs the servers"]
fn the_search_starts_from_the_paths_in_the_rules() {
    let sandbox = Sandbox::new();
    let audit = |server: &str, rules: &str| {
        sandbox.write("rules", rules);
        sandbox.audit(server, "matchit", "path-prefix", 1000, &["--rules", &format!("{server}=rules")])
    };
    for (server, rules, cause, witness) in [
        (
            "haproxy",
            "http-request deny if { path_beg /admin }\nhttp-request replace-path ^/api/(.*) /\\1",
            "rewritten-after-check",
            "/api/admin",
        ),
        (
            "nginx",
            "location /admin { deny all; } location /api { proxy_pass http://backend/; }",
            "rewritten-after-check",
            "/apiadmin",
        ),
        ("nginx", "location /public/ { proxy_pass http://backend; }", "dot-segment", "/admin/../public/"),
    ] {
        let bypasses = audit(server, rules).exits(1).lines();
        assert!(
            bypasses.iter().any(|bypass| bypass["cause"] == cause && bypass["witness"] == witness),
            "{bypasses:?}"
        );
    }
    audit("haproxy", "acl is_admin path_beg /admin\nhttp-request deny if is_admn")
        .exits(2)
        .says("line 2 of the rules");
}

fn descendants(pid: &str) -> Vec<String> {
    let tasks = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: Vec<String> =
        tasks.filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok()).collect();
    lists
        .iter()
        .flat_map(|list| list.split_whitespace())
        .flat_map(|child| [vec![child.to_owned()], descendants(child)].concat())
        .collect()
}

#[test]
#[ignore = "needs the servers"]
fn an_ordinary_user_can_start_them_and_a_kill_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    std::fs::set_permissions(sandbox.path(""), std::fs::Permissions::from_mode(0o777)).unwrap();
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_urldiff"))
            .arg(sandbox.path("urldiff"))
            .status()
            .unwrap()
            .success()
    );
    let mut command = Command::new(sandbox.path("urldiff"));
    command.args(["compare", "--batch", "--parsers", "nginx,apache,haproxy"]).current_dir(sandbox.path(""));
    command
        .env("TMPDIR", sandbox.path(""))
        .env("PATH", "/usr/bin:/bin")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    if std::fs::metadata(sandbox.path("")).unwrap().uid() == 0 {
        command.uid(65_534).gid(65_534);
    }
    let (mut run, mut line) = (command.spawn().unwrap(), String::new());
    writeln!(run.stdin.as_mut().unwrap(), r#"{{"input": "/p"}}"#).unwrap();
    BufReader::new(run.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line.matches(r#""serialized":"/p""#).count(), 5, "{line}");
    let pids = descendants(&run.id().to_string());
    let names: String =
        pids.iter().filter_map(|pid| std::fs::read_to_string(format!("/proc/{pid}/comm")).ok()).collect();
    assert!(["nginx", "apache2", "haproxy"].iter().all(|name| names.contains(name)), "{names}");
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(support::have_ended(&pids));
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}
