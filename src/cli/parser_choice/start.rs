//! Starts each kind of parser as a worker, or says what it lacks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::choice::{ALL, Choice, Kind, variant};
use crate::audit::Settings;
use crate::catalog::{Catalog, answer_file};
use crate::cli::completeness;
use crate::cli::exit::bad_input;
use crate::cli::output::remark;
use crate::fuzz_target::own_sources;
use crate::model::Standard;
use crate::parsers::launch::crate_release::{self, Source};
use crate::parsers::launch::function::{NamedFunction, Role};
use crate::parsers::servers::ServerKind;
use crate::parsers::worker::{Launch, Worker};

/// Starts the subjects that take part, each in a process of its own. `all` passes over a bundled
/// worker that cannot start here. Clients and servers are no parsers proper, and must be named.
pub(in crate::cli) fn chosen(choice: &Choice) -> Result<Vec<Worker>> {
    chosen_and(choice, None)
}

/// `all` takes in this kind too.
pub(in crate::cli) fn chosen_and(choice: &Choice, extra: Option<Kind>) -> Result<Vec<Worker>> {
    chosen_by(choice, extra, one)
}

type Start = fn(&Choice, &str) -> Result<Worker>;

pub(in crate::cli) fn chosen_by(choice: &Choice, extra: Option<Kind>, start: Start) -> Result<Vec<Worker>> {
    let is_optional = |name: &str| {
        matches!(choice.kind(name), Ok(Kind::Bundled | Kind::Client | Kind::Server | Kind::Router))
    };
    let is_in_all =
        |name: &str| choice.kind(name).is_ok_and(|kind| kind == Kind::Bundled || Some(kind) == extra);
    let takes_part = |name: &&str| match is_optional(name) {
        true => choice.names(name) || choice.names(ALL) && is_in_all(name),
        false => choice.includes(name),
    };
    let names: Vec<&str> = choice.known().filter(takes_part).collect();
    let (mut workers, mut missing) = (Vec::new(), Vec::new());
    for (name, started) in names.iter().zip(each_by(choice, &names, start)) {
        match started {
            Ok(worker) => workers.push(worker),
            Err(error) if is_optional(name) && !choice.names(name) => {
                if choice.bundled(name).is_some_and(|bundled| bundled.has_all_it_needs(&choice.runtimes)) {
                    let error = error.to_string();
                    completeness::gap(
                        error.rsplit_once("\nIt needs").map_or(&error[..], |(problem, _)| problem),
                    );
                } else {
                    missing.push(*name);
                }
            }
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

/// The parsers that take part. A function that the catalog knows only as slow may be a check, and is then none.
pub(in crate::cli) fn for_catalog(choice: &Choice, catalog: &Catalog) -> Result<Vec<Worker>> {
    let mut choice = choice.clone();
    let blames = |name: &str, is_slow: bool| {
        catalog
            .records()
            .any(|it| it.finding.at_fault.as_deref() == Some(name) && it.finding.growth.is_some() == is_slow)
    };
    for name in choice.known().map(str::to_owned).collect::<Vec<_>>() {
        let is_only_slow = blames(&name, true)
            && !blames(&name, false)
            && !answer_file::path(&catalog.folder, &name).exists();
        if is_only_slow
            && choice.includes(&name)
            && choice.function(&name)?.is_some()
            && one(&choice, &name).is_err()
        {
            choice.leave_out(&name);
        }
    }
    chosen(&choice)
}

pub(in crate::cli) fn each(choice: &Choice, names: &[&str]) -> Vec<Result<Worker>> {
    each_by(choice, names, one)
}

fn each_by(choice: &Choice, names: &[&str], start: Start) -> Vec<Result<Worker>> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = names.iter().map(|name| scope.spawn(move || start(choice, name))).collect();
        threads.into_iter().map(|thread| thread.join().expect("a start does not panic")).collect()
    })
}

pub(in crate::cli) fn one(choice: &Choice, name: &str) -> Result<Worker> {
    match choice.kind(name)? {
        Kind::Server => server(choice, name, true, &Settings::default(), false),
        Kind::Router => router(choice, name, &Settings::default().protect),
        Kind::Function => function(choice, name, Role::Parser),
        kind => launch(choice, name, command(choice, name, kind)),
    }
}

