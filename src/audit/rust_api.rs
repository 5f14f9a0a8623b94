//! An audit that a Rust test runs on one of its own functions.

use super::bypass::Bypass;
use super::chain::{Chain, Stage};
use super::goal::Goal;
use super::in_process_stages::{Decision, Program};
use super::policies::Policy;
use super::sanity_checks::{Error, check_start, check_tally};
use super::search::{prepare, search};
use super::settings::Settings;
use super::stack::{Pair, Stack};
use super::witnesses::{Listing, bypasses};
use crate::oracle::{Oracle, ParserId};
use crate::parsers::Parser;
use crate::search::driver::Budget;

/// An audit of a Rust function. It is seeded and bounded by a count, so it can be a test.
#[derive(Clone, Debug)]
pub struct Audit {
    policy: Policy,
    settings: Settings,
    examples: Vec<Vec<u8>>,
    runs: usize,
    seed: u64,
}

/// What an audit found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How many distinct inputs were tried.
    pub tried: usize,
    /// How many of them the check allowed.
    pub allowed: usize,
    /// One for each cause.
    pub bypasses: Vec<Bypass>,
}

impl Audit {
    /// With the defaults of the command `urldiff audit`, and 200,000 inputs.
    pub fn new(policy: Policy) -> Self {
        Self { policy, settings: Settings::default(), examples: Vec::new(), runs: 200_000, seed: 1 }
    }

    /// Allows a host with its subdomains, a value of the parameter, a prefix or an origin.
    #[must_use]
    pub fn allow(mut self, allowed: &str) -> Self {
        self.settings.allow.push(allowed.to_owned());
        self
    }

    /// Allows a scheme beside http and https.
    #[must_use]
    pub fn scheme(mut self, name: &str) -> Self {
        self.settings.schemes.push(name.to_owned());
        self
    }

    /// The path that [`Policy::PathPrefix`] protects.
    #[must_use]
    pub fn protect(mut self, path: &str) -> Self {
        path.clone_into(&mut self.settings.protect);
        self
    }

    /// The parameter that [`Policy::QueryParameter`] is about.
    #[must_use]
    pub fn parameter(mut self, name: &str) -> Self {
        name.clone_into(&mut self.settings.parameter);
        self
    }

    /// An input that the check must allow. The search starts from it.
    #[must_use]
    pub fn example(mut self, input: &str) -> Self {
        self.examples.push(input.into());
        self
    }

    /// How many inputs to try.
    #[must_use]
    pub fn runs(self, runs: usize) -> Self {
        Self { runs, ..self }
    }

    /// The seed of the search.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The check gives a `bool` or a [`Decision`]. Input that is not UTF-8, or makes it panic, is denied.
    pub fn run<D: Into<Decision>>(
        &self,
        check: impl Fn(&str) -> D + Send + 'static,
        used: Box<dyn Parser>,
    ) -> Result<Report, Error> {
        let check = Program::validator("the check", move |input| {
            std::str::from_utf8(input).map_or(Decision::Deny, |text| check(text).into())
        });
        let stack = Stack {
            goal: Goal::new(self.policy, self.settings.clone()).map_err(Error)?,
            checks: vec![Chain::of(check.name(), Stage::Validator(ParserId::subject(0, check.standard())))],
            uses: vec![Chain::of(used.name(), Stage::Reader(ParserId::subject(1, used.standard())))],
            oracle: Oracle::new(vec![Box::new(check), used]),
            libraries: Vec::new(),
            network: None,
        };
        check_start(&stack, &self.examples)?;
        let budget = Budget { runs: Some(self.runs), ..Budget::default() };
        let results = search(&stack, &mut prepare(&stack, &self.examples, &[], self.seed), budget, |_| ());
        if let Some(problem) = stack.oracle.failure() {
            return Err(Error(problem));
        }
        check_tally(&stack, &results.tally)?;
        Ok(Report {
            tried: results.tally.tried,
            allowed: results.tally.allowed[0],
            bypasses: bypasses(&results, Pair::ONLY, Listing { is_late: &|| false, is_accepted: &|_| false })
                .0,
        })
    }
}
