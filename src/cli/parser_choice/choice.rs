//! Which parsers there are, and which of them take part.

use std::collections::BTreeMap;
use std::ffi::OsString;

use anyhow::Result;

use super::server_rules;
use crate::cli::common_options::Common;
use crate::cli::config::{self, Config};
use crate::cli::exit::bad_input;
use crate::model::{modes, named_enum};
use crate::parsers::launch::Runtimes;
use crate::parsers::launch::bundled_workers::{self, Bundled, Duty};
use crate::parsers::launch::crate_release::{OwnCrate, Source};
use crate::parsers::launch::function::{Function, NamedFunction};
use crate::parsers::launch::variant::Variant;
use crate::parsers::servers::ServerKind;
use crate::parsers::{Parser, linked, references};

pub(super) const ALL: &str = "all";

/// Makes the parsers that are compiled into the binary.
pub type Linked = fn() -> Vec<Box<dyn Parser>>;

named_enum! {
    /// Where a parser comes from.
    pub(in crate::cli) enum Kind("kind") {
        /// Written here, as the oracle.
        Reference = "reference",
        /// Compiled into the binary.
        Linked = "linked",
        /// A worker that the binary carries.
        Bundled = "bundled",
        /// An HTTP client, stopped before it connects.
        Client = "client",
        /// A real server on loopback.
        Server = "server",
        /// A web framework, whose reading is the route that it takes.
        Router = "router",
        /// Another release of a crate, or the user's own crate.
        Release = "release",
        /// The user's own command.
        Worker = "worker",
        /// A function of the user's.
        Function = "function",
    }
}

#[derive(Clone)]
pub(in crate::cli) struct Choice {
    linked: Vec<String>,
    /// `None` for the default: the linked crates, and the user's own parsers.
    pub(super) chosen: Option<Vec<String>>,
    pub(super) commands: BTreeMap<String, Vec<OsString>>,
    /// Those of `--worker`, which take part without being named again.
    pub(super) given: Vec<String>,
    pub(super) functions: BTreeMap<String, NamedFunction>,
    pub(super) crates: BTreeMap<String, OwnCrate>,
    pub(super) rules: BTreeMap<ServerKind, server_rules::Rules>,
    pub runtimes: Runtimes,
    /// The stages of the audits in `urldiff.toml`: those that decide, and those that then act.
    pub(super) audit_checks: Vec<String>,
    pub(super) audit_uses: Vec<String>,
}

impl Choice {
    pub(in crate::cli) fn new(common: &Common, config: &Config, linked: Linked) -> Result<Self> {
        let chosen = common.parsers.as_ref().or(config.parsers.as_ref());
        let mut choice = Self {
            linked: linked().iter().map(|parser| parser.name().to_owned()).collect(),
            chosen: chosen.map(|names| names.iter().map(|name| name.trim().to_owned()).collect()),
            commands: BTreeMap::new(),
            given: Vec::new(),
            functions: BTreeMap::new(),
            crates: BTreeMap::new(),
            rules: common
                .rules
                .iter()
                .map(|(kind, path)| Ok((*kind, server_rules::read(path)?)))
                .collect::<Result<_>>()?,
            runtimes: config.runtimes.clone().into_iter().chain(common.runtime.clone()).collect(),
            audit_checks: config.stages(&["check", "fetch"]),
            audit_uses: config.stages(&["use"]),
        };
        for (name, _) in &common.worker {
            if choice.given.contains(name) {
                return Err(bad_input(format!("two workers are named {name:?}")));
            }
            choice.given.push(name.clone());
        }
        for (name, line) in config.workers.clone().into_iter().chain(common.worker.clone()) {
            choice.check_new_name(&name)?;
            let command = words(&line).map_err(|problem| bad_input(format!("worker {name}: {problem}")))?;
            choice.commands.insert(name, command);
        }
        for (name, own) in &config.crates {
            if choice.commands.contains_key(name) {
                return Err(bad_input(format!("a crate and a worker are both named {name:?}")));
            }
            if linked::named(name).is_none() {
                choice.check_new_name(name)?;
            }
            choice.crates.insert(name.clone(), own.clone());
        }
        for (name, function) in &config.functions {
            if choice.commands.contains_key(name) {
                return Err(bad_input(format!("a function and a worker are both named {name:?}")));
            }
            choice.check_new_name(name)?;
            choice.functions.insert(name.clone(), function.clone());
        }
        choice.chosen.iter().flatten().filter(|name| *name != ALL).try_for_each(|name| {
            match choice.kind(name)? {
                Kind::Router => {
                    Err(bad_input(format!("{name} is no parser; it serves as the --use of an audit")))
                }
                _ => Ok(()),
            }
        })?;
        Ok(choice)
    }