pub(in crate::cli) fn function(choice: &Choice, name: &str, role: Role) -> Result<Worker> {
    let NamedFunction { call, standard } = choice.function(name)?.expect("it names a function");
    let (_, variant) = variant(name)?;
    let runtimes = variant.runtimes(call.runtime, &choice.runtimes);
    let command = call.command(role, standard.unwrap_or(Standard::Rfc3986), &runtimes);
    let worker = launch(
        choice,
        name,
        command.and_then(|it| variant.wrap(it, call.runtime, &runtimes, &|text| remark(text))),
    )?;
    match variant.package {
        Some(package) if !worker.libraries().iter().any(|(library, _)| package.is_named(library)) => {
            Err(bad_input(format!(
                "{name} has not loaded {}, so its release would make no difference. Import it at the top of the file",
                package.name
            )))
        }
        _ => Ok(worker),
    }
}

pub(in crate::cli) fn router(choice: &Choice, name: &str, protected: &str) -> Result<Worker> {
    launch(
        choice,
        name,
        command(choice, name, Kind::Router).map(|command| [command, vec![protected.into()]].concat()),
    )
}

/// The files whose words the search tries, where the worker does not name them itself.
fn sources(choice: &Choice, name: &str) -> Vec<PathBuf> {
    if choice.crates.contains_key(name) {
        return own_sources::of_crate(Path::new("."));
    }
    let function = choice.function(name).ok().flatten();
    function.and_then(|function| function.call.untraced_source()).into_iter().collect()
}

/// With the user's rules if it takes them and there are any, or else as a check with a rule that denies the protected path.
pub(in crate::cli) fn server(
    choice: &Choice,
    name: &str,
    takes_rules: bool,
    settings: &Settings,
    is_check: bool,
) -> Result<Worker> {
    let rules = if takes_rules { name.parse().ok().and_then(|kind| choice.rules.get(&kind)) } else { None };
    let site = settings.site();
    rules.zip(name.parse().ok()).map_or(Ok(()), |(rules, kind)| rules.vet(kind, &site))?;
    let mut words = vec!["server", name, rules.map_or("", |rules| &rules.text), &site];
    if rules.is_none() && is_check {
        words.push(&settings.protect);
    }
    launch(
        choice,
        name,
        Ok([std::env::current_exe()?.into()]
            .into_iter()
            .chain(words.into_iter().map(OsString::from))
            .collect()),
    )
    .map_err(|error| {
        if rules.is_some() && requirement(choice, name).is_none() { bad_input(error) } else { error }
    })
}

fn launch(choice: &Choice, name: &str, command: Result<Vec<OsString>>) -> Result<Worker> {
    let started = command.and_then(|command| {
        let mut launch = Launch::new(name, command);
        launch.sources = sources(choice, name);
        completeness::watch(&launch);
        Worker::start(launch).map_err(|problem| anyhow!(problem))
    });
    started.map_err(|error| match requirement(choice, name) {
        Some((what, install)) => anyhow!("worker {name}: {error:#}\nIt needs {what}: {install}"),
        None => anyhow!("worker {name}: {error:#}"),
    })
}

/// What a parser that cannot start may lack, and the command that installs that.
pub(in crate::cli) fn requirement(choice: &Choice, name: &str) -> Option<(String, String)> {
    if variant(name).is_ok_and(|(_, variant)| !variant.is_plain()) {
        return None;
    }
    let server = name.parse::<ServerKind>().ok().filter(|kind| kind.program().is_none());
    let of_server = server.map(|kind| (name.to_owned(), format!("apt-get install {}", kind.package())));
    of_server.or_else(|| choice.bundled(name).map(|bundled| bundled.requirement(&choice.runtimes)))
}

fn command(choice: &Choice, name: &str, kind: Kind) -> Result<Vec<OsString>> {
    let announce = |text: &str| remark(text);
    if kind == Kind::Release {
        let (base, source) = name.split_once('@').unwrap_or((name, "path:."));
        let source = Source::parse(source).map_err(bad_input)?;
        return crate_release::command(base, choice.crates.get(base), &source, &announce);
    }
    match choice.bundled(name) {
        Some(bundled) => {
            let (_, variant) = variant(name)?;
            let runtimes = variant.runtimes(bundled.runtime, &choice.runtimes);
            variant.wrap(bundled.command(&runtimes, &announce)?, bundled.runtime, &runtimes, &announce)
        }
        None if kind == Kind::Worker => Ok(choice.commands[name].clone()),
        None => Ok(vec![std::env::current_exe()?.into(), "serve".into(), name.into()]),
    }
}
