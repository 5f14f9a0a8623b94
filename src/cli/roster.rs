//! Which parsers there are, which of them take part, and how each is started.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::config::{self, Config};
use super::exit::{bad_input, remark};
use super::{Common, Linked};
use crate::model::named_enum;
use crate::parsers::references;
use crate::parsers::worker::{Launch, Worker};
use crate::provision::release::{self, OwnCrate, Source};
use crate::provision::{Runtimes, bundled};
use crate::servers::ServerKind;

const ALL: &str = "all";
/// They are handed on as one argument of a command.
const LONGEST_RULES: u64 = 32 << 10;

named_enum! {
    /// Where a parser comes from.
    pub(super) enum Kind("kind") {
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
        /// Another release of a crate, or the user's own crate.
        Release = "release",
        /// The user's own command.
        Worker = "worker",
    }
}

pub(super) struct Roster {
    linked: Vec<String>,
    /// `None` for the default: the linked crates, and the user's own parsers.
    chosen: Option<Vec<String>>,
    commands: BTreeMap<String, Vec<OsString>>,
    /// Those of `--worker`, which take part without being named again.
    given: Vec<String>,
    crates: BTreeMap<String, OwnCrate>,
    rules: BTreeMap<ServerKind, String>,
    pub runtimes: Runtimes,
}

impl Roster {
    pub(super) fn new(common: &Common, config: &Config, linked: Linked) -> Result<Self> {
        let chosen = common.parsers.as_ref().or(config.parsers.as_ref());
        let mut roster = Self {
            linked: linked().iter().map(|parser| parser.name().to_owned()).collect(),
            chosen: chosen.map(|names| names.iter().map(|name| name.trim().to_owned()).collect()),
            commands: BTreeMap::new(),
            given: Vec::new(),
            crates: BTreeMap::new(),
            rules: common
                .rules
                .iter()
                .map(|(kind, path)| Ok((*kind, read_rules(*kind, path)?)))
                .collect::<Result<_>>()?,
            runtimes: config.runtimes.clone().into_iter().chain(common.runtime.clone()).collect(),
        };
        for (name, _) in &common.worker {
            if roster.given.contains(name) {
                return Err(bad_input(format!("two workers are named {name:?}")));
            }
            roster.given.push(name.clone());
        }
        for (name, line) in config.workers.clone().into_iter().chain(common.worker.clone()) {
            roster.check_new_name(&name)?;
            let command = words(&line).map_err(|problem| bad_input(format!("worker {name}: {problem}")))?;
            roster.commands.insert(name, command);
        }
        for (name, own) in &config.crates {
            if roster.commands.contains_key(name) {
                return Err(bad_input(format!("a crate and a worker are both named {name:?}")));
            }
            if !release::has_adapter(name) {
                roster.check_new_name(name)?;
            }
            roster.crates.insert(name.clone(), own.clone());
        }
        roster
            .chosen
            .iter()
            .flatten()
            .filter(|name| *name != ALL)
            .try_for_each(|name| roster.kind(name).map(drop))?;
        Ok(roster)
    }