    pub(in crate::cli) fn is_given(&self, name: &str) -> bool {
        self.given.iter().any(|given| given == name)
    }

    /// A name becomes part of ids, and so of file names.
    fn check_new_name(&self, name: &str) -> Result<()> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if !is_plain || !(1..=40).contains(&name.len()) {
            return Err(bad_input(format!(
                "{name:?} cannot name a parser: use up to 40 letters, digits, - and _"
            )));
        }
        // A client or a router makes way, as a release may add one whose name a user has given already.
        let is_free = |kind| matches!(kind, Kind::Worker | Kind::Client | Kind::Router);
        if name == ALL || self.kind(name).is_ok_and(|kind| !is_free(kind)) {
            return Err(bad_input(format!("the name {name:?} is taken; choose another")));
        }
        Ok(())
    }

    /// The function that has this name in `urldiff.toml`, or that the name spells out.
    pub(in crate::cli) fn function(&self, name: &str) -> Result<Option<NamedFunction>> {
        let (name, _) = variant(name)?;
        if Function::is_meant(name) {
            return Ok(Some(NamedFunction { call: name.parse().map_err(bad_input)?, standard: None }));
        }
        Ok(self.functions.get(name).cloned())
    }

    pub(in crate::cli) fn kind(&self, name: &str) -> Result<Kind> {
        if self.function(name)?.is_some() {
            return Ok(Kind::Function);
        }
        let (own, variant) = variant(name)?;
        if !variant.is_plain() {
            return match self.kind(own)? {
                kind @ (Kind::Bundled | Kind::Client | Kind::Router) => Ok(kind),
                _ => Err(bad_input(format!(
                    "{name}: only a bundled worker or a function takes a package or an interpreter"
                ))),
            };
        }
        let duty = bundled_workers::named(name).map(|bundled| bundled.duty);
        Ok(match name.split_once('@') {
            Some((base, source)) if linked::named(base).is_some() || self.crates.contains_key(base) => {
                Source::parse(source).map_err(|problem| bad_input(format!("{name}: {problem}")))?;
                Kind::Release
            }
            Some((base, _)) => {
                return Err(bad_input(format!(
                    "{name}: {base} is neither a linked crate, a bundled worker, nor under [crates] in {}. A function takes @pypi:NAME==VERSION, @npm:NAME@VERSION or @runtime:PATH",
                    config::FILE
                )));
            }
            None if references::named(name).is_some() => Kind::Reference,
            None if self.linked.iter().any(|linked| linked == name) => Kind::Linked,
            None if duty == Some(Duty::Parser) => Kind::Bundled,
            None if self.commands.contains_key(name) => Kind::Worker,
            None if self.crates.contains_key(name) => Kind::Release,
            None if duty == Some(Duty::Client) => Kind::Client,
            None if duty == Some(Duty::Router) => Kind::Router,
            None if name.parse::<ServerKind>().is_ok() => Kind::Server,
            None => {
                return Err(bad_input(format!(
                    "unknown parser {name:?}; choose from {}, {ALL}, or a release such as url@2.5.2. python:FILE:FUNCTION or --worker NAME=COMMAND adds your own",
                    self.known().collect::<Vec<_>>().join(", ")
                )));
            }
        })
    }

    /// Every subject that has a name of its own, and the releases and functions that were chosen.
    pub(in crate::cli) fn known(&self) -> impl Iterator<Item = &str> {
        let chosen = self.chosen.as_deref().unwrap_or_default();
        let releases = (0..chosen.len())
            .filter(|&at| chosen[at].contains(['@', ':']) && !chosen[..at].contains(&chosen[at]));
        (self.linked.iter().map(String::as_str))
            .chain(releases.map(|at| chosen[at].as_str()))
            .chain(
                bundled_workers::ALL
                    .iter()
                    .map(|bundled| bundled.name as &str)
                    .filter(|name| self.bundled(name).is_some()),
            )
            .chain(ServerKind::ALL.iter().map(|kind| kind.name() as &str))
            .chain(self.commands.keys().chain(self.functions.keys()).map(String::as_str))
            .chain(self.crates.keys().map(String::as_str).filter(|name| linked::named(name).is_none()))
    }

    /// The worker of this name that the binary carries, unless the user has given the name to another.
    pub(in crate::cli) fn bundled(&self, name: &str) -> Option<&'static Bundled> {
        let (name, _) = Variant::split(name).ok()?;
        let is_users = self.commands.contains_key(name)
            || self.functions.contains_key(name)
            || self.crates.contains_key(name);
        bundled_workers::named(name).filter(|_| !is_users)
    }

    /// Whether the user asked for it by name.
    pub(in crate::cli) fn names(&self, name: &str) -> bool {
        self.chosen.iter().flatten().chain(&self.given).any(|choice| choice == name)
    }

    /// The options with which another command runs this parser.
    pub(in crate::cli) fn options_for(&self, name: &str) -> Vec<String> {
        [format!("--parsers={name}")].into_iter().chain(self.worker_option(name)).collect()
    }

    /// The option that defines it, if it is a worker of the user's.
    pub(in crate::cli) fn worker_option(&self, name: &str) -> Option<String> {
        let words = self.commands.get(name)?.iter().filter_map(|word| word.to_str());
        Some(format!("--worker={name}={}", shlex::try_join(words).ok()?))
    }

    /// Rules that no server would get must not seem to have been audited.
    pub(in crate::cli) fn check_rules_are_used(&self, is_used: impl Fn(&str) -> bool) -> Result<()> {
        match self.rules.keys().find(|kind| !is_used(kind.name())) {
            Some(kind) => Err(bad_input(format!("--rules has rules for {kind}, which takes no part"))),
            None => Ok(()),
        }
    }

    pub(in crate::cli) fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// The paths that the user's rules name.
    pub(in crate::cli) fn paths_in_rules(&self, site: &str) -> Vec<String> {
        self.rules.iter().flat_map(|(&kind, rules)| rules.paths(kind, site)).collect()
    }

    /// The protected path with the words of the user's rules.
    pub(in crate::cli) fn targets_from_rules(&self, site: &str, protected: &str) -> Vec<Vec<u8>> {
        self.rules.iter().flat_map(|(&kind, rules)| rules.targets(kind, site, protected)).collect()
    }

    /// Whether the user has said which parsers take part.
    pub(in crate::cli) fn is_narrowed(&self) -> bool {
        self.chosen.is_some()
    }

    /// Whether `--parsers` leaves this subject in.
    pub(in crate::cli) fn includes(&self, name: &str) -> bool {
        // A linked crate takes part with all its modes.
        let is_kin = |other: &String| self.names(other) && modes::main_of(other) == modes::main_of(name);
        let is_check = self.functions.contains_key(name) && self.is_audit_check(name);
        !is_check && (self.chosen.is_none() || self.names(ALL))
            || self.names(name)
            || self.linked.iter().any(is_kin)
    }
}

/// The subject's own name, and the release and the interpreter that follow it.
pub(in crate::cli) fn variant(name: &str) -> Result<(&str, Variant)> {
    Variant::split(name).map_err(|problem| bad_input(format!("{name}: {problem}")))
}

/// Splits a command as a shell would, but expands nothing.
pub(in crate::cli) fn words(line: &str) -> Result<Vec<OsString>, &'static str> {
    match shlex::split(line).ok_or("its command has a quote that is not closed")? {
        words if words.is_empty() => Err("its command is empty"),
        words => Ok(words.into_iter().map(OsString::from).collect()),
    }
}
