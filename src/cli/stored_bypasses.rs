//! Looks up the stored bypasses of an audit, and tries them again where their checks and uses are at hand.

use std::collections::BTreeMap;

use super::audit_stages::{self, GUARD, ROUTER};
use super::parser_choice::{Choice, Kind};
use super::{session, trust};
use crate::audit::{Goal, Pair, Settings, Stack, Step};
use crate::catalog::{Catalog, Status};
use crate::model::safe_text;
use crate::parsers::launch::function::Function;
use crate::triage::{AuditRecord, Finding, usual_id};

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
        session::ensure_answering(&stack.oracle).map_err(|error| error.to_string())?;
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
            || trust::may_start(self.choice, self.trusted, name)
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

pub(super) fn is_accepted(catalog: &Catalog, stack: &Stack, pair: Pair, cause: &str) -> bool {
    let settings = stack.goal.options();
    let question = (&stack.checks[pair.check].name[..], &stack.uses[pair.used].name[..], Some(&settings[..]));
    let record = catalog.get(&catalog.id_of_bypass(&usual_id(stack, pair, cause), question, None));
    record.is_some_and(|record| catalog.status_of_seen(&record.finding) == Status::Accepted)
}

/// Those in the catalog that are of this audit's settings and pairs, and not fixed.
pub(super) fn earlier_bypasses(catalog: &Catalog, stack: &Stack) -> Vec<(Pair, Finding)> {
    let settings = stack.goal.options();
    let of_this_audit = |finding: &Finding| {
        let story = finding.audit.as_ref().filter(|story| story.policy == stack.goal.policy)?;
        if story.settings.as_ref().is_some_and(|theirs| *theirs != settings) {
            return None;
        }
        let check = stack.checks.iter().position(|chain| chain.name == story.check)?;
        let used = stack.uses.iter().position(|chain| chain.name == story.used)?;
        Some((Pair { check, used }, finding.clone()))
    };
    catalog
        .records()
        .filter(|record| catalog.status(record) != Status::Fixed)
        .filter_map(|record| of_this_audit(&record.finding))
        .collect()
}
