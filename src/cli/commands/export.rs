//! `urldiff export`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::exit::{Exit, bad_input};
use crate::cli::finding_filter::Filter;
use crate::cli::output::{deliver, remark};
use crate::cli::parser_choice::start;
use crate::cli::session::Session;
use crate::model::Op;
use crate::model::files::{self, Durability};
use crate::parsers::{Parser, Standard};
use crate::report::Entry;
use crate::report::export::regression_tests::{self, Callee, Language, Subject, Written};
use crate::report::export::{corpus, csv, jsonl, wpt};
use crate::report::terminal::counted;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A libFuzzer corpus for each operation and a dictionary, in the folder of --out
    Corpus,
    /// A libFuzzer dictionary
    Dictionary,
    /// Entries for urltestdata.json of web-platform-tests
    Wpt,
    /// JSON Lines, with the readings of the references
    Jsonl,
    /// For a spreadsheet
    Csv,
    /// A file of Rust tests
    Rust,
    /// A file of pytest tests
    Pytest,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Export {
    /// What to write
    #[arg(long)]
    format: Format,
    /// Write to this file, or for a corpus into this folder [default: standard output]
    #[arg(long, value_name = "PATH", required_if_eq("format", "corpus"))]
    out: Option<PathBuf>,
    /// What the tests call: a parser's name, or your own CRATE::FUNCTION or MODULE:FUNCTION [default: the parser at fault]
    #[arg(long, value_name = "NAME")]
    call: Option<String>,
    /// The standard that your own parsing function follows: rfc3986, whatwg or request-target
    #[arg(long, requires = "call")]
    standard: Option<Standard>,
    /// For an audit: one more input that your check must allow (repeatable)
    #[arg(long, value_name = "INPUT", requires = "call")]
    example: Vec<String>,
    #[command(flatten)]
    filter: Filter,
}

impl Export {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        if self.call.is_some() && !matches!(self.format, Format::Rust | Format::Pytest) {
            return Err(bad_input("--call is for the formats rust and pytest"));
        }
        let catalog = session.existing_catalog()?;
        let entries = self.filter.apply(&session.choice, Entry::all_of(&catalog))?;
        if let Some(policy) = self.filter.policy
            && entries.is_empty()
        {
            return Err(bad_input(format!(
                "the catalog has no bypass of {policy} that the filters keep; `urldiff audit` finds them"
            )));
        }
        if entries.is_empty() {
            remark(format_args!(
                "note: the catalog in {} has no finding that the filters keep",
                session.folder.0.display()
            ));
        }
        let text = match self.format {
            Format::Corpus => return write_corpus(self.out.as_deref().expect("clap asks for it"), &entries),
            Format::Dictionary => corpus::dictionary(&entries),
            Format::Jsonl => jsonl::render(&entries),
            Format::Csv => csv::render(&entries),
            Format::Wpt => {
                let (text, left_out) = wpt::render(&entries);
                note_left_out(left_out, "the witness is no whole URL in UTF-8, or has an invalid base");
                text
            }
            Format::Rust => self.tests(session, Language::Rust, &entries)?,
            Format::Pytest => self.tests(session, Language::Python, &entries)?,
        };
        deliver(self.out.as_deref(), &text)?;
        Ok(Exit::NothingNew)
    }

    fn tests(&self, session: &Session, language: Language, entries: &[Entry<'_>]) -> Result<String> {
        let is_audit = !entries.is_empty() && entries.iter().all(|entry| entry.finding.audit.is_some());
        let Written { text, tests, left_out } = if is_audit {
            self.guard_tests(language, entries)?
        } else {
            let called = self.call.as_ref().map(|call| self.subject(session, language, call)).transpose()?;
            // A catalog may have come from anywhere, and such a name would have code built and run.
            let runnable = |name: &str| {
                let is_trusted =
                    !name.contains([':', ',']) || self.filter.parser.iter().any(|named| named == name);
                is_trusted.then(|| session.choice.options_for(name))
            };
            regression_tests::of_parsers(language, entries, called.as_ref(), &runnable)?
        };
        left_out.iter().for_each(|(reason, &count)| note_left_out(count, reason));
        if tests == 0 {
            return Err(bad_input("there is no test to write, and a file without one would always pass"));
        }
        remark(format_args!("Wrote {}.", counted(tests, "test")));
        Ok(text)
    }

    fn guard_tests(&self, language: Language, entries: &[Entry<'_>]) -> Result<Written> {
        let call = self.call.as_deref().filter(|call| language.is_call(call)).ok_or_else(|| {
            bad_input(format!(
                "the tests of an audit call your check: name it with --call {}",
                language.form_of_call()
            ))
        })?;
        let policies: BTreeSet<&str> =
            entries.iter().filter_map(|entry| Some(entry.finding.audit.as_ref()?.policy.name())).collect();
        if policies.len() > 1 {
            return Err(bad_input(format!(
                "one check has one policy: choose with --policy from {}",
                Vec::from_iter(policies).join(", ")
            )));
        }
        regression_tests::of_guard(language, entries, call, &self.example)?.ok_or_else(|| {
            bad_input("no input is known that the check must allow, so one that denies all would pass: give one with --example")
        })
    }

    fn subject(&self, session: &Session, language: Language, call: &str) -> Result<Subject> {
        if language.is_call(call) {
            let standard = self.standard.ok_or_else(|| {
                bad_input("for a parser, say with --standard whether it follows rfc3986, whatwg or request-target; for a check, name its --policy")
            })?;
            return Ok(Subject { callee: Callee::Function(call.to_owned()), standard, can_resolve: true });
        }
        let forms =
            |error| bad_input(format!("--call takes {} or a parser: {error}", language.form_of_call()));
        session.choice.kind(call).map_err(forms)?;
        let parser = start::one(&session.choice, call)?;
        Ok(Subject {
            callee: Callee::Parser(call.to_owned(), session.choice.options_for(call)),
            standard: self.standard.unwrap_or(parser.standard()),
            can_resolve: parser.supports(Op::Resolve),
        })
    }
}

fn note_left_out(count: usize, reason: &str) {
    if count > 0 {
        remark(format_args!("note: {} left out: {reason}", counted(count, "finding")));
    }
}

fn write_corpus(folder: &Path, entries: &[Entry<'_>]) -> Result<Exit> {
    let contents = corpus::files(entries);
    for (name, bytes) in &contents {
        let path = folder.join(name);
        path.parent().map(files::create_folder).transpose().map_err(bad_input)?;
        files::write_whole(&path, bytes, Durability::Cached)?;
    }
    remark(format_args!(
        "Wrote {} and url.dict to {}.",
        counted(contents.len() - 1, "input"),
        folder.display()
    ));
    Ok(Exit::NothingNew)
}
