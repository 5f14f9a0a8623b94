//! `scan` and `diff` on the user's own material.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{self, Sandbox};

const URLS: [&str; 4] =
    ["http://a.example/", "http://0x7f.1/a,b", "http://b.example/p", "http://010.0.0.1/;x"];

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn each(line: impl Fn(&str) -> String) -> String {
    URLS.map(line).concat()
}

fn log_line(target: &str) -> String {
    format!("192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] \"GET {target} HTTP/1.1\" 200 5 \"-\" \"agent\"\n")
}

#[test]
fn every_format_gives_the_same_count_and_names_the_first_place() {
    let list = each(|url| format!("{url}\n"));
    let utf16 = format!("\u{FEFF}{}", each(|url| format!("\r\n{url}\r\n")));
    let entries = URLS.map(|url| json!({"request": {"method": "GET", "url": url}, "response": {}}));
    let files: [(&str, Vec<u8>, &str); 9] = [
        ("a.txt", list.clone().into(), "a.txt:2"),
        ("a.txt.gz", gzip(&list), "a.txt.gz:2"),
        ("b.txt", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), "b.txt:4"),
        ("a.csv", format!("id,url\n{}", each(|url| format!("1,\"{url}\"\n"))).into(), "a.csv:3"),
        (
            "b.csv",
            format!("\u{FEFF}Links;\r\n;\r\nID;URL\r\n{}", each(|url| format!("1;\"{url}\"\r\n"))).into(),
            "b.csv:5",
        ),
        ("a.tsv", format!("when\ttarget\n{}", each(|url| format!("now\t{url}\n"))).into(), "a.tsv:3"),
        (
            "a.jsonl",
            each(|url| format!("{}\n", json!({"n": 1, "request": {"url": url}}))).into(),
            "a.jsonl:2",
        ),
        ("a.json", json!(URLS).to_string().into(), "a.json, entry 2"),
        ("a.har", json!({"log": {"entries": entries}}).to_string().into(), "a.har, entry 2"),
    ];
    let sandbox = Sandbox::new();
    let counted = |lines: Vec<Value>| {
        lines.iter().map(|line| json!([line["id"], line["lines"], line["first"]])).collect::<Vec<_>>()
    };
    for (name, bytes, first) in files {
        sandbox.write(name, bytes);
        let run = sandbox.run(&["scan", "--json", name]).exits(0).says("4 inputs scanned, of which 2 show");
        assert_eq!(counted(run.lines()), [json!(["parse.host.ipv4-number", 2, first])]);
    }
    let piped = sandbox.feed(&["scan", "--json", "-"], &gzip(&list)).exits(0);
    assert_eq!(counted(piped.lines()), [json!(["parse.host.ipv4-number", 2, "standard input:2"])]);
    sandbox.run(&["diff", "fluent-uri", "url", "b.csv"]).exits(1).says("b.csv:5").says("4 inputs compared");
}

#[test]
fn an_ambiguous_column_names_the_option() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "from,to\nhttp://a.example/,http://0x7f.1/\n");
    sandbox.run(&["scan", "a.csv"]).exits(2).says("ambiguous; give --column one of from, to");
    sandbox.run(&["scan", "a.csv", "--column", "TO"]).exits(0).says("parse.host.ipv4-number");
    sandbox.run(&["scan", "a.csv", "--column", "1"]).exits(0).says("of which 0 show");
}

#[test]
fn a_log_is_unescaped_and_a_bad_line_is_counted_and_named() {
    let sandbox = Sandbox::new();
    sandbox.write("access.log", log_line("/ok") + "half a li\n" + &log_line(r"/a\x5Cb\x22"));
    let run = sandbox
        .run(&["scan", "--lines", "--json", "access.log"])
        .exits(2)
        .says("access.log:2")
        .says("1 bad line");
    let line = &run.lines()[0];
    assert_eq!([&line["op"], &line["input"], &line["source"]], ["target", "/a\\b\"", "access.log:3"]);
    assert_eq!(line["readings"]["url"]["segments"], json!(["a", "b\""]));
}

#[test]
fn a_secret_reaches_standard_output_only_with_lines_and_never_a_file() {
    let sandbox = Sandbox::new();
    let worker = format!("mine={}", support::python_worker("examples/worker.py"));
    let input = "http://hunter2:hunter2@0x7f.1/hunter2/c:/..?token=hunter2\nhttp://hunter2.example?hunter2@hunter2.test\n";
    let run =
        sandbox.feed(&["scan", "-", "--worker", &worker], input.as_bytes()).exits(1).says("unexplained");
    assert!(!(run.out + &run.err).contains("hunter"));
    let run = sandbox.feed(&["scan", "-", "--lines", "--worker", &worker], input.as_bytes()).exits(1);
    assert!(
        run.out.contains("token=hunter2") && run.out.contains("127.0.0.1") && !run.err.contains("hunter")
    );
    for (path, bytes) in sandbox.all_files() {
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter"), "{path:?}");
    }
}

#[test]
fn a_corpus_folder_is_read_in_the_fuzzers_format() {
    let sandbox = Sandbox::new();
    sandbox.write("own/resolve/1", "1:b\n--\np");
    sandbox.write("own/parse/1", "http://0x7f.1/\n");
    sandbox.run(&["scan", "own"]).exits(0).says("resolve.crash.uriparse").says("parse.host.ipv4-number");
}

#[test]
fn what_is_damaged_or_has_no_telling_name_hides_no_other_line() {
    let (sandbox, log) = (Sandbox::new(), log_line("/a").repeat(3));
    sandbox.write("logs/access_log-20260101", &log);
    sandbox.run(&["scan", "logs"]).exits(0).says("3 inputs scanned");
    let packed = gzip(&log);
    sandbox.write("cut.log.gz", &packed[..packed.len() - 4]);
    sandbox.run(&["scan", "cut.log.gz"]).exits(2).says("3 inputs scanned");
    sandbox.write("a.tsv", format!("name\turl\n\"5 inch\tx:\n{}", each(|url| format!("a\t{url}\n"))));
    sandbox
        .run(&["scan", "a.tsv"])
        .exits(2)
        .says("a.tsv:2: a quote is not closed")
        .says("4 inputs scanned, of which 2");
    let table = "Name;Landing page;Note\r\na;http://0x7f.1/;\"two\nlines\"\r\nb;http://b.example/;\r\n";
    sandbox.feed(&["scan", "-"], table.as_bytes()).exits(0).says("2 inputs scanned, of which 1");
}

#[test]
fn nothing_to_scan_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.txt", "\n\n");
    sandbox.write("cut.txt.gz", &gzip(&each(|url| format!("{url}\n")))[..30]);
    sandbox.run(&["scan", "empty.txt"]).exits(2).says("no URL to scan");
    sandbox.run(&["scan", "missing.txt"]).exits(2).says("missing.txt");
    sandbox.run(&["scan", "cut.txt.gz"]).exits(2).says("cut.txt.gz");
}
