//! A function as a subject, and what the search sees inside it.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const PYTHON: &str = "python:subject.py:parse";
const NODE: &str = "node:subject.cjs:parse";

/// The correct parser of the benchmark, with these lines planted before it returns.
fn planted(file: &str, lines: &str) -> Sandbox {
    let extension = file.rsplit('.').next().unwrap();
    let correct =
        std::fs::read_to_string(format!("{}/benches/deep/correct.{extension}", env!("CARGO_MANIFEST_DIR")));
    let sandbox = Sandbox::new();
    let source = correct
        .unwrap()
        .replace("# A fault is planted here.", lines)
        .replace("// A fault is planted here.", lines);
    sandbox.write(file, source);
    sandbox
}

fn search(sandbox: &Sandbox, name: &str, runs: usize, options: &[&str]) -> Run {
    let fixed = ["fuzz", "--op", "parse", "--jobs", "1", "--seed", "1", "--time", "1h", "--parsers", name];
    sandbox.run(&[&fixed[..], &["--runs", &runs.to_string()], options].concat())
}

fn blamed(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.findings().into_values().filter(|finding| !finding["at_fault"].is_null()).collect()
}

fn reading(sandbox: &Sandbox, name: &str, input: &str) -> Value {
    sandbox.run(&["compare", "--json", "--parsers", name, input]).lines().remove(0)["readings"][name].clone()
}

#[test]
fn a_correct_function_is_not_blamed_and_all_of_it_is_reached() {
    let sandbox = planted("subject.py", "");
    search(&sandbox, PYTHON, 40_000, &[]).exits(0).says("Reached 100% of the ");
    assert_eq!(blamed(&sandbox), Vec::<Value>::new());
}

#[test]
fn nested_words_are_found_and_their_line_is_named() {
    let fault = "if scheme == 'zork':\n        if host and host.endswith('.quux'):\n            if port == '7077':\n                host = 'x'";
    let sandbox = planted("subject.py", fault);
    search(&sandbox, PYTHON, 20_000, &[]).exits(1);
    let id = blamed(&sandbox)[0]["id"].as_str().unwrap().to_owned();
    assert_eq!(blamed(&sandbox)[0]["witness"], "zork://.quux:7077");
    let shown = sandbox.run(&["show", &id, "--parsers", PYTHON]).exits(0).out;
    assert!(
        shown.lines().find(|line| line.contains("  subject.py:")).unwrap().ends_with("host = 'x'"),
        "{shown}"
    );
    // The catalog alone starts no function.
    sandbox.run(&["show", &id]).exits(0).says("as a catalog starts no worker");
    let issue = sandbox.run(&["show", "--issue", &id, "--parsers", PYTHON]).exits(0).out;
    assert!(run_snippet(&sandbox, &issue).contains("'host': 'x'"), "{issue}");
}

#[test]
fn a_regex_gives_a_match_and_the_report_lists_what_was_missed() {
    let fault = "if __import__('re').fullmatch(r'/v\\d{3}-(?:red|blue)', path):\n        path = '/'\n    if hash(text) == 0.5:\n        path = 'never'";
    let sandbox = planted("subject.py", fault);
    search(&sandbox, PYTHON, 20_000, &[]).exits(1).says("Reached 98% of the ");
    assert!(blamed(&sandbox).iter().map(|it| &it["witness"]).eq(["/v000-blue", "/v000-red"]));
    assert!(sandbox.read("corpus/work/report.html").contains("path = &#x27;never&#x27;"));
    sandbox.run(&["report", "--format", "markdown"]).says("`path = 'never'`");
}

