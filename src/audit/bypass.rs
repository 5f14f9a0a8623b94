//! A bypass in words: what the check saw, what the use did, and why.

use super::advice;
use super::builtin_steps::Step;
use super::chain::{Chain, Passed, Stage};
use super::diagnosis::Diagnosis;
use super::fake_network::Story;
use super::goal::Goal;
use super::policies::{Input, shown};
use super::stack::{Pair, Stack, Trial};

/// An input that the check allows, and with which the use breaks the policy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bypass {
    /// The name of its cause, which starts with `unexplained` if there is none.
    pub cause: String,
    /// The simplest such input that was reached.
    pub witness: Vec<u8>,
    /// One for people, which the sentences are about.
    pub example: Vec<u8>,
    /// What the check saw.
    pub saw: String,
    /// What the use did.
    pub did: String,
    /// Why the two differ.
    pub why: String,
    /// How to stop it. Empty if the cause is not known.
    pub fix: String,
    /// The host, path or value of each side in the witness.
    pub(crate) places: [Option<Vec<u8>>; 2],
    /// The one domain that the check allows in this way.
    pub(crate) domain: Option<String>,
    pub(crate) story: Option<Story>,
}

/// The diagnosis is that of the example. `None` if the pair does not let both inputs through this time.
pub(super) fn tell(stack: &Stack, pair: Pair, witness: Vec<u8>, diagnosis: &Diagnosis) -> Option<Bypass> {
    let example = diagnosis.input.clone();
    let (goal, minimal) = (&stack.goal, stack.try_out(pair, &witness));
    let places = [goal.place(&minimal.checked?.reading), goal.place(&minimal.used?)];
    let Trial { checked, used, breach } = stack.try_out(pair, &example);
    let did = (goal.policy.rules().tell)(&goal.settings, breach?, &used?);
    let user = match &stack.uses[pair.used].name[..] {
        _ if stack.network.is_some() => "the fetch",
        name if name == Step::AsIs.name() => "the use",
        name => name,
    };
    let [why, fix] = advice::of(stack, pair, diagnosis);
    Some(Bypass {
        cause: diagnosis.key(),
        saw: what_it_saw(goal, &stack.checks[pair.check], &checked?, &example),
        did: format!("{user} {did}"),
        story: stack.network.as_ref().map(|network| network.story(goal, &example)),
        witness,
        example,
        why,
        fix,
        places,
        domain: diagnosis.domain.clone(),
    })
}

fn what_it_saw(goal: &Goal, check: &Chain, passed: &Passed, input: &[u8]) -> String {
    let noun = match goal.input() {
        Input::Query => &goal.settings.parameter,
        Input::Callback => "host and path",
        input => input.filed_under().1.name(),
    };
    let sees = match goal.place(&passed.reading) {
        _ if matches!(check.last(), Stage::Validator(_) | Stage::Fetcher(_))
            || goal.input().is_used_as_text() =>
        {
            String::new()
        }
        // A server tells the path as it is after its rewrites, which is not the one that its rules saw.
        _ if matches!(check.last(), Stage::Server(_)) && passed.output != input => String::new(),
        Some(place) => format!(" sees the {noun} {}, and", shown(Some(&place))),
        None => format!(" sees no {noun}, and"),
    };
    let handed =
        if passed.output == input { String::new() } else { format!(" as {}", shown(Some(&passed.output))) };
    format!("{}{sees} allows it{handed}", check.name)
}
