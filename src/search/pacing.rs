//! Keeps a slow or dying worker from using up the time of a search.

use std::cell::RefCell;
use std::time::Instant;

use super::mutator::MAX_LENGTH;
use super::quarantine::Quarantine;
use crate::model::{Op, Reading, Request};
use crate::parsers::worker::Worker;
use crate::parsers::{Parser, Standard};

/// The seconds that a worker may spend on one batch, on average.
const ALLOWANCE: f64 = 0.02;
/// Inputs like those that took it down get through while deaths have cost less than this share of the time.
const SHARE_OF_DEATHS: f64 = 0.05;

/// A worker that skips the inputs which it has no time for.
pub(crate) struct Paced {
    worker: Worker,
    start: Instant,
    account: RefCell<Account>,
}

/// Times are in seconds.
#[derive(Default)]
struct Account {
    credit: f64,
    lost_to_deaths: f64,
    quarantine: Quarantine,
}

impl Paced {
    pub(crate) fn new(worker: Worker) -> Self {
        Self { worker, start: Instant::now(), account: RefCell::default() }
    }
}

impl Parser for Paced {
    fn name(&self) -> &str {
        self.worker.name()
    }

    fn version(&self) -> &str {
        self.worker.version()
    }

    fn standard(&self) -> Standard {
        self.worker.standard()
    }

    fn supports(&self, op: Op) -> bool {
        self.worker.supports(op)
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        self.worker.read(request)
    }

    fn read_all(&self, requests: &[Request<'_>]) -> Vec<Reading> {
        let mut readings = vec![Reading::skipped(); requests.len()];
        if requests.is_empty() {
            return readings;
        }
        let account = &mut *self.account.borrow_mut();
        account.credit = ALLOWANCE.min(account.credit + ALLOWANCE);
        let usual = self.worker.usual_time().map_or(ALLOWANCE, |usual| usual.as_secs_f64());
        let is_wary = account.lost_to_deaths > SHARE_OF_DEATHS * self.start.elapsed().as_secs_f64();
        // Each length is tried only once.
        let has_probe = requests[0].input.len() > MAX_LENGTH;
        let places: Vec<usize> = (0..requests.len())
            .filter(|&place| !is_wary || !account.quarantine.suspects(&requests[place]))
            .take(((account.credit / usual).ceil() as usize).max(has_probe.into()))
            .collect();
        let start = Instant::now();
        let answers = self.worker.skim(&places.iter().map(|&place| requests[place]).collect::<Vec<_>>());
        let died = answers.last().is_some_and(Reading::is_death);
        let spent = start.elapsed().as_secs_f64();
        account.credit -= spent;
        account.lost_to_deaths += if died { spent } else { 0.0 };
        for (place, reading) in places.into_iter().zip(answers) {
            account.quarantine.learn(&requests[place], &reading);
            readings[place] = reading;
        }
        readings
    }

    fn is_validator(&self) -> bool {
        self.worker.is_validator()
    }

    fn failure(&self) -> Option<String> {
        self.worker.failure()
    }
}
