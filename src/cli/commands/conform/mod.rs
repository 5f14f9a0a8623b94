//! `urldiff conform`

mod public_suite;

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use self::public_suite::Suite;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;
use crate::cli::session::{self, Session};
use crate::model::files;
use crate::model::json::json_line;
use crate::model::{Op, Outcome, Purpose};
use crate::parsers::ask;
use crate::report::list;
use crate::report::terminal::{self, Cell, counted};
use crate::triage::Witness;

const MAX_FILE: u64 = 64 << 20;

#[derive(clap::Args)]
pub(in crate::cli) struct Conform {
    /// urltestdata.json, setters_tests.json, toascii.json, IdnaTestV2.json or percent-encoding.json of web-platform-tests, or uri.json or uri-reference.json of the JSON Schema Test Suite
    file: PathBuf,
    /// Also list the cases that each parser of the suite's standard fails
    #[arg(long)]
    failures: bool,
    /// Write one line of JSON for each parser, with the cases that it fails
    #[arg(long)]
    json: bool,
}

impl Conform {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let suite = self.read_suite()?;
        let oracle = session.oracle()?;
        let mut rows = vec![terminal::heading(["PARSER", "VERSION", "PASSED", "FAILED", "SKIPPED", ""])];
        let (mut failure_rows, mut lines) = (Vec::new(), String::new());
        let op = if suite.tests[0].case.op == Op::Set { Op::Set } else { Op::Parse };
        let mut parsers: Vec<_> = oracle.parsers_of(op).map(|(_, parser)| parser).collect();
        parsers.sort_by_key(|parser| parser.standard() != suite.standard);
        for parser in parsers {
            let (mut passed, mut skipped, mut failures) = (0, 0, Vec::new());
            for test in &suite.tests {
                let reading = ask(parser, &test.case.request(Purpose::Display));
                match test.expectation.unmet_by(&reading) {
                    _ if reading.outcome == Outcome::Skipped => skipped += 1,
                    None => passed += 1,
                    Some(problem) => failures.push((Witness::of(&test.case), problem)),
                }
            }
            let (name, version) = (parser.name(), parser.version());
            let is_held_to_it = parser.standard() == suite.standard;
            let note = if is_held_to_it {
                String::new()
            } else {
                format!("not held to this suite: it follows {}", parser.standard())
            };
            let counts = [passed, failures.len(), skipped].map(Cell::plain);
            rows.push(
                [Cell::plain(name), Cell::plain(version)]
                    .into_iter()
                    .chain(counts)
                    .chain([Cell::styled(note, terminal::DIM)])
                    .collect(),
            );
            if self.failures && is_held_to_it {
                for (witness, problem) in &failures {
                    failure_rows.push([name, &list::witness(witness, 40), problem].map(Cell::plain).into());
                }
            }
            let cases: Vec<_> = failures
                .iter()
                .map(|(case, problem)| json!({"input": case.input, "base": case.base, "problem": problem}))
                .collect();
            lines += &json_line(&json!({
                "parser": name, "version": version, "standard": parser.standard(),
                "passed": passed, "failed": cases.len(), "skipped": skipped, "failures": cases,
            }));
            lines.push('\n');
        }
        session::ensure_answering(&oracle)?;
        let heading =
            format!("{} of the standard {}\n\n", counted(suite.tests.len(), "case"), suite.standard);
        let gap = if failure_rows.is_empty() { "" } else { "\n" };
        print(&if self.json {
            lines
        } else {
            heading + &terminal::table(&rows) + gap + &terminal::table(&failure_rows)
        })?;
        Ok(Exit::NothingNew)
    }

    fn read_suite(&self) -> Result<Suite> {
        let mut bytes = Vec::new();
        let read = File::open(&self.file).and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes));
        let length = read.map_err(|error| bad_input(files::naming("read", &self.file, &error)))?;
        let suite = if length as u64 > MAX_FILE {
            Err(format!("a suite may have at most {} MiB", MAX_FILE >> 20))
        } else {
            Suite::parse(&bytes)
        };
        suite.map_err(|problem| bad_input(format!("{}: {problem}", self.file.display())))
    }
}
