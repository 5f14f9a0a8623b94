//! What the user types: one case, on the command line or in a line of JSON, and times.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;

use super::exit::bad_input;
use crate::model::{Case, Op, Setter};
use crate::search::sweep::Share;

#[derive(clap::Args)]
pub(super) struct InputOptions {
    /// The URL to resolve against, to change with --op set, or to start from with --op relative
    #[arg(long, value_name = "URL")]
    base: Option<OsString>,
    /// The operation [default: parse, or resolve with a base]
    #[arg(long)]
    pub op: Option<Op>,
    /// The input and the base are written in hex, so they can hold any byte
    #[arg(long)]
    hex: bool,
}

impl InputOptions {
    pub(super) fn case(&self, input: &OsString) -> Result<Case> {
        self.case_of(self.bytes(input)?)
    }

    pub(super) fn case_of(&self, input: Vec<u8>) -> Result<Case> {
        case(self.op, input, self.base.as_ref().map(|base| self.bytes(base)).transpose()?).map_err(bad_input)
    }

    fn bytes(&self, word: &OsString) -> Result<Vec<u8>> {
        if !self.hex {
            return Ok(word.as_encoded_bytes().to_vec());
        }
        hex::decode(word.as_encoded_bytes())
            .map_err(|error| bad_input(format!("{word:?} is not hex: {error}")))
    }
}

pub(super) fn case(op: Option<Op>, input: Vec<u8>, base: Option<Vec<u8>>) -> Result<Case, String> {
    let op = op.unwrap_or(Op::implied(base.is_some()));
    if op.has_base() != base.is_some() {
        return Err(format!(
            "the operation {op} {}",
            if op.has_base() { "needs a base" } else { "takes no base" }
        ));
    }
    if op == Op::Set && Setter::split(&input).is_none() {
        let names: Vec<&str> = Setter::ALL.iter().map(|setter| setter.name()).collect();
        return Err(format!("the input of set is NAME=VALUE, with one of the names {}", names.join(", ")));
    }
    let base = base.unwrap_or_default();
    if input.len().max(base.len()) > Case::MAX_LENGTH {
        return Err(format!("an input or a base may have at most {} bytes", Case::MAX_LENGTH));
    }
    Ok(Case { op, input, base })
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let time = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    let is_sensible = |time: &Duration| !time.is_zero() && time.as_secs() <= 366 * 86_400;
    time.ok()
        .filter(is_sensible)
        .ok_or_else(|| "expected a time such as 20s, 10m or 2h, up to a year".to_owned())
}

/// Schedulers count from 1 or from 0, so `0/N` is `N/N`.
pub(super) fn shard(text: &str) -> Result<Share, String> {
    match text.split_once('/').map(|(place, count)| (place.parse::<usize>(), count.parse())) {
        Some((Ok(place), Ok(count @ 1..=65_536))) if place <= count => {
            Ok(Share::WHOLE.part((place + count - 1) % count, count))
        }
        _ => Err("expected I/N such as 2/4, with I up to N, and N up to 65536".to_owned()),
    }
}
