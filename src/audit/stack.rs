//! The checks and the uses of one audit, and what a pair of them does with one input.

use super::chain::{Chain, Passed, Stage, operation};
use super::terms::{Policy, Terms};
use crate::model::{Component, Reading};
use crate::oracle::Oracle;

pub(crate) struct Stack {
    pub terms: Terms,
    /// It holds the programs that the stages name.
    pub oracle: Oracle,
    pub checks: Vec<Chain>,
    pub uses: Vec<Chain>,
}

/// The place of a check, and that of a use.
pub(crate) type Pair = (usize, usize);

pub(super) struct Trial {
    /// `None` if the check denies.
    pub checked: Option<Passed>,
    /// `None` if the use refuses. It is asked whatever the check says.
    pub used: Option<Reading>,
    pub breach: Option<&'static str>,
}

impl Trial {
    pub(super) fn is_bypass(&self) -> bool {
        self.checked.is_some() && self.breach.is_some()
    }
}

impl Stack {
    /// The name and the version of each program in a chain.
    pub(crate) fn versions<'a>(&'a self, chain: &'a Chain) -> impl Iterator<Item = (&'a str, &'a str)> {
        let parsers = chain.stages.iter().filter_map(|stage| Some(self.oracle.parser(stage.parser()?)));
        parsers.map(|parser| (parser.name(), parser.version()))
    }

    pub(super) fn allowed(&self, check: usize, input: &[u8]) -> Option<Passed> {
        self.checks[check].decide(&self.terms, &self.oracle, &[input]).remove(0)
    }

    pub(super) fn read(&self, chain: &Chain, input: &[u8]) -> Option<Reading> {
        chain.run(&self.terms, &self.oracle, &[input]).remove(0).map(|passed| passed.reading)
    }

    pub(super) fn try_out(&self, (check, used): Pair, input: &[u8]) -> Trial {
        let checked = self.allowed(check, input);
        let used = self.read(&self.uses[used], checked.as_ref().map_or(input, |passed| &passed.output));
        Trial { breach: used.as_ref().and_then(|reading| self.terms.breach(reading)), checked, used }
    }

    /// How the input breaks the policy, if the check lets it.
    pub(crate) fn bypass(&self, (check, used): Pair, input: &[u8]) -> Option<&'static str> {
        self.terms.breach(&self.read(&self.uses[used], &self.allowed(check, input)?.output)?)
    }

    /// Those of the examples and the ordinary inputs that pass the check, and break nothing.
    pub(crate) fn harmless(&self, pair: Pair, examples: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let local = (self.terms.policy == Policy::LocalRedirect).then(|| "/p".to_owned());
        let mut inputs: Vec<Vec<u8>> =
            local.into_iter().chain([self.terms.ordinary()]).map(Vec::from).collect();
        inputs.extend_from_slice(examples);
        inputs.retain(|input| self.allowed(pair.0, input).is_some() && self.bypass(pair, input).is_none());
        inputs.sort();
        inputs.dedup();
        inputs
    }

    /// Why a chain has nothing to say on this policy. Against such a one, every check would pass.
    pub(crate) fn unfitness(&self, chain: &Chain, is_check: bool) -> Option<String> {
        let policy = self.terms.policy;
        let name = |stage: &Stage| stage.parser().map_or("a step", |index| self.oracle.parser(index).name());
        let is_unfit = |stage: &&Stage| match **stage {
            Stage::Server(_) => policy != Policy::PathPrefix,
            Stage::Reader(index) => {
                let alone = Chain { name: String::new(), stages: vec![**stage] };
                let parser = self.oracle.parser(index);
                let reading = parser
                    .supports(operation(policy, parser))
                    .then(|| self.read(&alone, self.terms.ordinary().as_bytes()));
                reading.flatten().is_none_or(|reading| self.terms.place(&reading).is_none())
            }
            Stage::Step(_) | Stage::Validator(_) => false,
        };
        let wanted = Some(policy.subject().1)
            .filter(|&component| component != Component::Chosen)
            .map_or("parameter", Component::name);
        match (chain.stages.iter().find(is_unfit), chain.last()) {
            (Some(stage), _) => {
                Some(format!("{} gives no {wanted} for {}", name(stage), self.terms.ordinary()))
            }
            (None, _)
                if policy == Policy::LocalRedirect
                    && !is_check
                    && self
                        .read(chain, b"/p")
                        .is_some_and(|reading| self.terms.breach(&reading).is_some()) =>
            {
                Some(format!(
                    "{0} does not resolve a reference; put a parser before it, as in whatwg,{0}",
                    chain.name
                ))
            }
            (None, Stage::Validator(_)) if !is_check => {
                Some(format!("{} only decides, so it cannot end a use", name(&chain.last())))
            }
            (None, Stage::Step(_)) if policy == Policy::QueryParameter => {
                Some("a parser of queries must come last".to_owned())
            }
            _ => None,
        }
    }
}
