//! The commands, their options and defaults, the names that they take, and the exit statuses.

use serde::Deserialize;

use super::recorded;
use crate::support::Sandbox;

#[derive(Deserialize)]
struct RecordedOption {
    command: Vec<String>,
    takes: Vec<String>,
    default: Option<String>,
}

fn options() -> Vec<RecordedOption> {
    recorded::text("options.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_command_takes_each_of_its_options_and_values() {
    let sandbox = Sandbox::new();
    // Arguments are checked in order, so the `--help` at the end keeps the command from running and hides no error.
    let try_with = |command: &[String], option: &str| {
        sandbox.run(&[command, &[option.to_owned(), "--help".to_owned()]].concat())
    };
    for wrong in ["--no-such-option", "--format=no-such-format", "--op=no-such-operation"] {
        try_with(&["report".to_owned()], wrong).exits(2);
    }
    for RecordedOption { command, takes, .. } in options() {
        for option in takes {
            let run = try_with(&command, &option);
            assert_eq!(run.status, 0, "{command:?} {option}: {}", run.err);
        }
    }
}

#[test]
fn each_command_line_exits_as_it_did() {
    // The others are repeated where their output is checked.
    let runs = recorded::runs().filter(|run| run.output.is_none() && !run.uses_scripted_worker());
    let mut statuses: Vec<i32> = runs.map(|run| run.repeat(&recorded::project()).status).collect();
    statuses.sort();
    statuses.dedup();
    assert_eq!(statuses, [0, 1, 2, 3]);
}

#[test]
fn leaving_an_option_out_is_the_same_as_giving_its_old_default() {
    const AUDIT: &str = "audit --json --seed 1 --runs 2000 --time 1h";
    let options = options();
    for (line, names) in [
        ("report".to_owned(), "--format"),
        ("compare --json --parsers url x:".to_owned(), "--op"),
        ("minimize --json --parsers url ws:0".to_owned(), "--op"),
        (format!("{AUDIT} --check mine --use url"), "--policy --allow"),
        (format!("{AUDIT} --policy local-redirect --check mine --use url"), "--base"),
        (format!("{AUDIT} --policy path-prefix --check strict --use decode,normalize"), "--protect"),
        (format!("{AUDIT} --policy query-parameter --check serde-qs --use ada"), "--parameter"),
        ("shrink --parsers url".to_owned(), "--engine"),
    ] {
        let mut arguments: Vec<String> = line.split(' ').map(str::to_owned).collect();
        let without = recorded::project().run(&arguments);
        for name in names.split(' ') {
            let is_it = |option: &&RecordedOption| {
                option.command == arguments[..1] && option.takes[0].starts_with(&format!("{name}="))
            };
            let default = options.iter().find(is_it).unwrap().default.as_ref().unwrap();
            // That of `--op` goes on: "parse, or resolve with a base".
            arguments.push(format!("{name}={}", default.split(',').next().unwrap()));
        }
        assert!(!without.out.is_empty(), "{line}: {}", without.err);
        assert_eq!(recorded::project().run(&arguments).out, without.out, "{arguments:?}");
    }
}

#[test]
fn the_default_folder_is_the_current_one() {
    let sandbox = Sandbox::new();
    sandbox.feed(&["scan", "--parsers", "url", "-"], b"http://0x7f.1/").exits(0);
    assert!(sandbox.path("reports/parse.host.ipv4-number.json").is_file());
}

/// No test waits for the clock, so this one takes the word of `--help`.
#[test]
fn each_search_has_its_old_default_time() {
    let times: Vec<_> =
        options().into_iter().filter(|option| option.takes[0].starts_with("--time=")).collect();
    assert_eq!(times.len(), 3);
    for RecordedOption { command, default, .. } in times {
        Sandbox::new().run(&[&command[0], "--help"]).says(&default.unwrap());
    }
}

#[test]
fn each_parser_keeps_its_name() {
    let names = recorded::text("parsers.txt").lines().collect::<Vec<_>>().join(",");
    let sandbox = Sandbox::new();
    sandbox.run(&["list", "--parsers", &names]).exits(0);
    sandbox.write("fork/Cargo.toml", "");
    sandbox.run(&["list", "--parsers", "url@path:fork"]).exits(0);
}

/// Stored ids are made of these.
#[test]
fn each_cause_keeps_its_name() {
    let (sandbox, names) = (Sandbox::new(), recorded::text("causes.txt"));
    let listing = sandbox.run(&["explain"]).exits(0).out;
    let words: Vec<&str> = listing.split_whitespace().collect();
    // To ask for each takes long, as that runs its example.
    for name in names.lines().filter(|name| !words.contains(name)) {
        sandbox.run(&["explain", name]).exits(0);
    }
}
