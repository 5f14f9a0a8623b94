//! Starts the two sides of a `diff`, as parsers or as validators, and makes sure that comparing them says something.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use indicatif::HumanCount;

use crate::cli::completeness;
use crate::cli::examine_files;
use crate::cli::exit::bad_input;
use crate::cli::output::remark;
use crate::cli::parser_choice::{Choice, Kind, start, variant};
use crate::model::{Op, Request};
use crate::oracle::Examination;
use crate::parsers::Parser;
use crate::parsers::launch::function::Role;
use crate::parsers::worker::Worker;

const ORDINARY: [&str; 3] = ["https://a.example/", "http://u:p@a.example:81/p?q#f", "/p?q"];

pub(super) fn start(choice: &Choice, names: [&str; 2], examples: &[String]) -> Result<Vec<Worker>> {
    let kinds = [choice.kind(names[0])?, choice.kind(names[1])?];
    let mut pair = start::each(choice, &names);
    let parses = |worker: &Worker| {
        let mut urls = ORDINARY.into_iter().chain(examples.iter().map(String::as_str));
        urls.any(|url| worker.read(&Request::new(Op::Parse, url.as_bytes())).is_accepted())
    };
    // A function that gives no components may be a check. If it cannot be loaded, that fails again.
    if kinds == [Kind::Function; 2] && !pair.iter().flatten().any(parses) {
        pair = names.map(|name| start::function(choice, name, Role::Check)).into();
    }
    let pair: Vec<Worker> = pair.into_iter().collect::<Result<_>>()?;
    let only_decides = |worker: &Worker| worker.can_decide() && !worker.supports(Op::Parse);
    Ok(if pair.iter().all(only_decides) {
        pair.into_iter().map(Worker::into_validator).collect()
    } else {
        pair
    })
}

/// Its version, with that of the package whose release was asked for.
pub(super) fn describe(worker: &Worker) -> String {
    let package = variant(worker.name()).ok().and_then(|(_, variant)| variant.package);
    let library =
        worker.libraries().iter().find(|(name, _)| package.as_ref().is_some_and(|it| it.is_named(name)));
    let library = library.map(|(name, version)| format!(", {name} {version}")).unwrap_or_default();
    format!("{} ({}{library})", worker.name(), worker.version())
}

/// An option that reaches both sides, or a release that is installed already, would end in "No change".
pub(super) fn check_they_differ(choice: &Choice, [old, new]: [&Worker; 2]) -> Result<()> {
    let subject = |worker: &Worker| -> Result<_> {
        let function = choice.function(worker.name())?.map(|function| function.call);
        Ok((function, choice.bundled(worker.name()).map(|bundled| bundled.name)))
    };
    let same_code = subject(old)? == subject(new)? && subject(old)? != (None, None);
    if same_code && old.version() == new.version() && old.libraries() == new.libraries() {
        return Err(bad_input(format!(
            "both sides are the same: {} and {}. Give each its own @VERSION, @pypi:, @npm: or @runtime:PATH, or compare them anyway with --same-versions",
            describe(old),
            describe(new)
        )));
    }
    Ok(())
}

/// How many inputs each side has accepted.
#[derive(Default)]
pub(super) struct Acceptances([AtomicUsize; 2]);

impl Acceptances {
    /// Says whether either side accepts it.
    pub(super) fn add(&self, examination: &Examination) -> bool {
        let sides = examination.readings.of_subjects();
        let is_compared = is_compared(examination);
        for (count, reading) in self.0.iter().zip(sides) {
            count.fetch_add(usize::from(is_compared && reading.is_accepted()), Relaxed);
        }
        sides.iter().any(|reading| reading.is_accepted())
    }

    /// A list of invalid URLs may well be refused by two parsers, so `needs_one` is not always so.
    pub(super) fn tell(self, needs_one: bool) {
        let [old, new] = self.0.map(|count| count.into_inner() as u64);
        remark(format_args!(
            "The old side accepted {}, and the new one {}.",
            HumanCount(old),
            HumanCount(new)
        ));
        if needs_one && old + new == 0 {
            completeness::gap(
                "both sides refused every input. A check must return true or a URL to allow one; if it does, give one that it allows with --example",
            );
        }
    }
}

pub(super) fn is_compared(examination: &Examination) -> bool {
    examine_files::has_read(examination).all(|has_read| has_read)
}
