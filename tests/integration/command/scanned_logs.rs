//! `scan` reads the logs that teams have, or refuses.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const TARGETS: [&str; 3] = ["/ok", "/a/../b", "/p/%2e%2e/q?k=1"];

fn each(line: impl Fn(&str) -> String) -> String {
    TARGETS.map(|target| line(target) + "\n").concat()
}

/// The operation and the input of each line that shows a difference.
fn affected(run: &Run) -> Vec<Value> {
    run.lines().iter().map(|line| json!([line["op"], line["input"]])).collect()
}

fn scan(name: &str, bytes: impl AsRef<[u8]>, options: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write(name, &bytes);
    sandbox.feed(
        &[&["scan", "--lines", "--json", "--parsers", "url,http", name], options].concat(),
        bytes.as_ref(),
    )
}

#[test]
fn each_log_gives_its_request_targets_and_never_a_referer() {
    let referer = "http://0x7f.1/";
    let w3c = |gap: &'static str| {
        let line = |target: &str| {
            let (path, query) = target.split_once('?').unwrap_or((target, "-"));
            ["2026-01-01", "GET", path, query, referer].join(gap)
        };
        format!("#Version: 1.0\n#Fields: date cs-method cs-uri-stem cs-uri-query cs(Referer)\n{}", each(line))
    };
    let logs = [
        (w3c("\t"), "cs-uri-stem and cs-uri-query"),
        (w3c(" ").replace('\n', "\r\n"), "W3C extended log"),
        (
            each(|it| {
                format!(
                    r#"https 2026-01-01T00:00:00Z app/lb 192.0.2.1:1 200 "GET https://a.example:443{it} HTTP/1.1" "agent" -"#
                )
            }),
            "quoted requests",
        ),
        (
            each(|it| {
                format!(
                    r#"Jan 1 lb haproxy[7]: 192.0.2.1:1 [01/Jan/2026:00:00:00.0] in out/a 200 ---- 1/1/1/1/0 0/0 "GET {it} HTTP/1.1""#
                )
            }),
            "quoted requests",
        ),
        (
            each(|it| format!(r#"[2026-01-01T00:00:00.000Z] "GET {it} HTTP/1.1" 200 - 0 1 "-" "{referer}""#)),
            "access log",
        ),
        (
            each(|it| {
                json!({"request": format!("GET {it} HTTP/1.1"), "uri": "/b", "http_referer": referer})
                    .to_string()
            }),
            "\"request\" as request lines",
        ),
        (
            each(|it| json!({"uri": "/b", "request_uri": it, "referer": referer}).to_string()),
            "\"request_uri\"",
        ),
        (
            each(|it| {
                json!({"level": "info", "request": {"method": "GET", "uri": it, "headers": {"Referer": [referer]}}}).to_string()
            }),
            "\"request.uri\"",
        ),
        (
            each(|it| {
                json!({"ClientRequestPath": "/b", "ClientRequestURI": it, "ClientRequestReferer": referer})
                    .to_string()
            }),
            "ClientRequestURI",
        ),
        (
            format!("method,path,referer\n{}", each(|it| format!("GET,{it},{referer}"))),
            "\"path\" as request targets",
        ),
        (
            each(|it| {
                json!({"uri": it.split('?').next(), "args": it.split('?').nth(1).unwrap_or("")}).to_string()
            }),
            "with \"args\"",
        ),
    ];
    for (log, read_as) in logs {
        for name in ["a.log", "export.txt", "-"] {
            let run = scan(name, &log, &[]).exits(0).says(read_as).says("3 inputs scanned");
            assert_eq!(
                affected(&run),
                [json!(["target", TARGETS[1]]), json!(["target", TARGETS[2]])],
                "{log}"
            );
        }
    }
}

#[test]
fn haproxy_escapes_with_a_hash_sign() {
    let run = scan("-", r#"lb haproxy[7]: in out/a 0/0 "GET /a\b#22 HTTP/1.1""#, &[]).exits(0);
    assert_eq!(affected(&run), [json!(["target", "/a\\b\""])]);
}

#[test]
fn haproxy_logs_a_whole_url_as_it_was_sent_unless_it_came_by_http_2() {
    for (version, op, input) in [("1.1", "parse", "http://0x7f.1/a/.."), ("2.0", "target", "/a/..")] {
        let line = format!(r#"lb haproxy[7]: in out/a 0/0 "GET http://0x7f.1/a/.. HTTP/{version}""#);
        assert_eq!(affected(&scan("-", line, &[]).exits(0)), [json!([op, input])]);
    }
}

#[test]
fn a_parser_of_queries_gets_the_query_of_a_request() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.log",
        ["/p?k=%ff", "/%ff"].map(|it| format!("a - - [t] \"GET {it} HTTP/1.1\" 200\n")).concat(),
    );
    let run = sandbox.run(&["scan", "--lines", "--json", "--op=query", "a.log"]).exits(0);
    assert_eq!(affected(&run.says("1 record without")), [json!(["query", "k=%ff"])]);
}

#[test]
fn a_query_is_joined_however_late_its_key_comes() {
    for nest in [|it| it, |it| json!({ "request": it })] {
        let line = |record: Value| format!("{}\n", nest(record));
        let early = line(json!({"method": "GET", "uri": "/ok"})).repeat(150);
        let log = early + &line(json!({"method": "GET", "uri": "/a/..", "args": "k=1"}));
        assert_eq!(affected(&scan("-", log, &[]).exits(0)), [json!(["target", "/a/..?k=1"])]);
    }
}

#[test]
fn a_base_that_is_no_url_is_another_key() {
    let run = scan("-", json!({"url": "http://0x7f.1/", "base": "EUR"}).to_string(), &[]).exits(0);
    assert_eq!(affected(&run), [json!(["parse", "http://0x7f.1/"])]);
}

#[test]
fn a_first_row_with_a_url_is_no_header() {
    let table = "www.a.example/reset?token=secret,1\nhttps://a.example/,2\nhttps://b.example/,3\n";
    assert!(!scan("a.csv", table, &[]).says("3 inputs scanned").err.contains("secret"));
}

#[test]
fn a_folder_says_what_it_leaves_out_and_reads_a_short_list_as_one() {
    let sandbox = Sandbox::new();
    sandbox.write("logs/urls", "http://a.example/\nhttp://b.example/\n");
    sandbox.run(&["scan", "logs"]).exits(0).says("2 inputs scanned, of which 0");
    std::os::unix::fs::symlink(".", sandbox.path("logs/old")).unwrap();
    sandbox.run(&["scan", "logs"]).exits(2).says("logs/old: it is no plain file or folder");
}

#[test]
fn a_sitemap_gives_its_locations() {
    let map = "<?xml version=\"1.0\"?>\n<urlset>\n<url><loc> http://0x7f.1/?a&amp;b </loc></url>\n<url><loc><![CDATA[http://a.example/]]></loc></url>\n</urlset>";
    let run = scan("-", map, &[]).exits(0).says("a sitemap").says("2 inputs scanned");
    assert_eq!(affected(&run), [json!(["parse", "http://0x7f.1/?a&b"])]);
    scan("-", map.replace("&amp;", "&"), &[]).exits(2).says("line 3 is not well-formed");
}

#[test]
fn what_does_not_look_like_urls_is_refused_under_any_name() {
    let refused = [
        (each(|it| format!("2026-01-01 lb status=200 path={it}")), "do not look like URLs"),
        (each(|it| format!("{it} 200 12ms")), "do not look like URLs"),
        (format!("# Links\n\n{}", each(|it| format!("- [Page](http://a.example{it})"))), "--format list"),
        (each(|_| json!({"status": "200", "referer": "http://a.example/"}).to_string()), "a referer aside"),
        ("ann:secret\nbob:hunter2\nc@a.example\n".to_owned(), "do not look like URLs"),
        (format!("{:#}", json!({"pages": [{"url": "http://a.example/"}]})), "indented JSON"),
        (
            json!({"next": "http://a.example/2", "data": [{"url": "http://0x7f.1/"}]}).to_string(),
            "one object with a list",
        ),
        ("<?xml version=\"1.0\"?><html/>".to_owned(), "no sitemap"),
    ];
    for (text, cause) in refused {
        for name in ["a.txt", "a", "-"] {
            assert_eq!(scan(name, &text, &[]).exits(2).says(cause).out, "");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("logs/access.log.1.zst", b"\x28\xB5\x2F\xFDrest");
    sandbox.write("logs/old", b"\xFD7zXZ\0rest");
    sandbox.run(&["scan", "logs"]).exits(2).says("not with gzip").says("2 bad");
}

#[test]
fn text_that_is_not_utf8_needs_its_encoding() {
    let url = b"http://b\xFCcher.example/";
    for (before, after) in [
        ("", "\n"),
        ("name,url\na,", "\r\n"),
        ("{\"url\":\"", "\"}\n"),
        ("[\"", "\"]"),
        ("<urlset><url><loc>", "</loc></url></urlset>"),
    ] {
        let text = [before.as_bytes(), url, after.as_bytes()].concat();
        scan("-", &text, &[]).exits(2).says("--encoding");
        let run = scan("-", &text, &["--encoding", "windows-1252"]).exits(0);
        assert_eq!(affected(&run), [json!(["parse", "http://bücher.example/"])]);
    }
}

#[test]
fn a_lone_surrogate_does_not_end_an_array() {
    scan("a.json", r#"["http://a.example/\ud800", "http://0x7f.1/"]"#, &[])
        .exits(0)
        .says("2 inputs scanned, of which 2");
}

#[test]
fn the_empty_input_of_an_idna_suite_is_no_failure() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "idna.json",
        json!([{"input": "", "output": null}, {"input": "A", "output": "a"}]).to_string(),
    );
    let mut lines = sandbox.run(&["conform", "--json", "--parsers", "ada", "idna.json"]).lines();
    lines.retain(|line| line["standard"] == "whatwg");
    assert!(!lines.is_empty() && lines.iter().all(|line| line["failed"] == 0), "{lines:?}");
}

#[test]
fn several_threads_give_what_one_gives_in_the_same_order() {
    let list: String = (0..12_000)
        .map(|n| {
            if n % 97 == 0 {
                format!("http://0x7f.{}/\n", n % 250)
            } else {
                format!("http://a.example/{n}\n")
            }
        })
        .collect();
    let [one, three] = ["1", "3"].map(|jobs| scan("a.txt", &list, &["--jobs", jobs]).exits(0).out);
    assert_eq!((one.lines().count(), &one), (124, &three));
}
