//! Times a worker on single inputs, by the clock or by the CPU time that its processes use.

use std::time::{Duration, Instant};

use super::connection::{Connection, Flush, PATIENCE, Trouble};
use super::launch::Launch;
use crate::model::{Case, Purpose};

pub(crate) struct Stopwatch {
    pub launch: Launch,
    is_validator: bool,
    connection: Option<Connection>,
    /// How often an input ended the process, which then has no time.
    pub aborts: usize,
    /// An input that got no answer in as long as makes a hang.
    pub hung_on: Option<Case>,
}

/// `None` if the worker was not done in time. An error if it can give no more answers.
pub(crate) type Timed = Result<Option<Duration>, String>;

impl Stopwatch {
    pub(super) fn new(launch: Launch, is_validator: bool) -> Self {
        Self { launch, is_validator, connection: None, aborts: 0, hung_on: None }
    }

    /// The next input goes to a process that has no answer in a cache.
    pub(crate) fn restart(&mut self) {
        self.connection = None;
    }

    /// Quick, but on a busy machine it says too much.
    pub(crate) fn by_clock(&mut self, case: &Case, patience: Duration) -> Timed {
        let mut connection = self.connect(case)?;
        let start = Instant::now();
        match connection.exchange(
            &[case.request(Purpose::Search)],
            Flush::AfterEach,
            patience,
            &mut Vec::new(),
        ) {
            Ok(()) => self.connection = Some(connection),
            Err(Trouble::TimedOut) => {
                if patience >= 2 * PATIENCE {
                    self.hung_on = Some(case.clone());
                }
                return Ok(None);
            }
            Err(Trouble::Broken(problem)) => return Err(self.naming(&problem)),
            Err(Trouble::Ended(_)) => {
                self.aborts += 1;
                return Ok(Some(Duration::ZERO));
            }
        }
        Ok(Some(start.elapsed()))
    }

    pub(crate) fn by_cpu(&mut self, case: &Case, patience: Duration) -> Timed {
        let connection = self.connect(case)?;
        let before = connection.process.cpu_time()?;
        self.connection = Some(connection);
        self.by_clock(case, patience)?;
        let after = self.connection.as_ref().map(|connection| connection.process.cpu_time()).transpose()?;
        Ok(after.map(|after| after.saturating_sub(before)))
    }

    /// A new process first gets an empty input, as its first answer may be slow.
    fn connect(&mut self, case: &Case) -> Result<Connection, String> {
        if let Some(connection) = self.connection.take() {
            return Ok(connection);
        }
        let opened = Connection::open(&self.launch.command).map_err(|problem| self.naming(&problem))?;
        let mut connection = Connection { is_deciding: self.is_validator, ..opened };
        let empty = Case::new(case.op, "");
        match connection.exchange(
            &[empty.request(Purpose::Search)],
            Flush::AfterEach,
            5 * PATIENCE,
            &mut Vec::new(),
        ) {
            Ok(()) => Ok(connection),
            Err(Trouble::Broken(problem)) => Err(self.naming(&problem)),
            Err(_) => Err(self.naming("it does not answer the empty input")),
        }
    }

    fn naming(&self, problem: &str) -> String {
        format!("worker {}: {problem}", self.launch.name)
    }
}
