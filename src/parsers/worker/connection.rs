//! One run of a worker's process: its greeting, then batches.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use super::process::{Process, Silence};
use super::protocol::{self, Hello};
use crate::model::{Component, ComponentSet, Reading, Request, safe_text};

/// The wait that makes a hang.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
const START_PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_GREETING: usize = 4096;
const LONGEST_SOURCE: usize = 64 << 20;

pub(super) struct Connection {
    pub process: Process,
    pub greeting: String,
    pub hello: Hello,
    /// How long it took to start, until its first batch is done. Its first answer may be as slow.
    pub warm_up: Option<Duration>,
    /// Whether a request to parse is sent as one to decide.
    pub is_deciding: bool,
}

/// Why a batch was not answered in full.
pub(super) enum Trouble {
    Ended(String),
    TimedOut,
    /// It broke the protocol.
    Broken(String),
}

/// When the worker is told to flush.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flush {
    AtEnd,
    /// Slower, but the first request without a reply is then the one that stopped it.
    AfterEach,
}

impl Connection {
    pub(super) fn open(command: &[OsString]) -> Result<Self, String> {
        Self::open_with(command, &[])
    }

    pub(super) fn open_with(command: &[OsString], variables: &[(&str, &str)]) -> Result<Self, String> {
        let start = Instant::now();
        let mut process = Process::start(command, variables)
            .map_err(|error| format!("cannot start {}: {error}", command[0].display()))?;
        let problem = match process.receive(START_PATIENCE, LONGEST_GREETING) {
            Ok(greeting) => {
                let hello = Hello::from_line(&greeting).map_err(|problem| quoting(&greeting, &problem))?;
                return Ok(Self {
                    process,
                    greeting,
                    hello,
                    warm_up: Some(start.elapsed()),
                    is_deciding: false,
                });
            }
            Err(Silence::Ended(status)) => format!("it ended before its first line ({status})"),
            Err(Silence::TimedOut) => format!("no first line came in {START_PATIENCE:?}; it must be flushed"),
            Err(Silence::TooLong) => format!("its first line has more than {LONGEST_GREETING} bytes"),
        };
        Err(match process.last_words().as_str() {
            "" => problem,
            words => format!("{problem}. It said:\n{}", safe_lines(words)),
        })
    }

    /// Adds the replies to `readings` as far as they come. `patience` is the wait for each.
    pub(super) fn exchange(
        &mut self,
        requests: &[Request<'_>],
        flush: Flush,
        patience: Duration,
        readings: &mut Vec<Reading>,
    ) -> Result<(), Trouble> {
        self.expect_silence().map_err(Trouble::Broken)?;
        let separator = if flush == Flush::AfterEach { "\n\n" } else { "\n" };
        let (line_of, fields): (fn(&Request<'_>) -> String, _) = match self.is_deciding {
            true => (protocol::decision_line, self.hello.fields.or(ComponentSet::of(Component::Serialized))),
            false => (protocol::request_line, self.hello.fields),
        };
        self.process.send(requests.iter().map(line_of).collect::<Vec<_>>().join(separator) + "\n\n");
        for request in requests {
            // Room for every field and the serialization, escaped and then in hex.
            let longest = (1 << 20) + 32 * (request.input.len() + request.base.len());
            let line = self.receive(patience, longest)?;
            if let Some(message) = protocol::failure(&line) {
                let input = safe_text::clipped(request.input, 200);
                return Err(Trouble::Broken(format!("it fails on {input}:\n{}", safe_lines(&message))));
            }
            readings.push(protocol::parse_reply(&line, request, fields).map_err(|problem| {
                let asked = shortened(&line_of(request));
                Trouble::Broken(format!("{}, which answers `{asked}`", quoting(&line, &problem)))
            })?);
        }
        self.warm_up = None;
        self.expect_silence().map_err(Trouble::Broken)
    }

    /// A batch of requests whose replies are no readings.
    pub(super) fn exchange_lines(
        &mut self,
        requests: &[String],
        patience: Duration,
    ) -> Result<Vec<String>, Trouble> {
        self.process.send(requests.iter().map(|line| format!("{line}\n")).collect::<String>() + "\n");
        let patience = patience + self.warm_up.take().unwrap_or_default();
        requests.iter().map(|_| self.receive(patience, LONGEST_SOURCE)).collect()
    }

    fn receive(&mut self, patience: Duration, longest: usize) -> Result<String, Trouble> {
        self.process.receive(patience, longest).map_err(|silence| match silence {
            Silence::Ended(status) => Trouble::Ended(status),
            Silence::TimedOut => Trouble::TimedOut,
            Silence::TooLong => Trouble::Broken(quoting(
                &self.process.unread().unwrap_or_default(),
                &format!("a reply has more than {longest} bytes"),
            )),
        })
    }

    /// One line too many would give every later input the reading of another.
    pub(super) fn expect_silence(&mut self) -> Result<(), String> {
        self.process
            .unread()
            .map_or(Ok(()), |line| Err(quoting(&line, "it wrote more lines than it got requests")))
    }
}

fn safe_lines(text: &str) -> String {
    text.lines().map(safe_text::prose).collect::<Vec<_>>().join("\n")
}

fn quoting(line: &str, problem: &str) -> String {
    format!("{problem}, in the line `{}`", shortened(line))
}

fn shortened(line: &str) -> String {
    safe_text::prose(&line.chars().take(200).collect::<String>())
        + if line.chars().count() > 200 { "…" } else { "" }
}
