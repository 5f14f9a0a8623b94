//! `set`, `relative`, `inspect` and modes, on publicly reported faults.

use serde_json::{Value, json};

use crate::support::{Sandbox, ids};

fn compare(parsers: &str, op: &str, base: Option<&str>, input: &str) -> Value {
    let line = json!({"input": input, "base": base}).to_string();
    Sandbox::new()
        .feed(&["compare", "--batch", "--parsers", parsers, "--op", op], line.as_bytes())
        .lines()
        .remove(0)
}

/// The faults that blame somebody.
fn faults(comparison: &Value) -> Vec<&str> {
    let findings = comparison["findings"].as_array().unwrap().iter();
    let mut faults: Vec<&str> =
        findings.filter(|it| !it["at_fault"].is_null()).map(|it| it["fault"].as_str().unwrap()).collect();
    faults.sort();
    faults.dedup();
    faults
}

/// servo/rust-url#1144
#[test]
fn url_empties_a_host_behind_credentials() {
    let comparison = compare("url,ada", "set", Some("x://u@a.example/"), "hostname=");
    assert_eq!(comparison["readings"]["url"]["serialized"], "x://u@/");
    assert_eq!(comparison["readings"]["whatwg"]["serialized"], "x://u@a.example/");
    assert_eq!(faults(&comparison), ["url.host-emptied"]);
}

#[test]
fn a_path_that_becomes_a_host_is_high() {
    let comparison = compare("url,ada", "set", Some("x:/"), "pathname=//p");
    assert_eq!(comparison["readings"]["url+quirks"]["serialized"], "x://p");
    assert_eq!(comparison["readings"]["ada"]["serialized"], "x:/.//p");
    let findings = comparison["findings"].as_array().unwrap();
    assert!(findings.iter().any(|it| it["component"] == "host" && it["severity_here"] == "high"));
    assert!(faults(&comparison).iter().all(|fault| fault.starts_with("url.")), "{comparison}");
}

#[test]
fn dots_near_what_looks_like_a_drive_have_a_cause() {
    for change in ["pathname=aa:\t.", "pathname=.//./a|"] {
        let comparison = compare("url", "set", Some("file:"), change);
        assert!(faults(&comparison).contains(&"url.first-file-segment-stuck"), "{comparison}");
    }
}

#[test]
fn an_ordinary_change_blames_nobody() {
    let changes = [
        "protocol=https",
        "hostname=b.example",
        "port=81",
        "pathname=/q",
        "search=r",
        "hash=s",
        "username=u",
    ];
    for change in changes {
        let comparison = compare("url,ada,http", "set", Some("http://a.example/p"), change);
        assert_eq!(faults(&comparison), [""; 0], "{change}");
    }
    Sandbox::new()
        .run(&["compare", "--op", "set", "--base", "http://a.example/", "hots=b"])
        .exits(2)
        .says("hostname");
}

/// curl/curl#23027
#[test]
#[ignore = "needs libcurl"]
fn curl_keeps_a_number_that_parsing_makes_an_address() {
    let comparison = compare("curl,ada", "set", Some("http://a.example/"), "hostname=0x1020304");
    assert_eq!(faults(&comparison), ["curl.value-not-normalized"]);
    assert_eq!(comparison["readings"]["ada"]["host"], "1.2.3.4");
}

#[test]
#[ignore = "needs Ruby and Go"]
fn a_value_that_is_not_written_is_not_misread() {
    let comparison = compare("ruby", "set", Some("a:"), "port= ");
    assert!(faults(&comparison).contains(&"ruby.blank-port-is-zero"), "{comparison}");
    assert!(!faults(&comparison).contains(&"ruby.value-misread"), "{comparison}");
    // Nor is one that the path happens to hold.
    let comparison = compare("ruby", "set", Some("file:/1"), "port=1");
    assert!(!faults(&comparison).contains(&"ruby.value-misread"), "{comparison}");
    let comparison = compare("go", "set", Some("a::"), "pathname=:?");
    assert!(!faults(&comparison).contains(&"go.value-misread"), "{comparison}");
}

/// servo/rust-url#772
#[test]
fn make_relative_loses_an_empty_segment() {
    let comparison = compare("url", "relative", Some("https://a.example/"), "https://a.example//p");
    assert_eq!(comparison["readings"]["url"]["serialized"], "p");
    assert_eq!(ids(&comparison), ["relative.path.url.empty-segments-lost"]);
    assert_eq!(
        ids(&compare("url", "relative", Some("https://a.example/x/y"), "https://a.example/p?q")),
        [""; 0]
    );
}

/// servo/rust-url#973
#[test]
fn a_slice_of_url_contradicts_its_getters() {
    assert_eq!(faults(&compare("url", "inspect", None, "http://u@a.example/")), ["url.password-slice-is-at"]);
    assert_eq!(faults(&compare("url", "inspect", None, "http://u:p@a.example:81/p?q#f")), [""; 0]);
}

/// samscott89/serde_qs#176
#[test]
fn only_the_form_mode_of_serde_qs_minds_the_case_of_an_escape() {
    let query = |input| compare("serde-qs", "query", None, input);
    assert_eq!(query("a%5Bb%5D=1")["readings"]["serde-qs+form"]["nested"], json!({"a": {"b": "1"}}));
    for input in ["a%5bb%5d=1", "a%5Bb%5d=1", "a%5Bb%5d=1&c%5Bd%5D=2"] {
        let comparison = query(input);
        let found = ids(&comparison);
        assert!(found.contains(&"query.nested.serde-qs+form.small-escapes-are-text"), "{found:?}");
        assert!(
            !found.iter().any(|id| id.contains("unexplained") || id.contains("serde-qs.small")),
            "{found:?}"
        );
    }
}

#[test]
fn a_setter_is_judged_without_a_parser_beside_it() {
    let sandbox = Sandbox::new();
    let worker = r#"import sys
print("urldiff-worker 1 version=1 standard=rfc3986 ops=set fields=scheme,host,path,serialized", flush=True)
for words in filter(None, map(str.split, sys.stdin)):
    name, _, host = bytes.fromhex(words[1]).partition(b"=") if len(words) == 3 else (b"", b"", b"")
    reply = f"ok scheme=78 host={host.hex()} serialized={(b'x://' + host).hex()}"
    print(reply if name == b"hostname" else "skip", flush=True)
"#;
    sandbox.write("worker.py", worker);
    let set = |base, change| {
        sandbox.run(&[
            "compare",
            "--parsers=mine",
            "--worker=mine=python3 worker.py",
            "--op=set",
            "--base",
            base,
            change,
        ])
    };
    set("x://a.example", "hostname=b.example").exits(0);
    set("x://a.example/p", "hostname=b.example").exits(1).says("set.path.mine");
    set("x://a.example", "hostname=a.example@b.example").exits(1).says("set.host.mine.again");
}

#[test]
fn the_search_finds_them_from_an_empty_corpus() {
    let sandbox = Sandbox::new();
    let search = "fuzz --parsers url,serde-qs --op set,relative,inspect,query --no-seeds --jobs 1 --seed 1 --runs 20000 --time 1h";
    sandbox.run(&Vec::from_iter(search.split(' '))).exits(0);
    let findings = sandbox.findings();
    for fault in [
        "url.host-emptied",
        "url.empty-segments-lost",
        "url.password-slice-is-at",
        "serde-qs.small-escapes-are-text",
    ] {
        assert!(findings.values().any(|finding| finding["fault"] == fault), "{fault}");
    }
}
