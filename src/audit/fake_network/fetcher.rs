//! A fetcher as a parser: it accepts a URL if it dials anything, and its reading is where.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::events;
use crate::audit::goal::Goal;
use crate::model::{Reading, Request};
use crate::parsers::{Parser, Standard};

const MOST_REMEMBERED: usize = 1 << 14;

pub(crate) struct FetcherAsParser {
    worker: Box<dyn Parser>,
    goal: Goal,
    /// It is both the check and the use, and a fetch is slow.
    remembered: RefCell<FxHashMap<Vec<u8>, Reading>>,
    failure: OnceCell<String>,
}

impl FetcherAsParser {
    pub(crate) fn new(worker: Box<dyn Parser>, goal: &Goal) -> Self {
        Self { worker, goal: goal.clone(), remembered: RefCell::default(), failure: OnceCell::new() }
    }

    fn fetch(&self, request: &Request<'_>) -> Reading {
        if self.failure.get().is_some() {
            return Reading::skipped();
        }
        let reply = self.worker.read(request);
        match events::of(self.name(), request.input, &reply) {
            Ok(steps) => events::destination(&self.goal, &steps).unwrap_or(reply),
            Err(problem) => {
                self.failure.get_or_init(|| problem);
                Reading::skipped()
            }
        }
    }
}

impl Parser for FetcherAsParser {
    fn name(&self) -> &str {
        self.worker.name()
    }

    fn version(&self) -> &str {
        self.worker.version()
    }

    fn standard(&self) -> Standard {
        Standard::Rfc3986
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        let mut remembered = self.remembered.borrow_mut();
        if remembered.len() == MOST_REMEMBERED {
            remembered.clear();
        }
        remembered.entry(request.input.to_vec()).or_insert_with(|| self.fetch(request)).clone()
    }

    fn failure(&self) -> Option<String> {
        self.worker.failure().or_else(|| self.failure.get().cloned())
    }
}
