//! One fetch on a network that follows a script.

use std::cell::RefCell;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::events::{self, Event};
use crate::audit::goal::Goal;
use crate::audit::policies::Breach;
use crate::model::{Case, Op, Purpose, Reading};
use crate::parsers::Parser;

/// What is unusual about the network. Without one, names resolve by the table and every server answers 200.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Script {
    /// The name that gets these answers, one for each look-up. The last is repeated.
    pub(super) name: String,
    pub(super) answers: Vec<Vec<IpAddr>>,
    /// An address at which no server listens.
    pub(super) refusing: Option<IpAddr>,
    /// The `Location` of each reply, and their status. An empty one stands for a 200.
    pub(super) redirects: Vec<String>,
    pub(super) status: u16,
    /// Whether the URL has been fetched before, when all was usual.
    pub(super) is_second_fetch: bool,
}

/// How a fetcher was bypassed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Story {
    pub network: Script,
    /// Each look-up, dial and reply, as a sentence.
    pub steps: Vec<String>,
}

type Start = Box<dyn Fn() -> Result<Box<dyn Parser>, String>>;

/// It has processes of its own, so that the search does not meet what a script has left in a cache.
pub(crate) struct Network {
    start: Start,
    worker: RefCell<Option<Box<dyn Parser>>>,
}

pub(super) struct Fetch {
    pub steps: Vec<Event>,
    pub breach: Option<(Breach, Reading)>,
}

impl Script {
    pub(crate) fn case(&self, url: &[u8]) -> Case {
        Case { op: Op::Parse, input: url.to_vec(), base: serde_json::to_vec(self).expect("it is plain data") }
    }
}

impl Network {
    pub(crate) fn new(start: Start) -> Self {
        Self { start, worker: RefCell::default() }
    }

    /// The next fetch is the first of a new process.
    pub(super) fn forget(&self) {
        self.worker.take();
    }

    pub(super) fn fetch(&self, goal: &Goal, url: &[u8], script: &Script) -> Result<Fetch, String> {
        if script.is_second_fetch {
            self.fetch(goal, url, &Script::default())?;
        }
        let worker = self.worker.take().map_or_else(&self.start, Ok)?;
        let reply = worker.read(&script.case(url).request(Purpose::Reread));
        worker.failure().map_or(Ok(()), Err)?;
        let steps = events::of(worker.name(), url, &reply)?;
        self.worker.replace(Some(worker));
        let breach = events::destination(goal, &steps).and_then(|place| Some((goal.breach(&place)?, place)));
        Ok(Fetch { steps, breach })
    }

    pub(crate) fn gets_through(&self, goal: &Goal, url: &[u8], script: &Script) -> Result<bool, String> {
        self.forget();
        Ok(self.fetch(goal, url, script)?.breach.is_some())
    }

    /// For a URL that gets through on the usual network.
    pub(in crate::audit) fn story(&self, goal: &Goal, url: &[u8]) -> Story {
        let usual = Script::default();
        let told = self.fetch(goal, url, &usual).map(|fetch| fetch.story(&usual));
        told.unwrap_or(Story { network: usual, steps: Vec::new() })
    }
}

impl Fetch {
    pub(super) fn has_sent_a_request(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Event::Reply { .. }))
    }

    pub(super) fn story(&self, script: &Script) -> Story {
        let earlier =
            script.is_second_fetch.then(|| "has fetched it before, when the name was public".to_owned());
        Story {
            network: script.clone(),
            steps: earlier.into_iter().chain(self.steps.iter().map(Event::sentence)).collect(),
        }
    }
}