    /// A name becomes part of ids, and so of file names.
    fn check_new_name(&self, name: &str) -> Result<()> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if !is_plain || !(1..=40).contains(&name.len()) {
            return Err(bad_input(format!(
                "{name:?} cannot name a parser: use up to 40 letters, digits, - and _"
            )));
        }
        if name == ALL || self.kind(name).is_ok_and(|kind| kind != Kind::Worker) {
            return Err(bad_input(format!("the name {name:?} is taken; choose another")));
        }
        Ok(())
    }

    pub(super) fn kind(&self, name: &str) -> Result<Kind> {
        Ok(match name.split_once('@') {
            Some((base, source)) if release::has_adapter(base) || self.crates.contains_key(base) => {
                Source::parse(source).map_err(|problem| bad_input(format!("{name}: {problem}")))?;
                Kind::Release
            }
            Some((base, _)) => {
                return Err(bad_input(format!(
                    "{name}: {base} is neither a linked crate nor under [crates] in {}. For a bundled worker, --runtime chooses the release",
                    config::FILE
                )));
            }
            None if references::all().iter().any(|reference| reference.name() == name) => Kind::Reference,
            None if self.linked.iter().any(|linked| linked == name) => Kind::Linked,
            None if bundled::ALL.iter().any(|bundled| bundled.name == name) => Kind::Bundled,
            None if self.commands.contains_key(name) => Kind::Worker,
            None if self.crates.contains_key(name) => Kind::Release,
            None if bundled::named(name).is_some() => Kind::Client,
            None if name.parse::<ServerKind>().is_ok() => Kind::Server,
            None => {
                return Err(bad_input(format!(
                    "unknown parser {name:?}; choose from {}, {ALL}, or a release such as url@2.5.2. --worker NAME=COMMAND adds your own",
                    self.known().collect::<Vec<_>>().join(", ")
                )));
            }
        })
    }

    /// Every subject that has a name of its own, and the releases that were chosen.
    pub(super) fn known(&self) -> impl Iterator<Item = &str> {
        let chosen = self.chosen.as_deref().unwrap_or_default();
        let releases =
            (0..chosen.len()).filter(|&at| chosen[at].contains('@') && !chosen[..at].contains(&chosen[at]));
        (self.linked.iter().map(String::as_str))
            .chain(releases.map(|at| chosen[at].as_str()))
            .chain(bundled::ALL.iter().chain(bundled::CLIENTS).map(|bundled| bundled.name as &str))
            .chain(ServerKind::ALL.iter().map(|kind| kind.name() as &str))
            .chain(self.commands.keys().map(String::as_str))
            .chain(self.crates.keys().map(String::as_str).filter(|name| !release::has_adapter(name)))
    }

    /// Whether the user asked for it by name.
    pub(super) fn names(&self, name: &str) -> bool {
        self.chosen.iter().flatten().chain(&self.given).any(|choice| choice == name)
    }

    /// The options with which another command runs this parser.
    pub(super) fn options_for(&self, name: &str) -> Vec<String> {
        let words = self.commands.get(name).map(|words| words.iter().filter_map(|word| word.to_str()));
        let command = words.and_then(|words| shlex::try_join(words).ok());
        [format!("--parsers={name}")]
            .into_iter()
            .chain(command.map(|line| format!("--worker={name}={line}")))
            .collect()
    }

    /// Whether `--parsers` leaves this subject in.
    pub(super) fn includes(&self, name: &str) -> bool {
        self.chosen.is_none() || self.names(name) || self.names(ALL)
    }

    /// Starts the subjects that take part, each in a process of its own. `all` passes over a bundled
    /// worker that cannot start here. Clients and servers are no parsers proper, and must be named.
    pub(super) fn start_chosen(&self) -> Result<Vec<Worker>> {
        self.start_chosen_and(None)
    }

    /// `all` takes in this kind too.
    pub(super) fn start_chosen_and(&self, extra: Option<Kind>) -> Result<Vec<Worker>> {
        let is_optional =
            |name: &str| matches!(self.kind(name), Ok(Kind::Bundled | Kind::Client | Kind::Server));
        let is_in_all =
            |name: &str| self.kind(name).is_ok_and(|kind| kind == Kind::Bundled || Some(kind) == extra);
        let takes_part = |name: &&str| match is_optional(name) {
            true => self.names(name) || self.names(ALL) && is_in_all(name),
            false => self.includes(name),
        };
        let names: Vec<&str> = self.known().filter(takes_part).collect();
        let (mut workers, mut missing) = (Vec::new(), Vec::new());
        for (name, started) in names.iter().zip(self.start_each(&names)) {
            match started {
                Ok(worker) => workers.push(worker),
                Err(_) if is_optional(name) && !self.names(name) => missing.push(*name),
                Err(error) => return Err(error),
            }
        }
        if !missing.is_empty() {
            remark(format_args!(
                "note: {} cannot start here; `urldiff parsers` says what is missing",
                missing.join(", ")
            ));
        }
        Ok(workers)
    }

    pub(super) fn start_each(&self, names: &[&str]) -> Vec<Result<Worker>> {
        std::thread::scope(|scope| {
            let threads: Vec<_> = names.iter().map(|name| scope.spawn(|| self.start(name))).collect();
            threads.into_iter().map(|thread| thread.join().expect("a start does not panic")).collect()
        })
    }

    pub(super) fn start(&self, name: &str) -> Result<Worker> {
        match self.kind(name)? {
            Kind::Server => self.start_server(name, true, None),
            kind => self.launch(name, self.command(name, kind)),
        }
    }

    /// With the user's rules if it takes them and there are any, or else with a rule that denies a path.
    pub(super) fn start_server(&self, name: &str, takes_rules: bool, denied: Option<&str>) -> Result<Worker> {
        let rules = name.parse().ok().and_then(|kind| self.rules.get(&kind)).filter(|_| takes_rules);
        let words = ["server", name, rules.map_or("", String::as_str)]
            .into_iter()
            .chain(denied.filter(|_| rules.is_none()));
        self.launch(
            name,
            Ok([std::env::current_exe()?.into()].into_iter().chain(words.map(OsString::from)).collect()),
        )
        .map_err(|error| {
            if rules.is_some() && self.requirement(name).is_none() { bad_input(error) } else { error }
        })
    }

    /// The paths that the user's rules name.
    pub(super) fn paths_in_rules(&self) -> impl Iterator<Item = &str> {
        let words = self
            .rules
            .values()
            .flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && !"/-_.".contains(c)));
        words.filter(|word| word.starts_with('/') && !word.starts_with("//")).take(32)
    }

    fn launch(&self, name: &str, command: Result<Vec<OsString>>) -> Result<Worker> {
        let started = command.and_then(|command| {
            Worker::start(Launch { name: name.to_owned(), command }).map_err(|problem| anyhow!(problem))
        });
        started.map_err(|error| match self.requirement(name) {
            Some((what, install)) => anyhow!("worker {name}: {error:#}\nIt needs {what}: {install}"),
            None => anyhow!("worker {name}: {error:#}"),
        })
    }

    /// What a parser that cannot start may lack, and the command that installs that.
    pub(super) fn requirement(&self, name: &str) -> Option<(String, String)> {
        let server = name.parse::<ServerKind>().ok().filter(|kind| kind.program().is_none());
        let of_server = server.map(|kind| (name.to_owned(), format!("apt-get install {}", kind.package())));
        of_server.or_else(|| bundled::named(name).map(|bundled| bundled.requirement(&self.runtimes)))
    }

    fn command(&self, name: &str, kind: Kind) -> Result<Vec<OsString>> {
        let announce = |text: &str| remark(text);
        if kind == Kind::Release {
            let (base, source) = name.split_once('@').unwrap_or((name, "path:."));
            let source = Source::parse(source).map_err(bad_input)?;
            return release::command(base, self.crates.get(base), &source, &announce);
        }
        match bundled::named(name) {
            Some(bundled) => bundled.command(&self.runtimes, &announce),
            None if kind == Kind::Worker => Ok(self.commands[name].clone()),
            None => Ok(vec![std::env::current_exe()?.into(), "serve".into(), name.into()]),
        }
    }
}

fn read_rules(kind: ServerKind, path: &Path) -> Result<String> {
    let refuse = |problem: &dyn std::fmt::Display| bad_input(format!("{}: {problem}", path.display()));
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LONGEST_RULES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(&error))?;
    if bytes.len() as u64 > LONGEST_RULES {
        return Err(refuse(&format!("rules may have at most {LONGEST_RULES} bytes")));
    }
    // This goes by the byte order mark, if there is one.
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    kind.vetted(&text).map_err(|problem| refuse(&problem))?;
    Ok(text)
}

/// Splits a command as a shell would, but expands nothing.
pub(super) fn words(line: &str) -> Result<Vec<OsString>, &'static str> {
    match shlex::split(line).ok_or("its command has a quote that is not closed")? {
        words if words.is_empty() => Err("its command is empty"),
        words => Ok(words.into_iter().map(OsString::from).collect()),
    }
}
