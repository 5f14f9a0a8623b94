//! Does this check protect this use? An audit searches for inputs that the check allows, and with which
//! the use breaks the policy. Nothing is resolved or fetched.
//!
//! ```
//! use urldiff::audit::{Audit, Policy};
//!
//! let is_local = |next: &str| next.starts_with('/') && !next.starts_with("//") && !next.starts_with(r"/\");
//! let browser = urldiff::parsers::linked().into_iter().find(|parser| parser.name() == "ada").unwrap();
//! let report = Audit::new(Policy::LocalRedirect).example("/account").runs(20_000).run(is_local, browser)?;
//! assert_eq!(report.bypasses[0].example, b"/\t/b.example");
//! # Ok::<(), urldiff::audit::Error>(())
//! ```

mod breach;
mod bypass;
mod chain;
mod diagnosis;
mod inputs;
mod programs;
mod resolver;
mod search;
mod shapes;
mod soundness;
mod stack;
mod step;
mod story;
mod terms;
mod trick;

pub use bypass::Bypass;
pub(crate) use chain::{Chain, Stage};
pub use programs::Decision;
pub(crate) use programs::Program;
pub(crate) use search::{Search, Tally};
pub use soundness::Error;
pub(crate) use stack::{Pair, Stack};
pub(crate) use step::Step;
pub use terms::Policy;
pub(crate) use terms::Terms;
pub(crate) use trick::advice_on;

use crate::oracle::{FIRST_SUBJECT, Oracle};
use crate::parsers::Parser;

/// An audit of a Rust function. It is seeded and bounded by a count, so it can be a test.
#[derive(Clone, Debug)]
pub struct Audit {
    terms: Terms,
    examples: Vec<Vec<u8>>,
    runs: usize,
    seed: u64,
}

/// What an audit found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How many inputs were tried.
    pub tried: usize,
    /// How many of them the check allowed.
    pub allowed: usize,
    /// One for each cause.
    pub bypasses: Vec<Bypass>,
}

impl Audit {
    /// With the defaults of the command `urldiff audit`, and 200,000 inputs.
    pub fn new(policy: Policy) -> Self {
        Self { terms: Terms::new(policy), examples: Vec::new(), runs: 200_000, seed: 1 }
    }

    /// Allows a host with its subdomains, or a value of the parameter.
    #[must_use]
    pub fn allow(mut self, allowed: &str) -> Self {
        self.terms.allow.push(allowed.to_owned());
        self
    }

    /// The path that [`Policy::PathPrefix`] protects.
    #[must_use]
    pub fn protect(mut self, path: &str) -> Self {
        path.clone_into(&mut self.terms.protect);
        self
    }

    /// The parameter that [`Policy::QueryParameter`] is about.
    #[must_use]
    pub fn parameter(mut self, name: &str) -> Self {
        name.clone_into(&mut self.terms.parameter);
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
            terms: self.terms.clone().settled().map_err(Error)?,
            checks: vec![Chain {
                name: check.name().to_owned(),
                stages: vec![Stage::Validator(FIRST_SUBJECT)],
            }],
            uses: vec![Chain {
                name: used.name().to_owned(),
                stages: vec![Stage::Reader(FIRST_SUBJECT + 1)],
            }],
            oracle: Oracle::new(vec![Box::new(check), used]),
        };
        stack.check_start(&self.examples)?;
        let mut search = Search::new(&stack, &self.examples, self.seed);
        while search.tally.tried < self.runs {
            search.advance(self.runs - search.tally.tried);
        }
        stack
            .oracle
            .failure()
            .map_or_else(|| stack.check_tally(&search.tally), |problem| Err(Error(problem)))?;
        Ok(Report {
            tried: search.tally.tried,
            allowed: search.tally.allowed[0],
            bypasses: search.bypasses((0, 0), &|| false),
        })
    }
}
