//! Tries other cases for a difference that was observed on one.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::inherited_faults::faults_in_parsing;
use crate::model::{Case, Op, Purpose, Reading, Standard};
use crate::oracle::{Observation, Oracle, Relation, Why};
use crate::search::minimize::{Difference, Memo, minimize};
use crate::search::mutator::MAX_LENGTH;

pub(super) struct Recheck<'a> {
    pub oracle: &'a Oracle,
    memo: Memo,
    /// Whether an input must never be stored as it came, even if minimizing fails. A user's log may hold secrets.
    pub is_discreet: bool,
    /// The time that is left for tries at a hang, where somebody waits for the answer.
    pub time_for_hangs: Cell<Duration>,
}

impl<'a> Recheck<'a> {
    pub(super) fn new(oracle: &'a Oracle) -> Self {
        Self { oracle, memo: Memo::default(), is_discreet: false, time_for_hangs: Cell::new(Duration::MAX) }
    }

    /// The difference as the parsers at the ends of its leg show it, with no other subject asked.
    pub(super) fn alone(&self, observation: &Observation) -> impl Difference {
        Alone {
            oracle: self.oracle,
            memo: &self.memo,
            time_for_hangs: &self.time_for_hangs,
            observation: *observation,
        }
    }

    pub(super) fn shows_alone(&self, case: &Case, observation: &Observation) -> bool {
        self.alone(observation).shows_for(case, Purpose::Search)
    }

    /// Some causes count in a component only beside a parser that reads it otherwise, and a difference in a round
    /// trip may need another parser's output.
    pub(super) fn shows(&self, case: &Case, observation: &Observation) -> bool {
        self.shows_alone(case, observation)
            || (observation.leg.at_fault().is_none()
                || observation.cause().is_some()
                || case.op == Op::Roundtrip)
                && self.oracle.examine(&case.request(Purpose::Search)).shows(observation)
    }

    /// The simplest case that still shows this very difference.
    pub(super) fn minimal(&self, case: &Case, observation: &Observation) -> Case {
        // To shrink what is merely slow ends at the length that outlasts this machine's patience. `growth` is for that.
        if observation.why == Why::Unexplained(Relation::Hang) && case.len() > MAX_LENGTH && !self.is_discreet
        {
            return case.clone();
        }
        if !self.shows_alone(case, observation) {
            return minimize(case.clone(), |candidate| self.shows(candidate, observation));
        }
        let minimal = match observation.why {
            // The cause says that it is still the same fault, whatever bytes the case gets.
            Why::Cause(_) => minimize(case.clone(), |candidate| self.shows_alone(candidate, observation)),
            Why::Unexplained(_) => self.alone(observation).minimize(case),
        };
        // A busy machine can look like a hang to the short wait.
        if self.is_discreet || self.shows(&minimal, observation) { minimal } else { case.clone() }
    }

    /// The expected reading and the other, on a case that shows the difference.
    pub(super) fn sides(&self, case: &Case, observation: &Observation) -> [Reading; 2] {
        let examination = self.oracle.examine(&case.request(Purpose::Display));
        // A parser may answer otherwise this time, and then the outputs are not those that were seen.
        let gone = Observation { rereading: None, ..*observation };
        examination.sides(examination.find(observation).unwrap_or(&gone)).map(Reading::clone)
    }
}

struct Alone<'a> {
    oracle: &'a Oracle,
    memo: &'a Memo,
    time_for_hangs: &'a Cell<Duration>,
    observation: Observation,
}

impl Difference for Alone<'_> {
    fn standard(&self) -> Standard {
        self.observation.leg.judged().standard
    }

    fn unexplained(&self) -> Option<Relation> {
        match self.observation.why {
            Why::Cause(_) => None,
            Why::Unexplained(relation) => Some(relation),
        }
    }

    fn shows_for(&self, case: &Case, purpose: Purpose) -> bool {
        let seen @ Observation { leg, component, .. } = &self.observation;
        let question =
            (case, leg, component, seen.cause().map(|cause| cause.name), self.unexplained(), purpose);
        let is_at_fault = |id| leg.at_fault() == Some(id);
        let ask = || self.oracle.examine_with(&case.request(purpose), is_at_fault).shows(seen);
        if purpose != Purpose::ShrinkHang {
            return self.memo.get_or(question, ask);
        }
        let (start, left) = (Instant::now(), self.time_for_hangs.get());
        let shows = !left.is_zero() && self.memo.get_or(question, ask);
        self.time_for_hangs.set(left.saturating_sub(start.elapsed()));
        shows
    }

    fn shows_in_parsing(&self, case: &Case) -> bool {
        !faults_in_parsing(self.oracle, case, &self.observation).is_empty()
    }
}