#[test]
fn a_finding_that_needs_length_is_stored_and_shown_compactly() {
    let sandbox = planted("subject.py", "if fragment and len(fragment) >> 16:\n        fragment = ''");
    search(&sandbox, PYTHON, 30_000, &[]).exits(1).says("#‹a×65536›");
    let finding = blamed(&sandbox).remove(0);
    let id = finding["id"].as_str().unwrap();
    assert_eq!(finding["witness"], format!("#{}", "a".repeat(65_536)));
    assert!(sandbox.read(&format!("reports/{id}.json")).len() < 3000);
    let before = sandbox.tracked_files();
    sandbox.run(&["replay", "--parsers", PYTHON]).exits(1).says(" 0 changed, 0 fixed");
    assert!(sandbox.tracked_files() == before);
    let shown = sandbox.run(&["show", id, "--parsers", PYTHON]).exits(0).out;
    let word = shown.lines().last().unwrap().split_once(":parse ").unwrap().1;
    let printed = Command::new("sh").args(["-c", &format!("printf %s {word}")]).output().unwrap().stdout;
    assert!(shown.len() < 3000 && printed == finding["effect"]["witness"].as_str().unwrap().as_bytes());
    let text = sandbox.read(&format!("reports/{id}.json")).replace("65536", "9000000000");
    sandbox.write(&format!("reports/{id}.json"), text);
    sandbox.run(&["list"]).exits(2).says("too long");
}

#[test]
fn a_dictionary_brings_the_words_that_no_source_shows() {
    let sandbox = planted("subject.py", "if host and host[::-1].startswith('kroz.'):\n        host = 'x'");
    search(&sandbox, PYTHON, 3000, &[]).exits(0);
    sandbox.write("words", "\u{FEFF}# names\r\nunused\r\nname=\"\\x7aork\"\r\n");
    search(&sandbox, PYTHON, 3000, &["--dict", "words"]).exits(1).says(".zork");
    sandbox.write("words", "a\n\"open\n");
    search(&sandbox, PYTHON, 1, &["--dict", "words"]).exits(2).says("line 2");
}

#[test]
fn a_key_that_it_never_gives_is_not_exposed_and_none_is_absent() {
    let sandbox = Sandbox::new();
    let source = "def parse(text):\n    print(text)\n    if text == 'no': return None\n    if text == 'bad': raise ValueError('why')\n    if text == 'odd': return {}[1]\n    if text == 'rare': return {'query': 'q'}\n    return {'host': 'h', 'port': 81, 'userinfo': None}\n";
    sandbox.write("subject.py", source);
    let usual = reading(&sandbox, PYTHON, "x");
    assert_eq!(
        [usual.get("port"), usual.get("userinfo"), usual.get("query")],
        [Some(&json!("81")), Some(&Value::Null), None]
    );
    let rare = reading(&sandbox, PYTHON, "rare");
    assert_eq!([rare.get("query"), rare.get("host")], [Some(&json!("q")), Some(&Value::Null)]);
    assert_eq!(
        ["no", "bad", "odd"].map(|input| reading(&sandbox, PYTHON, input)["outcome"].clone()),
        ["rejected", "rejected", "crashed"]
    );
}

#[test]
fn a_wrapper_that_fails_says_where() {
    for (source, words) in [
        ("import nowhere\n", "subject.py\", line 1"),
        ("def parse(text):\n    return splitt(text)\n", "subject.py\", line 2, in parse"),
        ("def parse(text):\n    return {'hostname': text}\n", "A parser returns a dict with some of"),
        ("def parse(text):\n    return {'query': [text]}\n", "neither text nor an integer"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("subject.py", source);
        search(&sandbox, PYTHON, 100, &[]).exits(3).says(words);
    }
    search(&Sandbox::new(), PYTHON, 100, &[]).exits(3).says("there is no file subject.py");
    search(&Sandbox::new(), "python:subject.py", 100, &[]).exits(2).says("python:FILE:FUNCTION");
}

#[test]
fn the_config_gives_a_function_a_name_and_a_standard() {
    let sandbox = planted("subject.py", "");
    sandbox.write("urldiff.toml", format!("[functions.mine]\ncall = {PYTHON:?}\nstandard = \"whatwg\"\n"));
    sandbox.run(&["compare", "--parsers", "mine", "http://A/"]).exits(1).says("parse.host.mine.");
    let parsers = sandbox.run(&["parsers", "--json", "--parsers", "mine"]).lines();
    assert!(
        parsers
            .iter()
            .any(|it| it["name"] == "mine" && it["standard"] == "whatwg" && it["kind"] == "function")
    );
}

#[test]
fn a_worker_that_breaks_the_protocol_of_tracing_does_not_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("w.sh", "echo urldiff-worker 1 version=1 standard=rfc3986 ops=parse fields=host extras=trace\nwhile read -r line; do [ -z \"$line\" ] || echo reject; done\n");
    search(&sandbox, "w", 10, &["--worker", "w=sh w.sh"]).says("w could not be traced");
}

