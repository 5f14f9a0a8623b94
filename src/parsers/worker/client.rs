//! Our side of a worker: a [`Parser`] that starts its process again after a crash.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::connection::{Connection, Flush, PATIENCE, Trouble};
use super::launch::Launch;
use super::protocol::Hello;
use super::stopwatch::Stopwatch;
use super::tracer::Tracer;
use crate::model::{Case, Component, Crash, Op, Outcome, Purpose, Reading, Request};
use crate::parsers::{Parser, Standard};

/// Shorter waits, which only raise a suspicion. They grow with the worker's usual time.
const SEARCH_PATIENCE: Duration = Duration::from_millis(150);
const SHRINKING_PATIENCE: Duration = Duration::from_millis(30);

/// One request in so many is put again later, to see whether the answer depends on anything but the input.
const SAMPLE_EVERY: usize = 31;
const SAMPLES_AT_ONCE: usize = 8;
const LONGEST_SAMPLE: usize = 1024;

pub(crate) struct Worker {
    pub launch: Launch,
    hello: Hello,
    connection: RefCell<Option<Connection>>,
    /// A moving average of its time for one request.
    usual: Cell<Option<Duration>>,
    /// Triage asks about one input several times, and need not wait each time.
    hung_on: RefCell<HashSet<Case>>,
    failure: OnceCell<String>,
    until_sample: Cell<usize>,
    samples: RefCell<Vec<(Case, Reading)>>,
}

impl Worker {
    pub(crate) fn start(launch: Launch) -> Result<Self, String> {
        let connection = Connection::open(&launch.command)?;
        Ok(Self {
            launch,
            hello: connection.hello.clone(),
            connection: RefCell::new(Some(connection)),
            usual: Cell::default(),
            hung_on: RefCell::default(),
            failure: OnceCell::new(),
            until_sample: Cell::new(SAMPLE_EVERY),
            samples: RefCell::default(),
        })
    }

    pub(crate) fn can_decide(&self) -> bool {
        self.hello.can_decide
    }

    /// Whether it gives the whole URL again, so that there is a round trip.
    pub(crate) fn serializes(&self) -> bool {
        self.hello.fields.contains(Component::Serialized)
    }

    pub(crate) fn libraries(&self) -> &[(String, String)] {
        &self.hello.libraries
    }

    /// `None` if it cannot trace.
    pub(crate) fn tracer(&self) -> Option<Tracer> {
        self.hello.can_trace.then(|| Tracer::new(self.launch.clone(), self.launch.is_validator))
    }

    /// Whether it looks each key of a query up after it has listed the pairs.
    pub(crate) fn looks_keys_up(&self) -> bool {
        [Component::Pairs, Component::Chosen].iter().all(|&field| self.hello.fields.contains(field))
    }

    pub(crate) fn stopwatch(&self) -> Stopwatch {
        Stopwatch::new(self.launch.clone(), self.launch.is_validator)
    }

    /// From now on, to be asked to parse is to be asked to decide.
    pub(crate) fn into_validator(mut self) -> Self {
        (self.launch.is_validator, self.hello.ops) = (true, vec![Op::Parse]);
        self
    }

    pub(crate) fn usual_time(&self) -> Option<Duration> {
        self.usual.get()
    }

