//! The protocol's extra `trace`: a second process of a worker, which says what lines a request runs.
//!
//! No reading comes from this process. So tracing can neither change an answer nor make a subject seem to hang.

use std::time::Duration;

use super::connection::{Connection, Trouble};
use super::launch::Launch;
use super::protocol;
use crate::model::coverage::Line;
use crate::model::{Case, Purpose};

/// Tells a worker that it will be asked to trace, before it loads its subject.
const VARIABLE: &str = "URLDIFF_TRACE";
/// For a batch. After a stall, a search traces less and less.
const PATIENCE: Duration = Duration::from_secs(2);

/// A place in the subject's code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Point {
    pub file: String,
    pub line: u32,
    /// Tells the branches of one line apart.
    pub branch: u32,
}

pub(crate) struct Tracer {
    pub launch: Launch,
    /// Whether a request to parse is sent as one to decide.
    is_deciding: bool,
    connection: Option<Connection>,
}

impl Tracer {
    /// Its process starts with the first request.
    pub(super) fn new(launch: Launch, is_deciding: bool) -> Self {
        Self { launch, is_deciding, connection: None }
    }

    /// For each case, at least the points that it runs and that were not given before. `None` if the process ended or
    /// stalled, as the subject's own faults can make it do.
    pub(crate) fn trace(&mut self, cases: &[&Case]) -> Option<Vec<Vec<Point>>> {
        let line_of = if self.is_deciding { protocol::decision_line } else { protocol::request_line };
        let requests: Vec<String> =
            cases.iter().map(|case| format!("trace {}", line_of(&case.request(Purpose::Search)))).collect();
        let traces =
            self.ask(&requests, |words| words.iter().map(|word| point(word)).collect::<Option<Vec<_>>>())?;
        for Point { file, line, .. } in traces.iter().flatten() {
            let is_known = self.launch.coverage().0.contains_key(file);
            if !is_known {
                self.read_source(file);
            }
            self.launch.coverage().0.entry(file.clone()).or_default().reached.insert(*line);
        }
        Some(traces)
    }

    /// From now on, it gives every point again.
    pub(crate) fn forget(&mut self) {
        self.ask(&["forget".to_owned()], |_| Some(()));
    }

    /// The user's own files, also those that hold only constants. Their texts are in the coverage afterwards.
    pub(crate) fn own_files(&mut self) -> Vec<String> {
        let names = self.ask(&["files".to_owned()], |words| {
            words.iter().map(|word| text(word)).collect::<Option<Vec<_>>>()
        });
        let names: Vec<String> = names.into_iter().flatten().flatten().collect();
        names.iter().for_each(|name| self.read_source(name));
        names
    }

    /// Asks which lines count, now that more functions have been entered.
    pub(crate) fn update_coverage(&mut self) {
        let names: Vec<String> = self.launch.coverage().0.keys().cloned().collect();
        if self.connection.is_some() {
            names.iter().for_each(|name| self.read_source(name));
        }
    }

    pub(crate) fn quote(&self, file: &str, line: u32) -> Vec<Line> {
        self.launch.coverage().0.get(file).map(|source| source.quote(file, [line])).unwrap_or_default()
    }

    fn read_source(&mut self, name: &str) {
        let read = |words: &[&str]| {
            let numbers = words.get(1).unwrap_or(&"").split_terminator(',').map(|number| number.parse().ok());
            Some((text(words.first().unwrap_or(&""))?, numbers.collect::<Option<Vec<u32>>>()?))
        };
        for (text, lines) in self.ask(&[format!("source {}", hex::encode(name))], read).unwrap_or_default() {
            let mut coverage = self.launch.coverage();
            let file = coverage.0.entry(name.to_owned()).or_default();
            file.lines.extend(lines);
            if !text.is_empty() {
                file.text = text;
            }
        }
    }

    /// `read` gets the words after each `ok`.
    fn ask<T>(&mut self, requests: &[String], read: impl Fn(&[&str]) -> Option<T>) -> Option<Vec<T>> {
        if self.launch.reliability.broken_tracing.get().is_some() {
            return None;
        }
        let result = self.exchange(requests).and_then(|replies| {
            let understood = |reply: &String| match &reply.split(' ').collect::<Vec<_>>()[..] {
                ["ok", words @ ..] => read(words),
                _ => None,
            };
            let bad = |reply: &String| Trouble::Broken(format!("a bad reply starts with `{reply:.60}`"));
            replies.iter().map(|reply| understood(reply).ok_or_else(|| bad(reply))).collect()
        });
        if let Err(trouble) = &result {
            self.connection = None;
            if let Trouble::Broken(problem) = trouble {
                self.launch.reliability.broken_tracing.get_or_init(|| problem.clone());
            }
        }
        result.ok()
    }

    fn exchange(&mut self, requests: &[String]) -> Result<Vec<String>, Trouble> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                Connection::open_with(&self.launch.command, &[(VARIABLE, "1")]).map_err(Trouble::Broken)?
            }
        };
        self.connection.insert(connection).exchange_lines(requests, PATIENCE)
    }
}

fn text(word: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&hex::decode(word).ok()?).into_owned())
}

/// `FILE:12`, or `FILE:12.3`.
fn point(word: &str) -> Option<Point> {
    let (file, place) = word.split_once(':')?;
    let (line, branch) = place.split_once('.').unwrap_or((place, "0"));
    Some(Point { file: text(file)?, line: line.parse().ok()?, branch: branch.parse().ok()? })
}
