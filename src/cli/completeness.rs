//! Status 0 is a claim that a command did all that it was asked. Every command ends here, where that is checked.
//!
//! A command notes each gap that only it can see. What holds for every parser that was started is checked for all.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard};

use indicatif::HumanCount;

use super::exit::Exit;
use super::output::remark;
use crate::model::safe_text;
use crate::parsers::worker::Launch;
use crate::parsers::worker::reliability::TOLERANCE;
use crate::report::terminal::counted;

/// A parser may skip a few inputs, as when `compare` gives it one that is not UTF-8.
const TOO_MANY_TO_SKIP: usize = 16;

#[derive(Default)]
struct Ledger {
    gaps: Vec<String>,
    was_stopped: bool,
    started: Vec<Launch>,
}

fn ledger() -> MutexGuard<'static, Ledger> {
    static LEDGER: Mutex<Ledger> =
        Mutex::new(Ledger { gaps: Vec::new(), was_stopped: false, started: Vec::new() });
    LEDGER.lock().expect("no holder panics")
}

/// Something was not done. The status is then 3, unless the run has found something all the same.
pub(super) fn gap(what: impl Display) {
    ledger().gaps.push(what.to_string());
}

/// A signal has ended the work early. The status is 3 whatever was found, so that no script takes the run for a whole one.
pub(super) fn stopped(how_far: impl Display) {
    gap(format_args!("it was stopped {how_far}"));
    ledger().was_stopped = true;
}

pub(super) fn watch(worker: &Launch) {
    ledger().started.push(worker.clone());
}

pub(super) fn is_unstable(parser: &str) -> bool {
    ledger().started.iter().any(|worker| worker.name == parser && worker.reliability.is_unstable())
}

pub(super) fn has_mute_parser() -> bool {
    ledger().started.iter().any(is_mute)
}

fn is_mute(Launch { reliability: counts, .. }: &Launch) -> bool {
    counts.asked.get() >= TOO_MANY_TO_SKIP && counts.answered.get() == 0
}

/// Says what is missing, and gives the status that the run has earned. The next step of `check` starts afresh.
pub(super) fn conclude(exit: Exit) -> Exit {
    let Ledger { gaps, was_stopped, started } = &mut std::mem::take(&mut *ledger());
    for worker @ Launch { name, reliability: counts, .. } in started.iter() {
        if is_mute(worker) {
            gaps.push(skipped_all(name));
        }
        if let Some(problem) = counts.broken_tracing.get() {
            gaps.push(format!("{name} could not be traced: {}", safe_text::prose(problem)));
        }
        let mut unrepeated = Vec::new();
        if counts.lapses.get() > 0 {
            let (times, asked) = (counted(counts.lapses.get(), "time"), counted(counts.asked.get(), "input"));
            unrepeated.push(format!("{name} aborted or stalled {times} in {asked}, and did not repeat that"));
        }
        if counts.contradicted.get() > 0 {
            let (other, sample) = (counts.contradicted.get(), counted(counts.asked_again.get(), "input"));
            unrepeated.push(format!("{name} gave another answer to {other} of {sample} that were put twice"));
        }
        if counts.is_unstable() {
            gaps.push(format!(
                "{}. That is more than 1 in {}",
                unrepeated.join("; "),
                HumanCount(TOLERANCE as u64)
            ));
        } else {
            unrepeated.iter().for_each(|text| remark(format_args!("warning: {text}.")));
        }
    }
    let mut told = Vec::new();
    for gap in gaps.iter() {
        if !told.contains(&gap) {
            remark(format_args!("incomplete: {}.", gap.trim_end_matches('.')));
            told.push(gap);
        }
    }
    if *was_stopped || !gaps.is_empty() && exit == Exit::NothingNew { Exit::Failed } else { exit }
}

pub(super) fn skipped_all(parser: &str) -> String {
    format!("{parser} skipped every input, so nothing is known of it")
}
