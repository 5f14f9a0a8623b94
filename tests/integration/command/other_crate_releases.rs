//! Other releases of a crate. These tests fetch and build crates, so they run only with `--ignored`.

use std::process::Command;

use serde_json::Value;

use crate::support::{Sandbox, ids};

const COUNTED: [&str; 10] =
    ["--json", "--op=parse", "--runs", "40000", "--jobs", "1", "--seed", "1", "--time", "1h"];

#[test]
#[ignore = "builds releases from the registry"]
fn an_upgrade_of_url_escapes_the_caret_and_a_release_equals_itself() {
    let diff = |old, new| Sandbox::new().run(&[&["diff", old, new], &COUNTED[..]].concat());
    let is_caret = |change: &Value| {
        change["old"]["value"] == "/^" && change["new"]["value"] == "/%5E" && change["change"] == "fixed"
    };
    assert!(diff("url@2.5.2", "url@2.5.9").exits(1).lines().iter().any(is_caret));
    assert_eq!(diff("url@2.5.2", "url@2.5.2").exits(0).out, "");
    assert_eq!(diff("url@2.5.9", "url").exits(0).out, "");
}

#[test]
#[ignore = "builds releases from the registry"]
fn old_releases_have_the_bugs_of_their_time() {
    for (release, input, start) in [
        ("url@2.2.0", "x:/a/..//b", "parse.crash.url@2.2.0.unexplained-panic"),
        ("http@0.2.1", "http://[]@[", "parse.crash.http@0.2.1.unexplained-panic"),
        ("url@2.5.2", "http://xn--a-.example/", "parse.host.url@2.5.2."),
        ("url@2.2.1", "http://xn--f\u{34A}-PTP.example/", "parse.crash.url@2.2.1.unexplained-hang"),
    ] {
        let comparison = Sandbox::new()
            .run(&["compare", "--json", "--parsers", release, input])
            .exits(1)
            .lines()
            .remove(0);
        assert!(ids(&comparison).iter().any(|id| id.starts_with(start)), "{comparison}");
        assert_eq!(comparison["versions"][release], release.split_once('@').unwrap().1);
    }
}

#[test]
#[ignore = "builds a crate with dependencies from the registry"]
fn a_users_crate_is_compared_between_a_commit_and_its_folder() {
    let sandbox = Sandbox::new();
    let example = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/rust-parser");
    for file in ["Cargo.toml", "src/lib.rs", "adapter.rs", "urldiff.toml"] {
        sandbox.write(file, std::fs::read(example.join(file)).unwrap());
    }
    let identity = ["-c", "user.name=test", "-c", "user.email=test@a.example"];
    for arguments in [&["init", "-b", "main"][..], &["add", "."], &["commit", "-m", "Start"]] {
        let git = Command::new("git")
            .current_dir(sandbox.path(""))
            .args(identity)
            .args(arguments)
            .output()
            .unwrap();
        assert!(git.status.success(), "{git:?}");
    }
    sandbox.write("urls.txt", "http://u@v@a.example/\n");
    let diff = || sandbox.run(&["diff", "tiny@git:main", "tiny@path:.", "urls.txt", "--json"]);
    diff().exits(0);
    sandbox.write("src/lib.rs", sandbox.read("src/lib.rs").replace("split_once('@')", "rsplit_once('@')"));
    let change = diff().exits(1).lines().remove(0);
    assert_eq!(
        [&change["change"], &change["old"]["value"], &change["new"]["value"]],
        ["neither", "v@a.example", "a.example"]
    );
    sandbox.run(&["diff", "tiny@git:nowhere", "tiny"]).exits(3).says("no revision \"nowhere\"");
}