#[test]
#[ignore = "needs Node.js"]
fn node_is_traced_too_and_its_correct_function_is_not_blamed() {
    let sandbox = planted("subject.cjs", "");
    search(&sandbox, NODE, 40_000, &[]).exits(0).says("Reached 100% of the ");
    let sandbox =
        planted("subject.cjs", "if (scheme === 'zork' && /^x\\d\\.quux$/.test(host)) {\nport = '1';\n}");
    search(&sandbox, NODE, 20_000, &[]).exits(1);
    let id = blamed(&sandbox)[0]["id"].as_str().unwrap().to_owned();
    let shown = sandbox.run(&["show", &id, "--parsers", NODE]).exits(0).out;
    assert!(
        shown.lines().find(|line| line.contains("  subject.cjs:")).unwrap().ends_with("port = '1';"),
        "{shown}"
    );
    assert!(
        run_snippet(&sandbox, &sandbox.run(&["show", "--issue", &id, "--parsers", NODE]).out)
            .contains("port: '1'")
    );
    sandbox.write("subject.cjs", "exports.parse = (text) => splitt(text);");
    search(&sandbox, NODE, 100, &[]).exits(3).says("subject.cjs:1");
}

#[test]
#[ignore = "needs every runtime"]
fn what_worker_new_writes_works_and_is_not_overwritten() {
    for language in ["python", "node", "php", "ruby", "go", "java"] {
        for role in [&[][..], &["--validator"]] {
            let (sandbox, new) = (Sandbox::new(), [&["worker", "new", language], role].concat());
            let printed = sandbox.run(&new).exits(0).out;
            let commands = printed.split_once("\n\n").unwrap().1.replace("--time 10s", "--runs 300 --seed 1");
            let script = commands.replace("urldiff ", &format!("'{}' ", env!("CARGO_BIN_EXE_urldiff")));
            let output =
                Command::new("sh").args(["-ec", &script]).current_dir(sandbox.path("")).output().unwrap();
            let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            assert!(
                matches!(output.status.code(), Some(0 | 1)) && said.contains(" inputs"),
                "{language}: {said}"
            );
            sandbox.run(&new).exits(2).says("is there already");
        }
    }
}

#[test]
#[ignore = "needs PHP and Ruby"]
fn php_and_ruby_give_their_words_and_their_tracebacks() {
    for (name, file, faulty, broken) in [
        (
            "php:s.php:U::p",
            "s.php",
            "<?php class U { static function p($t) { echo $t; return ['host' => $t === 'x://zork' ? 'b' : 'a']; } }",
            "<?php class U { static function p($t) { return nope($t); } }",
        ),
        (
            "ruby:s.rb:U.p",
            "s.rb",
            "module U; def self.p(t); puts t; { host: t == 'x://zork' ? 'b' : 'a' }; end; end",
            "module U; def self.p(t) = nope(t); end",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, faulty);
        assert_eq!(reading(&sandbox, name, "x://zork")["host"], "b");
        sandbox.write("corpus/work/spool/test/parse-1", "x://zork");
        sandbox.run(&["triage", "--parsers", name]).exits(1);
        let issue = sandbox
            .run(&["show", "--issue", blamed(&sandbox)[0]["id"].as_str().unwrap(), "--parsers", name])
            .exits(0)
            .out;
        assert!(run_snippet(&sandbox, &issue).contains("host"), "{issue}");
        sandbox.write(file, broken);
        search(&sandbox, name, 10, &[]).exits(3).says("nope").says(file);
        sandbox.audit(name, "url", "host-allowlist", 10, &[]).exits(3).says("nope");
    }
}

