//! `compare`, `minimize`, `explain`, `conform` and `parsers`, as a user runs them.

use serde_json::json;

use crate::support::{self, Sandbox, ids};

#[test]
fn the_table_shows_who_reads_which_host() {
    let run = Sandbox::new().run(&["compare", "http://a.example\\@b.example/"]).exits(1);
    let row = |name: &str| {
        run.out.lines().map(str::trim_start).find(|line| line.starts_with(name)).unwrap().to_owned()
    };
    assert!(row("url ").contains("*a.example "));
    assert!(row("plain split").contains(" b.example "));
    assert!(row("http ").contains("rejected"));
    assert!(run.out.contains("parse.host.backslash"));
}

#[test]
fn agreement_exits_zero_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&["compare", "https://a.example/p?q"]).exits(0).says("No difference.");
    assert!(sandbox.tracked_files().is_empty());
}

#[test]
fn json_has_the_documented_shape() {
    let sandbox = Sandbox::new();
    let comparison = &sandbox.run(&["compare", "--json", "http://0x7f.1/"]).exits(1).lines()[0];
    let strict = json!({"outcome": "accepted", "scheme": "http", "userinfo": null, "host": "0x7f.1", "port": null,
                        "path": "/", "query": null, "fragment": null, "serialized": "http://0x7f.1/"});
    assert_eq!(comparison["readings"]["strict"], strict);
    assert_eq!(comparison["readings"]["url"]["host"], "127.0.0.1");
    assert!(comparison["readings"]["http"].get("fragment").is_none());
    let finding = &comparison["findings"][0];
    let keys = ["id", "op", "component", "verdict", "at_fault", "cause", "severity", "status"]
        .map(|key| finding[key].clone());
    assert_eq!(
        json!(keys),
        json!([
            "parse.host.ipv4-number",
            "parse",
            "host",
            "standards-differ",
            null,
            "ipv4-number",
            "high",
            "accepted"
        ])
    );
    let refused = &sandbox.run(&["compare", "--json", "--parsers", "url", "/a b"]).lines()[0]["readings"];
    assert_eq!(refused["strict"]["error"], json!({"kind": "invalid-byte", "offset": 2}));
    assert_eq!(refused.as_object().unwrap().keys().collect::<Vec<_>>(), ["strict", "whatwg", "url"]);
}

#[test]
fn any_bytes_get_a_result_and_stay_text() {
    let sandbox = Sandbox::new();
    for input in [&b""[..], b"\0", b"http://a/\xff", b"x:\x1b[2J\x07", "x:\u{202e}\u{9b}\u{7f}".as_bytes()] {
        for flags in [&["compare"][..], &["compare", "--json"], &["minimize"]] {
            let run = sandbox.run(&[flags, &["--hex", &hex::encode(input)]].concat());
            assert!(run.status <= 1 && !run.out.is_empty(), "{input:?}");
            assert!(
                !run.out.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
                "{:?}",
                run.out
            );
        }
    }
    let comparison = &sandbox.run(&["compare", "--json", "--hex", "2fff"]).lines()[0];
    assert_eq!(
        (&comparison["input"], &comparison["readings"]["url"]["outcome"]),
        (&json!({"hex": "2fff"}), &json!("skipped"))
    );
}

#[test]
fn a_batch_goes_on_after_a_bad_line_and_stays_in_step() {
    let too_long = format!("{{\"input\": \"{}\"}}", "a".repeat((1 << 20) + 1));
    let lines = [
        "\u{FEFF}{\"input\": \"http://0/\"}\r",
        "",
        "http://a/",
        "{\"input\": 3}",
        "{\"input\": {\"hex\": \"f\"}}",
        &too_long,
        "{\"input\": {\"hex\": \"2e2e\"}, \"base\": \"x://a/c:/\"}",
    ];
    let run = Sandbox::new().feed(&["compare", "--batch"], lines.join("\n").as_bytes()).exits(2);
    let run = run
        .says("line 3: expected a JSON object")
        .says("line 4: expected a string or")
        .says("line 5: bad hex")
        .says("line 6: an input");
    let output = run.lines();
    assert_eq!(output.len(), 6);
    assert_eq!(ids(&output[0]), ["parse.host.ipv4-number"]);
    assert_eq!(output[1]["line"], 3);
    assert_eq!(ids(&output[5]), ["resolve.path.url.drive-segment-kept"]);
}

