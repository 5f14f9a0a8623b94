//! A deviation of parsers that read a key of digits as a number. It acts on flat and on nested keys.

use crate::model::Op;
use crate::oracle::causes::cause::FORM_PARSER;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Example::Of, Stance};

pub(super) static NUMERIC_KEY_RESPELLED: Cause = Cause {
    name: "numeric-key-respelled",
    text: "A key of digits is read as a number, so `01` and `1` are one key. They should stay two.",
    clauses: &[FORM_PARSER],
    examples: &[Of(Op::Query, "01=a")],
    stance: Stance::Bug,
};

/// The key without its leading zeros, if it has any and the parser drops them.
pub(super) fn as_number(raw: &[u8], switches: &mut Switches<'_>) -> Option<Vec<u8>> {
    let [b'0', _, ..] = raw else { return None };
    let number: u32 = std::str::from_utf8(raw).ok()?.parse().ok()?;
    switches.fire(&NUMERIC_KEY_RESPELLED).then(|| number.to_string().into_bytes())
}
