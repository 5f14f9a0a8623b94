//! The whole program against subjects that abort, hang or get worse. With `PLANTED` set, this test
//! binary is urldiff, linked with one faulty parser.

#[path = "../src/libfuzzer.rs"]
mod libfuzzer;
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use support::Sandbox;
use urldiff::parsers::{Parser, Standard};
use urldiff::{Component, Field, Reading, Request};

struct Faulty {
    inner: Box<dyn Parser>,
    fault: String,
}

impl Parser for Faulty {
    fn name(&self) -> &str {
        "faulty"
    }

    fn version(&self) -> &str {
        "1"
    }

    fn standard(&self) -> Standard {
        self.inner.standard()
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        let reading = self.inner.read(request);
        let field = |component| match reading.field(component) {
            Field::Present(value) => value.to_vec(),
            _ => Vec::new(),
        };
        let host = field(Component::Host);
        match self.fault.as_str() {
            "abort" if field(Component::Query).contains(&b'+') => std::process::abort(),
            "hang" if request.input().contains(&b'*') && request.input().len() < 3 => loop {
                std::thread::park();
            },
            "respells" if host.contains(&b'_') => {
                reading.with(Component::Host, Some(host.to_ascii_uppercase()))
            }
            "misreads" if host.contains(&b'_') && host.iter().any(u8::is_ascii_lowercase) => {
                reading.with(Component::Host, Some("b.example"))
            }
            _ => reading,
        }
    }
}

fn faulty() -> Vec<Box<dyn Parser>> {
    let inner = urldiff::parsers::linked().into_iter().find(|parser| parser.name() == "fluent-uri").unwrap();
    vec![Box::new(Faulty { inner, fault: std::env::var("PLANTED").unwrap() })]
}

fn with_fault(fault: &'static str) -> Sandbox {
    let mut sandbox = Sandbox::running(std::env::current_exe().unwrap());
    sandbox.environment.push(("PLANTED", fault));
    sandbox
}

/// A seed sets off each fault, so the search has to get past it at its very start.
fn the_search_goes_on(fault: &'static str, runs: &str, id: &str, witness: &str, outcome: &str) {
    let sandbox = with_fault(fault);
    sandbox
        .run(&["fuzz", "--op", "parse", "--jobs", "1", "--seed", "1", "--runs", runs, "--time", "1h"])
        .exits(1)
        .says("started again");
    let findings = sandbox.findings();
    let blamed: Vec<_> = findings.values().filter(|finding| finding["at_fault"] == "faulty").collect();
    assert_eq!(blamed.len(), 1, "{blamed:?}");
    assert_eq!(
        [&blamed[0]["id"], &blamed[0]["witness"], &blamed[0]["verdict"], &blamed[0]["severity"]],
        [id, witness, "crash", "high"]
    );
    assert!(findings.len() > 15);
    assert_eq!(
        sandbox.run(&["compare", "--json", witness]).exits(1).lines()[0]["readings"]["faulty"]["outcome"],
        outcome
    );
}

fn a_worse_effect_is_new_again() {
    let mut sandbox = with_fault("respells");
    sandbox.triage("parse", &["http://a_b.example/"]).exits(1);
    sandbox.run(&["accept", "--all", "--reason", "only the case"]).exits(0);
    sandbox.triage("parse", &["http://a_b.example/"]).exits(0);
    sandbox.environment = vec![("PLANTED", "misreads")];
    sandbox.triage("parse", &["http://a_b.example/"]).exits(1);
    let id = "parse.host.faulty.unexplained-underscore-in-host";
    sandbox.run(&["show", id]).says("worse than the info that was accepted").says("faulty goes to b.example");
    sandbox.environment = vec![("PLANTED", "none")];
    sandbox.run(&["replay"]).exits(0).says("accepted, but it no longer occurs");
}

/// `search` is the body of every fuzz target.
fn the_abort_switch_crashes_on_a_new_finding_only() {
    let mut sandbox = with_fault("misreads");
    sandbox.environment.extend([("URLDIFF_ABORT_ON_NEW", "1"), ("URLDIFF_DIR", ".")]);
    sandbox.write("known", "http://0x7f.1/");
    sandbox.write("new", "http://a_b.example/");
    let search = |file| sandbox.command(&["search", "parse", file]).output().unwrap();
    assert!(search("known").status.success());
    let crash = search("new");
    let log = String::from_utf8_lossy(&crash.stderr);
    let id = "parse.host.faulty.unexplained-underscore-in-host";
    assert!(!crash.status.success() && log.contains(&format!("urldiff: new finding {id} (high)")), "{log}");
    sandbox.triage("parse", &["http://a_b.example/"]).exits(1);
    sandbox.run(&["accept", id, "--reason", "known"]).exits(0);
    assert!(search("new").status.success());
}

fn main() -> ExitCode {
    if std::env::var_os("PLANTED").is_some() {
        return urldiff::cli::run(faulty, libfuzzer::run);
    }
    let tests: [(&str, fn()); 4] = [
        ("an_abort_is_a_finding", || {
            the_search_goes_on(
                "abort",
                "3000",
                "parse.crash.faulty.unexplained-abort-plus-in-query",
                "?+",
                "crashed",
            )
        }),
        ("a_hang_is_a_finding", || {
            the_search_goes_on("hang", "200", "parse.crash.faulty.unexplained-hang-star-in-path", "*", "hung")
        }),
        ("the_abort_switch_crashes_on_a_new_finding_only", the_abort_switch_crashes_on_a_new_finding_only),
        ("a_worse_effect_is_new_again", a_worse_effect_is_new_again),
    ];
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit_code()
}
