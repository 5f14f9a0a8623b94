//! What `scan` and `diff` share: the user's files, read in batches and examined.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::argument_values;
use super::examiners::{Copies, Digest, Examiners};
use super::exit::Exit;
use super::progress_bar::ProgressBar;
use crate::cli::input_files::{self, Content, Format, Input, Place};
use crate::model::{Case, Op, Outcome, Purpose, Request};
use crate::oracle::{Examination, Oracle};
use crate::report::terminal::counted;

const BATCH: usize = 512;
const BATCH_BYTES: usize = 1 << 17;
const MOST_NAMED: usize = 100;

#[derive(clap::Args)]
pub(super) struct ListOptions {
    /// list, raw, csv, tsv, jsonl, json, har, log, requests, w3c, sitemap or corpus [default: told from each file]
    #[arg(long, requires = "paths")]
    format: Option<Format>,
    /// The column or the key that holds the URLs: a name, a number from 1, or a path such as request.url
    #[arg(long, value_name = "NAME", requires = "paths")]
    column: Option<String>,
    /// The encoding of text that is not UTF-8 and has no byte order mark, such as windows-1252 or shift_jis
    #[arg(long, value_name = "NAME", requires = "paths", value_parser = encoding)]
    encoding: Option<&'static encoding_rs::Encoding>,
    /// Resolve your own inputs against this URL
    #[arg(long, value_name = "URL", requires = "paths")]
    pub base: Option<OsString>,
}

fn encoding(name: &str) -> Result<&'static encoding_rs::Encoding, &'static str> {
    encoding_rs::Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("expected a label of the Encoding Standard, such as windows-1252, shift_jis or utf-16le")
}

/// One input under one operation.
pub(super) struct Listed {
    pub place: Place,
    /// Which input it is, from 1.
    pub serial: usize,
    pub case: Case,
}

#[derive(Default)]
pub(super) struct Tally {
    pub inputs: usize,
    /// Records that have no input.
    pub empty: usize,
    pub bad: usize,
}

/// How the inputs are to be examined.
pub(super) struct Reader<'a> {
    pub options: &'a ListOptions,
    /// If there is none, the files decide.
    pub ops: &'a [Op],
    pub oracle: &'a Oracle,
    pub copies: Copies<'a>,
    pub purpose: Purpose,
    pub stop: &'a AtomicBool,
}

impl Reader<'_> {
    /// A bad line or file is named, and the rest is still done.
    pub(super) fn read<T: Send>(
        &self,
        paths: &[PathBuf],
        digest: Digest<T>,
        take: &mut dyn FnMut(&Listed, &T) -> Result<()>,
    ) -> Result<Tally> {
        std::thread::scope(|scope| {
            self.read_with(Examiners::new(scope, self.oracle, self.copies, self.purpose, digest), paths, take)
        })
    }

    fn read_with<'scope, T: Send + 'scope>(
        &self,
        mut examiners: Examiners<'scope, '_, T>,
        paths: &[PathBuf],
        take: &mut dyn FnMut(&Listed, &T) -> Result<()>,
    ) -> Result<Tally> {
        let options = input_files::Options {
            format: self.options.format,
            column: self.options.column.clone(),
            encoding: self.options.encoding,
            takes_any_word: self.options.base.is_some()
                || self.ops.iter().any(|op| op.primitive() != Op::Parse),
        };
        let (mut tally, mut bar, mut result) = (Tally::default(), ProgressBar::endless(), Ok(()));
        let (mut waiting, mut places, mut bytes, mut told) =
            (Vec::new(), VecDeque::new(), 0, BTreeSet::new());
        let mut examine = |batch, places: &mut VecDeque<(Place, usize)>, has_ended| {
            examiners.add(batch)?;
            examiners.drain(has_ended, |case, examination| {
                let (place, serial) = places.pop_front().expect("one for each");
                take(&Listed { place, serial, case }, examination)
            })
        };
        let mut add = |place: Place, content| {
            let cases = match content {
                Content::Input(input) => self.cases(&input),
                Content::Bad(problem) => Err(problem),
                Content::Nothing => Ok(Vec::new()),
                Content::Note(note) => {
                    bar.note(format!("note: {place}: {note}"));
                    return true;
                }
                Content::ReadAs(how) => {
                    if told.insert(how.clone()) {
                        bar.note(format!("Reading {place} as {how}."));
                    }
                    return true;
                }
            };
            for case in tally.count(cases, &place, &bar) {
                bytes += case.len();
                places.push_back((place.clone(), tally.inputs));
                waiting.push(case);
            }
            if waiting.len() >= BATCH || bytes >= BATCH_BYTES {
                (result, bytes) = (examine(std::mem::take(&mut waiting), &mut places, false), 0);
                bar.update(0, format!("{} read, now at {place}", counted(tally.inputs, "input")));
            }
            result.is_ok() && !self.stop.load(Relaxed)
        };
        paths.iter().all(|path| input_files::read(path, &options, &mut add));
        result.and_then(|()| examine(waiting, &mut places, true)).map(|()| tally)
    }

    fn cases(&self, input: &Input) -> Result<Vec<Case>, String> {
        let given = self.options.base.as_ref().map(|base| base.as_encoded_bytes());
        let base = input.base.as_deref().or(given);
        let usual = [if base.is_some() { Op::Resolve } else { input.op.unwrap_or(Op::Parse) }];
        // Of a logged request, a parser of queries gets the query.
        let is_request = !input.is_file && matches!(input.op, Some(Op::Target | Op::Parse));
        let query = memchr::memchr(b'?', &input.text).map(|at| &input.text[at + 1..]);
        let has_input = |op: &&Op| !(is_request && **op == Op::Query && query.is_none());
        let case = |&op: &Op| match base.filter(|_| op.has_base()) {
            None if input.is_file && input.text.len() <= Case::MAX_LENGTH => {
                Ok(Request::from_fuzz_input(op, &input.text).to_case())
            }
            None if is_request && op == Op::Query => {
                argument_values::case(Some(op), query.unwrap_or_default().to_vec(), None)
            }
            base => argument_values::case(Some(op), input.text.clone(), base.map(Vec::from)),
        };
        if self.ops.is_empty() { &usual } else { self.ops }.iter().filter(has_input).map(case).collect()
    }
}

impl Tally {
    fn count(&mut self, cases: Result<Vec<Case>, String>, place: &Place, bar: &ProgressBar) -> Vec<Case> {
        match &cases {
            Ok(cases) if cases.is_empty() => self.empty += 1,
            Ok(_) => self.inputs += 1,
            Err(problem) => {
                self.bad += 1;
                if self.bad <= MOST_NAMED {
                    let more =
                        if self.bad == MOST_NAMED { "\nFurther bad lines are only counted." } else { "" };
                    bar.note(format!("error: {place}: {problem}{more}"));
                }
            }
        }
        cases.unwrap_or_default()
    }

    pub(super) fn exit(&self) -> Exit {
        if self.bad > 0 { Exit::BadInput } else { Exit::NothingNew }
    }

    /// Such as `; 2 bad lines`, or nothing.
    pub(super) fn left_out(&self) -> String {
        let part = |count, text: String| if count > 0 { format!("; {text}") } else { String::new() };
        part(self.empty, format!("{} without a URL", counted(self.empty, "record")))
            + &part(self.bad, format!("{} left out", counted(self.bad, "bad line")))
    }
}

/// For each subject, whether it gave a reading.
pub(super) fn has_read(examination: &Examination) -> impl Iterator<Item = bool> {
    examination.readings.of_subjects().iter().map(|reading| reading.outcome != Outcome::Skipped)
}
