//! The slow inputs that only one of two parsers has.

use super::change::{Change, Direction};
use crate::model::{Op, Purpose};
use crate::parsers::Parser;
use crate::parsers::worker::Worker;
use crate::search::growth::{self, Growth};
use crate::triage::Side;
use crate::triage::slow::finding_of_growth;

/// `slow` is the place of the side on which the pattern was found. `None` if the other grows as steeply on it.
pub(crate) fn change_of_speed(
    pair: &[Worker],
    slow: usize,
    op: Op,
    growth: Growth,
) -> Result<Option<Change>, String> {
    let mut other = pair[1 - slow].stopwatch();
    // One measurement that is upset must not pass for a change.
    for _ in 0..3 {
        if growth::confirm(&mut other, op, &growth.pattern)?
            .is_some_and(|it| it.is_exponential() || !growth.is_exponential())
        {
            return Ok(None);
        }
    }
    let finding = finding_of_growth(&pair[slow], op, growth);
    let case = finding.witness.to_case(op);
    let [old, new] = [0, 1].map(|side| {
        Side::of(pair[side].name(), &pair[side].read(&case.request(Purpose::Search)), finding.component)
    });
    Ok(Some(Change {
        change: if slow == 0 { Direction::Fixed } else { Direction::Regressed },
        op,
        component: finding.component,
        cause: Some("slow"),
        witness: finding.witness,
        old,
        new,
        source: None,
        growth: finding.growth,
    }))
}
