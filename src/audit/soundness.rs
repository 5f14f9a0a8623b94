//! The ways in which an audit would pass without having tested anything.

use std::fmt;

use super::chain::Stage;
use super::{Stack, Tally};
use crate::model::{Op, Request, text};

/// Why an audit can say nothing about the check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(super) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl Stack {
    /// Every stage can serve the policy, and every check allows the examples.
    pub(crate) fn check_start(&self, examples: &[Vec<u8>]) -> Result<(), Error> {
        let mut chains =
            self.checks.iter().map(|chain| (chain, true)).chain(self.uses.iter().map(|chain| (chain, false)));
        if let Some(problem) = chains.find_map(|(chain, is_check)| self.unfitness(chain, is_check)) {
            return Err(Error(format!("{} cannot be audited so: {problem}", self.terms.policy)));
        }
        for check in 0..self.checks.len() {
            if let Some(denied) = examples.iter().find(|example| self.allowed(check, example).is_none()) {
                let (name, words) = (&self.checks[check].name, self.words_on(check, denied));
                return Err(Error(format!(
                    "{name} denies the example {}{words}",
                    text::clipped(denied, 200)
                )));
            }
        }
        Ok(())
    }

    /// Every check allowed something, and some use took some of that.
    pub(crate) fn check_tally(&self, tally: &Tally) -> Result<(), Error> {
        for (check, (chain, &allowed)) in self.checks.iter().zip(&tally.allowed).enumerate() {
            let (name, ordinary) = (&chain.name, self.terms.ordinary());
            if allowed == 0 {
                let words = self.words_on(check, ordinary.as_bytes());
                return Err(Error(format!(
                    "{name} allowed none of {} inputs, not even {ordinary}{words}. Give an example that it allows",
                    tally.tried
                )));
            }
            if !tally.used.keys().any(|&(other, _)| other == check) {
                let handed = self.allowed(check, ordinary.as_bytes()).map(|passed| {
                    format!(". For {ordinary} it hands on {}", text::clipped(&passed.output, 200))
                });
                return Err(Error(format!(
                    "the use refused all {allowed} inputs that {name} allowed{}",
                    handed.unwrap_or_default()
                )));
            }
        }
        Ok(())
    }

    /// What a validator itself says, which may be an exception that has nothing to do with the input.
    fn words_on(&self, check: usize, input: &[u8]) -> String {
        let [Stage::Validator(index)] = self.checks[check].stages[..] else { return String::new() };
        let message = self.oracle.parser(index).read_all(&[Request::new(Op::Parse, input)]).remove(0).message;
        message
            .filter(|words| !words.is_empty())
            .map(|words| format!(" ({})", text::prose(&words)))
            .unwrap_or_default()
    }
}
