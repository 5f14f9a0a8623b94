//! Publicly reported differences that today's crates still show: a bug blames its crate, and a
//! difference between the standards blames nobody. Inputs are rewritten with neutral names.

use serde_json::json;

use crate::support::{Sandbox, ids};

/// The report, the input, its base, and the findings that the input must give.
#[rustfmt::skip]
const CASES: &[(&str, &str, Option<&str>, &[&str])] = &[
    ("servo/rust-url#1113", "https://a.example/a/c:/..", None, &["parse.path.url.drive-segment-kept"]),
    ("servo/rust-url#1130", "..", Some("x://a.example/y/C:/"), &["resolve.path.url.drive-segment-kept"]),
    ("servo/rust-url#1114", "file:..", Some("file:///w:/a:"), &["resolve.path.url.drive-glued-to-reference", "resolve.path.fluent-uri.rootless-dots-kept"]),
    ("url's expected failures", "file:////x", None, &["parse.path.url.file-slashes-collapsed"]),
    ("url's expected failures", "///b.example/p", Some("http://a.example/"), &["resolve.acceptance.url.third-slash-refused"]),
    ("servo/rust-url#552", "http://a\"b.example/", None, &["parse.acceptance.stray-byte"]),
    ("seanmonstar/reqwest#530", "http://{a}.example/", None, &["parse.acceptance.stray-byte"]),
    ("servo/rust-url#892", "http://192.513/p", None, &["parse.host.ipv4-number"]),
    ("servo/rust-url#613", "a.example:3000", None, &["parse.scheme.authority-form"]),
    ("servo/rust-url#28", "http://a.example:80/", None, &["parse.port.default-port"]),
    ("servo/rust-url#581", "udp://:2223", None, &["parse.acceptance.empty-host"]),
    ("hyperium/http#509", "http://a.example:-9933/", None, &["parse.port.http.bad-port-dropped"]),
    ("hyperium/http#861", "http://[zz]/", None, &["parse.host.http.ip-literal-unchecked"]),
    ("hyperium/http#696", "file:///a/b", None, &["parse.acceptance.http.empty-host-refused"]),
    ("hyperium/http#528", "http://%61.example/", None, &["parse.acceptance.http.escaped-host-refused"]),
    ("hyperium/http#666", "a.example/p", None, &["parse.acceptance.target-not-relative"]),
    ("hyperium/http#300", "//a.example/p", None, &["parse.host.origin-form-slashes"]),
    // Reported as a difference by design, which it is. Beside it, http leaves its own grammar.
    ("servo/rust-url#1041", "ws:/a.example", None, &["parse.host.missing-slashes", "parse.acceptance.http.no-authority-refused"]),
    ("servo/rust-url#541", "http://a.example/?k[]=1", None, &["parse.acceptance.stray-byte", "parse.query.http.punctuation-accepted"]),
    ("yescallop/fluent-uri-rs#34", "file:///a/[b]/c", None, &["parse.acceptance.stray-byte"]),
    // Reported as by design, but the standard that the crate claims says otherwise.
    ("ada-url/ada#1137", "http://xn--a.example/", None, &["parse.acceptance.url.ascii-punycode-checked"]),
    ("hyperium/http#469", "unix:/a/b", None, &["parse.acceptance.http.no-authority-refused"]),
    ("hyperium/http#306", "a.example", None, &["parse.host.http.bare-host"]),
    ("hyperium/http#775", "http://a.example/p#f", None, &["parse.fragment.http.fragment-ignored"]),
    ("hyperium/http#343", "http://[fe80::1%25e0]/", None, &["parse.host.http.zone-id-accepted"]),
    ("hyperium/http#474", "http://a.example/{\"k\"}", None, &["parse.path.http.punctuation-accepted"]),
    // These lie in functions that `parse` does not call. The first two are by design, as tested below.
    ("servo/rust-url#219", "http://a.example/?k=%FF", None, &[]),
    ("servo/rust-url#416", "http://a.example/?k=a+b%2Bc", None, &[]),
    ("servo/rust-url#973", "http://u@a.example/", None, &[]),
];

#[test]
fn each_report_blames_the_right_parser_and_no_other() {
    let batch: String = CASES
        .iter()
        .map(|(_, input, base, _)| format!("{}\n", json!({"input": input, "base": base})))
        .collect();
    let comparisons = Sandbox::new().feed(&["compare", "--batch"], batch.as_bytes()).exits(1).lines();
    assert_eq!(comparisons.len(), CASES.len());
    for ((source, _, _, expected), comparison) in CASES.iter().zip(&comparisons) {
        let found = ids(comparison);
        assert!(expected.iter().all(|id| found.contains(id)), "{source}: {found:?}");
        for finding in
            comparison["findings"].as_array().unwrap().iter().filter(|finding| !finding["at_fault"].is_null())
        {
            // http refuses every file URL without a host, whatever else the report is about.
            let is_aside = finding["id"] == "parse.acceptance.http.empty-host-refused"
                || finding["stance"] == "permitted";
            assert!(
                is_aside || expected.iter().any(|id| finding["id"] == *id),
                "{source}: {}",
                finding["id"]
            );
        }
    }
}

#[test]
fn the_reports_on_decoding_blame_nobody() {
    let compare = |op, input| {
        Sandbox::new()
            .run(&["compare", "--json", "--parsers", "form-urlencoded,percent-encoding", "--op", op, input])
            .lines()
            .remove(0)
    };
    assert_eq!(
        ids(&compare("query", "k=%FF")),
        [
            "query.pairs.replacement-character",
            "query.chosen.replacement-character",
            "query.acceptance.not-utf8"
        ]
    );
    let (form, plain) = (compare("query", "k=a+b%2Bc"), compare("percent", "a+b%2Bc"));
    assert_eq!(
        [
            &form["readings"]["form-urlencoded"]["pairs"][0][1],
            &plain["readings"]["percent-encoding"]["decoded"]
        ],
        ["a b+c", "a+b+c"]
    );
    assert!(ids(&form).is_empty() && ids(&plain).is_empty());
}