    /// For a search: the readings up to the first request that seems to take the worker down.
    pub(crate) fn skim(&self, requests: &[Request<'_>]) -> Vec<Reading> {
        self.read_until_death(requests, SEARCH_PATIENCE)
    }

    fn read_until_death(&self, requests: &[Request<'_>], patience: Duration) -> Vec<Reading> {
        let readings = self.ask_or_skip(requests, patience);
        let counts = &self.launch.reliability;
        counts.asked.add(readings.len());
        counts.answered.add(readings.iter().filter(|reading| reading.outcome != Outcome::Skipped).count());
        self.spot_check(requests, &readings);
        readings
    }

    fn spot_check(&self, requests: &[Request<'_>], readings: &[Reading]) {
        let mut samples = self.samples.borrow_mut();
        for (request, reading) in requests.iter().zip(readings) {
            self.until_sample.set(self.until_sample.get().saturating_sub(1));
            if self.until_sample.get() == 0 && !reading.is_death() && request.input.len() <= LONGEST_SAMPLE {
                self.until_sample.set(SAMPLE_EVERY);
                samples.push((request.to_case(), reading.clone()));
            }
        }
        if samples.len() < SAMPLES_AT_ONCE {
            return;
        }
        let requests: Vec<Request<'_>> =
            samples.iter().map(|(case, _)| case.request(Purpose::Search)).collect();
        let again = self.ask_or_skip(&requests, PATIENCE);
        if self.failure.get().is_none() {
            let counts = &self.launch.reliability;
            counts.asked_again.add(again.len());
            counts.contradicted.add(
                samples.iter().zip(&again).filter(|((_, first), again)| !first.is_same_answer(again)).count(),
            );
        }
        samples.clear();
    }

    fn ask_or_skip(&self, requests: &[Request<'_>], patience: Duration) -> Vec<Reading> {
        if self.failure.get().is_none() {
            match self.ask(requests, patience) {
                Ok(readings) => return readings,
                Err(problem) => self.fail(&problem),
            }
        }
        vec![Reading::skipped(); requests.len()]
    }

    /// An input is blamed for an abort or a hang only if it does that to a process which has read nothing else. To find
    /// it takes up to three tries: the batch, its requests one by one, and then that request alone.
    fn ask(&self, requests: &[Request<'_>], patience: Duration) -> Result<Vec<Reading>, String> {
        let mut readings = Vec::with_capacity(requests.len());
        let mut flush = if requests.len() == 1 { Flush::AfterEach } else { Flush::AtEnd };
        let (mut lapses, mut stalled_at) = (0_usize, None);
        while readings.len() < requests.len() {
            let mut connection =
                self.connection.take().map_or_else(|| Connection::open(&self.launch.command), Ok)?;
            connection.is_deciding = self.launch.is_validator;
            let (first, warm_up, start) = (readings.len(), connection.warm_up, Instant::now());
            let rest = &requests[first..];
            let usual = self.usual.get().unwrap_or(PATIENCE);
            let unflushed = if flush == Flush::AtEnd { rest.len() as u32 } else { 0 };
            let wait = (patience + 10 * usual + warm_up.unwrap_or_default()).min(PATIENCE)
                + 3 * unflushed * self.usual.get().unwrap_or_default();
            let result = connection.exchange(rest, flush, wait, &mut readings);
            let (at, is_full_wait) = (readings.len(), patience == PATIENCE);
            let death = match result {
                Ok(()) => {
                    let each = start.elapsed() / rest.len() as u32;
                    self.usual.set(Some(self.usual.get().map_or(each, |usual| (3 * usual + each) / 4)));
                    self.connection.replace(Some(connection));
                    break;
                }
                Err(Trouble::Broken(problem)) => return Err(problem),
                Err(Trouble::Ended(status))
                    if flush == Flush::AfterEach && warm_up.is_some() && at == first =>
                {
                    Reading::crashed(Crash::Abort, status)
                }
                // A short wait only raises a suspicion, which triage follows up.
                Err(Trouble::TimedOut) if flush == Flush::AfterEach && !is_full_wait => hung(),
                Err(Trouble::TimedOut) if stalled_at == Some(at) => {
                    self.hung_on.borrow_mut().insert(requests[at].to_case());
                    hung()
                }
                Err(trouble) => {
                    let is_stall = matches!(trouble, Trouble::TimedOut);
                    stalled_at = (is_stall && flush == Flush::AfterEach).then_some(at);
                    lapses += usize::from(is_full_wait || !is_stall);
                    flush = Flush::AfterEach;
                    continue;
                }
            };
            readings.push(death);
            lapses = lapses.saturating_sub(2);
            break;
        }
        self.launch.reliability.lapses.add(lapses);
        Ok(readings)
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

    fn is_validator(&self) -> bool {
        self.launch.is_validator
    }

    fn failure(&self) -> Option<String> {
        if let Some(Err(problem)) = self.connection.borrow_mut().as_mut().map(Connection::expect_silence) {
            self.fail(&problem);
        }
        self.failure.get().cloned()
    }
}