#[test]
fn bad_usage_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    for (arguments, message) in [
        (&["compare", "--parsers", "url,curly", "a"][..], "unknown parser \"curly\"; choose from url"),
        (&["compare", "--op", "resolve", "a"], "needs a base"),
        (&["compare", "--op", "parse", "--base", "x:", "a"], "takes no base"),
        (&["compare", "--op", "split", "a"], "unknown operation \"split\""),
        (&["compare", "--hex", "zz"], "is not hex"),
        (&["fuzz", "--time", "soon"], "expected a time"),
        (&["fuzz", "--dir", "file/results"], "cannot create file/results"),
        (&["show", "nothing"], "no finding \"nothing\""),
        (&["explain", "nothing"], "no cause \"nothing\""),
        (&["conform", "missing.json"], "cannot read missing.json"),
        (&["conform", "file"], "it is not JSON"),
    ] {
        sandbox.run(arguments).exits(2).says(message);
    }
}

#[test]
fn a_rare_bug_among_leniencies_is_minimized_as_that_bug() {
    let run = Sandbox::new().run(&["minimize", "--json", " HTTPS://0x7f.1:443\\a/./c:/..?q='#f"]);
    let found = run.lines();
    let witness =
        |id: &str| found.iter().find(|finding| finding["id"] == id).map(|finding| finding["witness"].clone());
    assert_eq!(witness("parse.path.url.drive-segment-kept"), Some(json!("a:/a:/..")));
    assert_eq!(witness("parse.host.ipv4-number"), Some(json!("ws:0")));
}

#[test]
fn explain_gives_text_clause_and_example() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["explain", "ipv4-number"])
        .exits(0)
        .says("RFC 3986, section 7.4")
        .says("*127.0.0.1")
        .says("Nobody is wrong");
    sandbox
        .run(&["explain", "resolve.path.fluent-uri.base-dotdot-applied"])
        .exits(0)
        .says("purpose: see the documentation of `resolve_against`");
    sandbox.run(&["explain"]).exits(0).says("large-port-dropped");
}

#[test]
fn conform_scores_both_kinds_of_suite_however_they_were_saved() {
    let sandbox = Sandbox::new();
    let wpt = r#"["a comment",
        {"input": "file:////p", "base": null, "href": "file:////p", "pathname": "//p"},
        {"input": "\ud800", "base": "x:/", "href": "x:/%EF%BF%BD"},
        {"input": "a†--", "output": "xn--a---kp0a"}, {"input": "\u200D", "output": null}, {"input": "á|", "output": {"utf-8": "%C3%A1|"}},
        {"input": "x://@", "base": null, "failure": true}]"#;
    sandbox.write("wpt.json", wpt);
    sandbox.write(
        "utf16.json",
        format!("\u{FEFF}{wpt}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    sandbox.write(
        "uri.json",
        r#"[{"schema": {"format": "uri"}, "tests": [{"data": 1, "valid": true},
        {"data": "/a", "valid": false}, {"data": "x://[v1.a]", "valid": true}]}]"#,
    );
    let score = |file: &str, parser: &str| {
        let line = sandbox
            .run(&["conform", "--json", file])
            .exits(0)
            .lines()
            .into_iter()
            .find(|line| line["parser"] == parser)
            .unwrap();
        json!([line["passed"], line["failed"], line["skipped"]])
    };
    assert_eq!(
        [score("wpt.json", "whatwg"), score("utf16.json", "url")],
        [json!([6, 0, 0]), json!([4, 2, 0])]
    );
    assert_eq!(
        [score("uri.json", "strict"), score("uri.json", "uriparse")],
        [json!([2, 0, 0]), json!([1, 1, 0])]
    );
}

#[test]
fn parsers_lists_versions_and_standards() {
    let lines = Sandbox::new().run(&["parsers", "--json"]).exits(0).lines();
    let http = lines.iter().find(|line| line["name"] == "http").unwrap();
    assert_eq!((&http["standard"], &http["version"]), (&json!("request-target"), &json!("1.6.0")));
}

