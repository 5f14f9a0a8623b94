//! One fault without a cause can show in several ways, and then gets several ids.
//!
//! A parser that keeps the base's userinfo gives another one, a shorter one, or one that differs only in case. The
//! last needs a capital, so that counts as its trigger. But with a `b` for the capital the userinfo is still wrong.
//! Such a finding is a variant: it keeps its id, and belongs to the fault of the plainer input.

use super::root_fault::Shown;
use crate::model::{Case, Component, Purpose};
use crate::oracle::{Observation, Oracle};
use crate::search::minimize::triggers::LONG;

/// The witness with one odd character less, if the parser is still wrong there in the same field, for no known cause.
pub(super) fn plainer(oracle: &Oracle, Shown { observation, case }: &Shown) -> Option<Shown> {
    let at_fault = observation.leg.at_fault()?;
    if !Component::FIELDS.contains(&observation.component) || case.len() > 2 * LONG {
        return None;
    }
    let is_alike = |seen: &Observation| {
        (seen.leg, seen.component) == (observation.leg, observation.component) && seen.cause().is_none()
    };
    let inputs = less_odd(&case.input).map(|input| Case { input, ..case.clone() });
    let bases = less_odd(&case.base).map(|base| Case { base, ..case.clone() });
    inputs.chain(bases).find_map(|case| {
        let examination = oracle.examine_with(&case.request(Purpose::Search), |id| id == at_fault);
        Some(Shown { observation: examination.observations.into_iter().find(is_alike)?, case })
    })
}

/// Each odd character is left out, and made a letter. Without a delimiter it would be another URL.
fn less_odd(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let is_odd = |at: &usize| !matches!(text[*at], b'a'..=b'z' | b'/' | b'?' | b'#' | b'@' | 0x80..0xC0);
    (0..text.len()).filter(is_odd).flat_map(move |at| {
        let end = at + 1 + text[at + 1..].iter().take_while(|byte| matches!(byte, 0x80..0xC0)).count();
        ["", "b"].map(|plain| [&text[..at], plain.as_bytes(), &text[end..]].concat())
    })
}