/// Runs the program at the end of a bug report, and gives what it prints.
fn run_snippet(sandbox: &Sandbox, issue: &str) -> String {
    let (language, program) = issue.split("```").nth(1).unwrap().split_once('\n').unwrap();
    let (file, command) = match language {
        "python" => ("main.py", "python3 main.py"),
        "js" => ("main.cjs", "node main.cjs"),
        "php" => ("main.php", "php main.php"),
        "ruby" => ("main.rb", "ruby main.rb"),
        "go" => ("main.go", "go run main.go"),
        "java" => ("Main.java", "java Main.java"),
        "cpp" => ("main.cpp", "c++ -std=c++17 main.cpp -lcurl -lPocoFoundation && ./a.out"),
        other => panic!("a program in {other}"),
    };
    sandbox.write(file, program);
    let output = Command::new("sh").args(["-c", command]).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{program}{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
#[ignore = "needs every bundled worker"]
fn the_report_on_a_bundled_worker_has_a_program_that_runs() {
    let (sandbox, mut seen) = (Sandbox::new(), std::collections::BTreeSet::new());
    let baseline = concat!(env!("CARGO_MANIFEST_DIR"), "/workers/baseline");
    for finding in sandbox.run(&["list", "--json", "--dir", baseline]).lines() {
        let (Some(parser), Some(op)) = (finding["at_fault"].as_str(), finding["op"].as_str()) else {
            continue;
        };
        let is_shown = finding["actual"]["outcome"] == "accepted" && finding["effect"]["witness"].is_string();
        if !is_shown
            || ["http", "url"].contains(&parser)
            || op == "roundtrip"
            || op == "set" && parser != "node-url"
            || finding["verdict"] == "slow"
            || seen.contains(&(parser.to_owned(), op.to_owned()))
        {
            continue;
        }
        let issue = sandbox.run(&["show", "--issue", finding["id"].as_str().unwrap(), "--parsers", parser]);
        if issue.status == 0 {
            assert!(!run_snippet(&sandbox, &issue.out).is_empty(), "{}", issue.out);
            seen.insert((parser.to_owned(), op.to_owned()));
        }
    }
    assert!(seen.len() > 30, "{seen:?}");
}

const ON_CORP: &str = "if host and host.endswith('.corp'):\n        host = 'gw.example'";

#[test]
fn an_accepted_fault_does_not_hide_one_that_waits_for_another_word() {
    let sandbox = planted("subject.py", ON_CORP);
    search(&sandbox, PYTHON, 10_000, &[]).exits(1).says("unexplained-word-corp-in-host");
    sandbox.run(&["accept", "--all", "--reason", "known", "--parsers", PYTHON]).exits(0);
    let second =
        format!("{ON_CORP}\n    if host and host.endswith('.bank.com'):\n        host = 'evil.example'");
    sandbox.write("subject.py", planted("subject.py", &second).read("subject.py"));
    search(&sandbox, PYTHON, 10_000, &[]).exits(1).says("unexplained-word-bank-com-in-host");
}

#[test]
fn what_was_accepted_without_its_word_stays_accepted() {
    let sandbox = planted("subject.py", ON_CORP);
    search(&sandbox, PYTHON, 10_000, &[]).exits(1);
    sandbox.run(&["accept", "--all", "--reason", "known", "--parsers", PYTHON]).exits(0);
    let id = blamed(&sandbox)[0]["id"].as_str().unwrap().to_owned();
    let earlier = format!("{}-dot-in-host-letter-in-host", id.split_once("-word-").unwrap().0);
    let file = format!("reports/{id}.json");
    sandbox.write(&format!("reports/{earlier}.json"), sandbox.read(&file).replace(&id, &earlier));
    std::fs::remove_file(sandbox.path(&file)).unwrap();
    sandbox.run(&["replay", "--parsers", PYTHON]).exits(0);
    assert_eq!(sandbox.findings()[&id]["status"], "accepted");
}

#[test]
fn a_component_that_is_never_given_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("subject.py", "def parse(text):\n    return {'hostname': 'x', 'port': None}\n");
    search(&sandbox, PYTHON, 100, &[])
        .says("does not give them: scheme, userinfo, host, path, query, fragment.");
}