#[test]
fn the_decoding_operations_show_who_reads_what() {
    let sandbox = Sandbox::new();
    let compare = |op, input| sandbox.run(&["compare", "--json", "--op", op, input]).lines().remove(0);
    let query = &compare("query", "k=%FF&k=a+b;j=1")["readings"];
    assert_eq!(query["strict"]["error"], json!({"kind": "invalid-utf8", "offset": 2}));
    assert_eq!(query["form-urlencoded"]["pairs"], json!([["k", "\u{FFFD}"], ["k", "a b;j=1"]]));
    assert_eq!(query["ada"]["chosen"], json!([["k", {"hex": "ff"}]]));
    assert_eq!(query["serde-urlencoded"]["chosen"], json!([["k", "a b;j=1"]]));
    assert_eq!(compare("query", "a[b][]=1")["readings"]["serde-qs"]["nested"], json!({"a": {"b": ["1"]}}));
    let target = compare("target", "/a/%252e%252e/b%2Fc");
    assert!(
        ["strict", "url", "http"]
            .iter()
            .all(|name| target["readings"][name]["segments"] == json!(["a", "%2e%2e", "b/c"]))
    );
    assert!(ids(&target).is_empty());
    assert_eq!(ids(&compare("target", "/?a&&b")), ["target.acceptance.empty-field"]);
    assert!(ids(&compare("target", "/%FF/..")).contains(&"target.segments.target-keeps-dots"));
    let percent = &compare("percent", "%41!")["readings"];
    assert_eq!([&percent["urlencoding"]["encoded"], &percent["percent-encoding"]["encoded"]], ["A%21", "A!"]);
}

#[test]
fn outputs_are_read_again() {
    let sandbox = Sandbox::new();
    let normalized = sandbox.run(&["compare", "--op", "normalize", "x:/.//b.example/p"]).exits(1);
    normalized.says("uriparse reads no host, writes x://b.example/p, and there goes to b.example");
    let refused = sandbox
        .run(&["compare", "--op", "roundtrip", "--parsers", "url,http", "HTTP://a\"b.example"])
        .exits(1);
    refused.says("url writes http://a\"b.example/, and there url accepts it").says("http rejects it");
}

#[test]
fn a_deceptive_label_gets_a_warning() {
    Sandbox::new()
        .run(&["compare", "http://xn--pple-43d.example/"])
        .exits(0)
        .says("mixes scripts, and looks like apple");
}

#[test]
fn what_is_passed_over_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox
        .feed(&["compare", "--batch"], br#"{"input": "a", "bsae": "x:/"}"#)
        .says("the key \"bsae\" is ignored");
    sandbox.run(&["compare", "--parsers", "http", "--base", "x:/", "a"]).says("http takes no part");
}

#[test]
fn show_knows_the_built_in_baseline_by_id_and_by_cause() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["show", "resolve.host.url.backslash-starts-reference"])
        .exits(0)
        .says("url goes to b.example, ada goes to a.example");
    sandbox.run(&["show", "large-port-dropped"]).exits(0).says("parse.port.http.large-port-dropped");
}

#[test]
fn a_pair_that_a_parser_does_not_know_does_not_wake_its_normalization() {
    let input = "http://\u{D114}\u{11A8}\u{105D2}\u{307}.example/";
    let comparison = &Sandbox::new().run(&["compare", "--json", "--parsers", "ada", input]).lines()[0];
    let mut blamed = ids(comparison);
    blamed.retain(|id| id.contains(".ada."));
    assert_eq!(blamed, ["parse.host.ada.new-pairs-not-composed"]);
}

#[test]
fn a_known_fault_in_a_round_trip_keeps_its_cause_on_an_input_that_the_reference_rejects() {
    let run = Sandbox::new().run(&["compare", "--json", "--op", "roundtrip", "file://xn--xn---ef\u{AA}//a|"]);
    let comparison = &run.lines()[0];
    assert!(ids(comparison).contains(&"roundtrip.path.url.again.file-slashes-collapsed"));
    assert!(ids(comparison).iter().all(|id| !id.contains("unexplained")));
}

#[test]
fn that_cause_hides_no_other_fault_in_either_reading() {
    let (input, output) = ("file://xn--xn---ef\u{AA}//a|", "file://xn--xn---efa/a|");
    for (text, path, is_fault) in [(input, "/a|", false), (input, "/b|", true), (output, "/b:", true)] {
        let relay = support::python_worker("tests/workers/tampering.py");
        let worker = format!("mine={relay} '{text}' '{path}' '{}' serve url", env!("CARGO_BIN_EXE_urldiff"));
        let run = Sandbox::new().run(&[
            "compare",
            "--json",
            "--op=roundtrip",
            "--parsers=mine",
            "--worker",
            &worker,
            input,
        ]);
        let comparison = &run.lines()[0];
        assert_eq!(
            ids(comparison).iter().any(|id| id.contains(".path.mine.unexplained")),
            is_fault,
            "{path}"
        );
    }
}
