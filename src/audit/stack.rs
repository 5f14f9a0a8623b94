//! The checks and the uses of one audit, and what a pair of them does with one input.

use super::chain::{Chain, Passed};
use super::fake_network::{Network, Story};
use super::goal::Goal;
use super::policies::{Breach, Input};
use crate::model::{Case, Component, Op, Reading};
use crate::oracle::Oracle;

pub(crate) struct Stack {
    pub goal: Goal,
    /// It holds the programs that the stages name.
    pub oracle: Oracle,
    pub checks: Vec<Chain>,
    pub uses: Vec<Chain>,
    /// The name and the version of each library that a check has loaded.
    pub libraries: Vec<(String, String)>,
    /// Only for a fetcher, which is both the check and the use.
    pub network: Option<Network>,
}

/// One of a stack's checks and one of its uses, by their places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pair {
    pub check: usize,
    pub used: usize,
}

impl Pair {
    /// In a stack with one check and one use.
    pub(crate) const ONLY: Self = Self { check: 0, used: 0 };
}

pub(super) struct Trial {
    /// `None` if the check denies.
    pub checked: Option<Passed>,
    /// `None` if the use refuses. It is asked whatever the check says.
    pub used: Option<Reading>,
    pub breach: Option<Breach>,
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

    /// Whether the use reads a host, and does not tell by which scheme it would go there.
    pub(crate) fn hides_scheme(&self, chain: &Chain) -> bool {
        let reading = self.read(chain, self.goal.ordinary().as_bytes());
        self.goal.input().has_host()
            && reading.is_some_and(|reading| !reading.exposed.contains(Component::Scheme))
    }

    pub(super) fn allowed(&self, check: usize, input: &[u8]) -> Option<Passed> {
        self.checks[check].decide(&self.goal, &self.oracle, &[input], &mut |_| ()).remove(0)
    }

    pub(super) fn read(&self, chain: &Chain, input: &[u8]) -> Option<Reading> {
        chain.run(&self.goal, &self.oracle, &[input]).remove(0).map(|passed| passed.reading)
    }

    pub(super) fn try_out(&self, Pair { check, used }: Pair, input: &[u8]) -> Trial {
        let checked = self.allowed(check, input);
        let used = self.read(&self.uses[used], checked.as_ref().map_or(input, |passed| &passed.output));
        Trial { breach: used.as_ref().and_then(|reading| self.goal.breach(reading)), checked, used }
    }

    pub(crate) fn allows(&self, check: usize, input: &[u8]) -> bool {
        self.allowed(check, input).is_some()
    }

    /// How the input breaks the policy, if the check lets it.
    pub(crate) fn bypass(&self, Pair { check, used }: Pair, input: &[u8]) -> Option<Breach> {
        self.goal.breach(&self.read(&self.uses[used], &self.allowed(check, input)?.output)?)
    }

    /// Whether a stored witness gets through, on the network of its story if it has one.
    pub(crate) fn repeats(&self, pair: Pair, input: &[u8], story: Option<&Story>) -> Result<bool, String> {
        match self.network.as_ref().zip(story) {
            Some((network, story)) => network.gets_through(&self.goal, input, &story.network),
            None => Ok(self.bypass(pair, input).is_some()),
        }
    }

    /// The examples, the ordinary input, and a plain one that the policy forbids.
    pub(crate) fn parents_for_words(&self, op: Op, examples: &[Vec<u8>]) -> Vec<Case> {
        let forbidden = match self.goal.input() {
            Input::RequestTarget => self.goal.settings.protect.clone(),
            Input::Query => format!("{}={}", self.goal.settings.parameter, self.goal.forbidden()[0]),
            Input::Origin => format!("https://{}", self.goal.forbidden()[0]),
            _ => format!("https://{}/", self.goal.forbidden()[0]),
        };
        let inputs = examples.iter().take(8).cloned().chain([self.goal.ordinary(), forbidden].map(Vec::from));
        inputs.map(|input| Case::new(op, input)).collect()
    }

    /// Those of the examples and the ordinary inputs that pass the check, and break nothing.
    pub(crate) fn harmless(&self, pair: Pair, examples: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let local = (self.goal.input() == Input::Redirect).then(|| "/p".to_owned());
        let mut inputs: Vec<Vec<u8>> =
            local.into_iter().chain([self.goal.ordinary()]).map(Vec::from).collect();
        // A fetcher may treat the two schemes each in its own way.
        inputs.extend(
            self.network.as_ref().map(|_| self.goal.ordinary().replacen("https:", "http:", 1).into()),
        );
        inputs.extend_from_slice(examples);
        inputs
            .retain(|input| self.allowed(pair.check, input).is_some() && self.bypass(pair, input).is_none());
        inputs.sort();
        inputs.dedup();
        inputs
    }
}
