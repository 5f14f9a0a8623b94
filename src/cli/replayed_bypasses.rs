//! Tries the stored bypasses again, where their checks and uses are at hand.

use std::collections::BTreeMap;

use super::audit_stages::{self, GUARD, ROUTER};
use super::parser_choice::{Choice, Kind};
use super::{session, trusted_functions};
use crate::audit::{Goal, Pair, Settings, Stack, Step};
use crate::model::safe_text;
use crate::parsers::launch::function::Function;
use crate::triage::{AuditRecord, Finding};

pub(super) struct Replayer<'a> {
    choice: &'a Choice,
    /// The functions of `--trust`.
    trusted: &'a [String],
    /// By the question.
    stacks: BTreeMap<String, Result<Stack, String>>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(choice: &'a Choice, trusted: &'a [String]) -> Self {
        Self { choice, trusted, stacks: BTreeMap::new() }
    }

    /// Whether a witness of it still gets through, or why that cannot be told.
    pub(super) fn gets_through(&mut self, finding: &Finding, story: &AuditRecord) -> Result<bool, String> {
        let key = format!("{} {:?}", story.policy, story.question());
        if !self.stacks.contains_key(&key) {
            let stack = self.start(story);
            self.stacks.insert(key.clone(), stack);
        }
        let stack = self.stacks[&key].as_ref().map_err(String::clone)?;
        let gets_through = still_gets_through(stack, Pair::ONLY, finding)?;
        let denies_all = !story.allowed.is_empty()
            && story.allowed.iter().all(|input| !stack.allows(Pair::ONLY.check, &input.0));
        session::check(&stack.oracle).map_err(|error| error.to_string())?;
        let lacks_rules =
            |name| self.choice.kind(name).is_ok_and(|kind| kind == Kind::Server) && !self.choice.has_rules();
        match gets_through {
            true => Ok(true),
            false if denies_all => Err("its check now denies the harmless inputs too".to_owned()),
            false if stages(story).any(lacks_rules) => Err("it may need the --rules of its audit".to_owned()),
            false => Ok(false),
        }
    }

    fn start(&self, story: &AuditRecord) -> Result<Stack, String> {
        if let Some(name) = stages(story).find(|name| !self.is_at_hand(name)) {
            let option = if Function::is_meant(name) { "--trust" } else { "--worker or --parsers" };
            return Err(format!(
                "a catalog alone starts no code; name {} with {option}",
                safe_text::prose(name)
            ));
        }
        let settings =
            story.settings.as_deref().and_then(Settings::from_options).ok_or("its settings are not known")?;
        let goal = Goal::new(story.policy, settings)?;
        let started = match story.fetch {
            Some(_) => audit_stages::fetcher(self.choice, goal, &story.check),
            None => audit_stages::stack(self.choice, goal, Some(&story.check), Some(&story.used)),
        };
        let (stack, _) = started.map_err(|error| error.to_string())?;
        // A fetcher may fetch only what its audit was given as examples.
        let examples: Vec<Vec<u8>> = story
            .allowed
            .iter()
            .filter(|_| story.fetch.is_some())
            .map(|url| url.0.clone())
            .filter(|url| stack.allows(0, url))
            .collect();
        crate::audit::sanity_checks::check_start(&stack, &examples).map_err(|error| error.to_string())?;
        Ok(stack)
    }

    fn is_at_hand(&self, name: &str) -> bool {
        let is_ours = self.choice.kind(name).is_ok_and(|kind| matches!(kind, Kind::Reference | Kind::Server));
        is_ours
            || [GUARD, ROUTER].contains(&name)
            || name.parse::<Step>().is_ok()
            || self.choice.is_safe_to_start(name)
            || self.choice.names(name)
            || self.trusted.iter().any(|trusted| trusted == name)
            || self.choice.audited.iter().flatten().any(|stage| stage == name)
            || trusted_functions::has(name)
    }
}

fn stages(story: &AuditRecord) -> impl Iterator<Item = &str> {
    story.check.split(',').chain(story.used.split(',').filter(|_| story.fetch.is_none())).map(str::trim)
}

pub(super) fn still_gets_through(stack: &Stack, pair: Pair, finding: &Finding) -> Result<bool, String> {
    let story = finding.audit.as_ref().and_then(|record| record.fetch.as_ref());
    Ok(stack.repeats(pair, &finding.witness.input.0, story)?
        || stack.repeats(pair, &finding.effect.witness.input.0, story)?)
}
