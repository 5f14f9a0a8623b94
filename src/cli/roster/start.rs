//! Starts each kind of parser as a worker, or says what it lacks.

use std::ffi::OsString;

use anyhow::{Result, anyhow};

use super::{ALL, Kind, Roster};
use crate::cli::exit::{bad_input, remark};
use crate::parsers::worker::{Launch, Worker};
use crate::provision::bundled;
use crate::provision::release::{self, Source};
use crate::servers::ServerKind;

impl Roster {
    /// Starts the subjects that take part, each in a process of its own. `all` passes over a bundled
    /// worker that cannot start here. Clients and servers are no parsers proper, and must be named.
    pub(in crate::cli) fn start_chosen(&self) -> Result<Vec<Worker>> {
        self.start_chosen_and(None)
    }

    /// `all` takes in this kind too.
    pub(in crate::cli) fn start_chosen_and(&self, extra: Option<Kind>) -> Result<Vec<Worker>> {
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

    pub(in crate::cli) fn start_each(&self, names: &[&str]) -> Vec<Result<Worker>> {
        std::thread::scope(|scope| {
            let threads: Vec<_> = names.iter().map(|name| scope.spawn(|| self.start(name))).collect();
            threads.into_iter().map(|thread| thread.join().expect("a start does not panic")).collect()
        })
    }

    pub(in crate::cli) fn start(&self, name: &str) -> Result<Worker> {
        match self.kind(name)? {
            Kind::Server => self.start_server(name, true, None),
            kind => self.launch(name, self.command(name, kind)),
        }
    }

    /// With the user's rules if it takes them and there are any, or else with a rule that denies a path.
    pub(in crate::cli) fn start_server(
        &self,
        name: &str,
        takes_rules: bool,
        denied: Option<&str>,
    ) -> Result<Worker> {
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
    pub(in crate::cli) fn requirement(&self, name: &str) -> Option<(String, String)> {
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
