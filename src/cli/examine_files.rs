//! What `scan` and `diff` share: the user's files, read in batches and examined.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::exit::Exit;
use super::progress_bar::ProgressBar;
use super::{argument_values, session};
use crate::cli::input_files::{self, Content, Format, Input, Place};
use crate::model::{Case, Op, Outcome, Purpose, Request};
use crate::oracle::{Examination, Oracle};
use crate::report::terminal::counted;

const BATCH: usize = 512;
const BATCH_BYTES: usize = 1 << 17;
const MOST_NAMED: usize = 100;

#[derive(clap::Args)]
pub(super) struct ListOptions {
    /// list, raw, csv, tsv, jsonl, json, har, log or corpus [default: told from each file]
    #[arg(long, requires = "paths")]
    format: Option<Format>,
    /// The column or the key that holds the URLs: a name, a number from 1, or a path such as request.url
    #[arg(long, value_name = "NAME", requires = "paths")]
    column: Option<String>,
    /// Resolve your own inputs against this URL
    #[arg(long, value_name = "URL", requires = "paths")]
    pub base: Option<OsString>,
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
    pub purpose: Purpose,
    pub stop: &'a AtomicBool,
}

impl Reader<'_> {
    /// A bad line or file is named, and the rest is still done.
    pub(super) fn read(
        &self,
        paths: &[PathBuf],
        take: &mut dyn FnMut(&Listed, &Examination) -> Result<()>,
    ) -> Result<Tally> {
        let options =
            input_files::Options { format: self.options.format, column: self.options.column.clone() };
        let (mut tally, mut bar, mut result) = (Tally::default(), ProgressBar::endless(), Ok(()));
        let (mut waiting, mut bytes) = (Vec::new(), 0);
        let mut add = |place: Place, content| {
            let cases = match content {
                Content::Input(input) => self.cases(&input),
                Content::Bad(problem) => Err(problem),
                Content::Nothing => Ok(Vec::new()),
                Content::Note(note) => {
                    bar.note(format!("note: {place}: {note}"));
                    return true;
                }
            };
            for case in tally.count(cases, &place, &bar) {
                bytes += case.len();
                waiting.push(Listed { place: place.clone(), serial: tally.inputs, case });
            }
            if waiting.len() >= BATCH || bytes >= BATCH_BYTES {
                (result, bytes) = (self.examine(&std::mem::take(&mut waiting), take), 0);
                bar.update(0, format!("{} read, now at {place}", counted(tally.inputs, "input")));
            }
            result.is_ok() && !self.stop.load(Relaxed)
        };
        paths.iter().all(|path| input_files::read(path, &options, &mut add));
        result.and_then(|()| self.examine(&waiting, take)).map(|()| tally)
    }

    fn cases(&self, input: &Input) -> Result<Vec<Case>, String> {
        let given = self.options.base.as_ref().map(|base| base.as_encoded_bytes());
        let base = input.base.as_deref().or(given);
        let usual = [if base.is_some() { Op::Resolve } else { input.op.unwrap_or(Op::Parse) }];
        let case = |&op: &Op| match base.filter(|_| op.has_base()) {
            None if input.is_file && input.text.len() <= Case::MAX_LENGTH => {
                Ok(Request::from_fuzz_input(op, &input.text).to_case())
            }
            base => argument_values::case(Some(op), input.text.clone(), base.map(Vec::from)),
        };
        if self.ops.is_empty() { &usual } else { self.ops }.iter().map(case).collect()
    }

    /// The oracle takes one operation at a time, and the results go on in the order of the lines.
    fn examine(
        &self,
        batch: &[Listed],
        take: &mut dyn FnMut(&Listed, &Examination) -> Result<()>,
    ) -> Result<()> {
        let examine = |&op: &Op| {
            let of_op = batch.iter().filter(|listed| listed.case.op == op);
            let requests: Vec<Request<'_>> = of_op.map(|listed| listed.case.request(self.purpose)).collect();
            self.oracle.examine_all(&requests).into_iter()
        };
        let mut by_op: BTreeMap<Op, _> = Op::ALL.iter().map(|op| (*op, examine(op))).collect();
        session::check(self.oracle)?;
        batch.iter().try_for_each(|listed| {
            take(listed, &by_op.get_mut(&listed.case.op).and_then(Iterator::next).expect("one for each"))
        })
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
