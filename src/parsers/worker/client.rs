//! Our side of a worker: a [`Parser`] that starts its process again after a crash.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;
use std::ffi::OsString;
use std::time::{Duration, Instant};

use super::connection::{Connection, Flush, Trouble};
use super::protocol::Hello;
use crate::model::{Case, Crash, Op, Purpose, Reading, Request};
use crate::parsers::{Parser, Standard};

/// The wait that makes a hang.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
/// Shorter waits, which only raise a suspicion. They grow with the worker's usual time.
const SEARCH_PATIENCE: Duration = Duration::from_millis(150);
const SHRINKING_PATIENCE: Duration = Duration::from_millis(30);

/// How to start a worker.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub name: String,
    pub command: Vec<OsString>,
}

pub(crate) struct Worker {
    pub launch: Launch,
    hello: Hello,
    is_validator: bool,
    connection: RefCell<Option<Connection>>,
    /// A moving average of its time for one request.
    usual: Cell<Option<Duration>>,
    /// Triage asks about one input several times, and need not wait each time.
    hung_on: RefCell<HashSet<Case>>,
    failure: OnceCell<String>,
}

impl Worker {
    pub(crate) fn start(launch: Launch) -> Result<Self, String> {
        let connection = Connection::open(&launch.command)?;
        Ok(Self {
            launch,
            hello: connection.hello.clone(),
            is_validator: false,
            connection: RefCell::new(Some(connection)),
            usual: Cell::default(),
            hung_on: RefCell::default(),
            failure: OnceCell::new(),
        })
    }

    pub(crate) fn can_decide(&self) -> bool {
        self.hello.can_decide
    }

    /// From now on, to be asked to parse is to be asked to decide.
    pub(crate) fn into_validator(self) -> Self {
        Self { is_validator: true, hello: Hello { ops: vec![Op::Parse], ..self.hello }, ..self }
    }

    pub(crate) fn usual_time(&self) -> Option<Duration> {
        self.usual.get()
    }

    /// For a search: the readings up to the first request that seems to take the worker down.
    pub(crate) fn skim(&self, requests: &[Request<'_>]) -> Vec<Reading> {
        self.read_until_death(requests, SEARCH_PATIENCE)
    }

    fn read_until_death(&self, requests: &[Request<'_>], patience: Duration) -> Vec<Reading> {
        let mut readings = Vec::with_capacity(requests.len());
        if self.failure.get().is_some()
            || self.ask(requests, patience, &mut readings).map_err(|problem| self.fail(&problem)).is_err()
        {
            readings = vec![Reading::skipped(); requests.len()];
        }
        readings
    }

    fn ask(
        &self,
        requests: &[Request<'_>],
        patience: Duration,
        readings: &mut Vec<Reading>,
    ) -> Result<(), String> {
        let mut flush = if requests.len() == 1 { Flush::AfterEach } else { Flush::AtEnd };
        while readings.len() < requests.len() {
            let mut connection =
                self.connection.take().map_or_else(|| Connection::open(&self.launch.command), Ok)?;
            connection.is_deciding = self.is_validator;
            let (rest, warm_up, start) = (&requests[readings.len()..], connection.warm_up, Instant::now());
            let usual = self.usual.get().unwrap_or(PATIENCE);
            let unflushed = if flush == Flush::AtEnd { rest.len() as u32 } else { 0 };
            let wait = (patience + 10 * usual + warm_up.unwrap_or_default()).min(PATIENCE)
                + 3 * unflushed * self.usual.get().unwrap_or_default();
            match connection.exchange(rest, flush, wait, readings) {
                Ok(()) => {
                    let each = start.elapsed() / rest.len() as u32;
                    self.usual.set(Some(self.usual.get().map_or(each, |usual| (3 * usual + each) / 4)));
                    self.connection.replace(Some(connection));
                }
                Err(Trouble::Broken(problem)) => return Err(problem),
                Err(_) if flush == Flush::AtEnd => flush = Flush::AfterEach,
                // It may have died of something earlier, so the input is blamed only by a fresh process.
                Err(Trouble::Ended(_)) if warm_up.is_none() => {}
                Err(Trouble::Ended(status)) => {
                    readings.push(Reading::crashed(Crash::Abort, status));
                    break;
                }
                Err(Trouble::TimedOut) => {
                    self.hung_on
                        .borrow_mut()
                        .extend((wait >= PATIENCE).then(|| requests[readings.len()].to_case()));
                    readings.push(hung());
                    break;
                }
            }
        }
        Ok(())
    }

    fn fail(&self, problem: &str) {
        self.failure.get_or_init(|| format!("worker {}: {problem}", self.launch.name));
    }
}

fn hung() -> Reading {
    Reading::crashed(Crash::Hang, format!("no answer in {PATIENCE:?}"))
}

impl Parser for Worker {
    fn name(&self) -> &str {
        &self.launch.name
    }

    fn version(&self) -> &str {
        &self.hello.version
    }

    fn standard(&self) -> Standard {
        self.hello.standard
    }

    fn supports(&self, op: Op) -> bool {
        self.hello.ops.contains(&op)
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        if self.hung_on.borrow().contains(&request.to_case()) {
            return hung();
        }
        let patience = if request.purpose == Purpose::ShrinkHang { SHRINKING_PATIENCE } else { PATIENCE };
        self.read_until_death(&[*request], patience).remove(0)
    }

    fn read_all(&self, requests: &[Request<'_>]) -> Vec<Reading> {
        if let [request] = requests {
            return vec![self.read(request)];
        }
        let mut readings = Vec::new();
        while readings.len() < requests.len() {
            readings.extend(self.read_until_death(&requests[readings.len()..], PATIENCE));
        }
        readings
    }

    fn failure(&self) -> Option<String> {
        if let Some(Err(problem)) = self.connection.borrow_mut().as_mut().map(Connection::expect_silence) {
            self.fail(&problem);
        }
        self.failure.get().cloned()
    }
}
