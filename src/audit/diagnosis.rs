//! Why an input gets through.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Policy;
use super::chain::{Chain, Passed, Stage, operation};
use super::stack::{Pair, Stack, Trial};
use super::trick::{self, DECOYS, SPELLINGS, Trick};
use crate::anatomy::Class;
use crate::causes::Cause;
use crate::model::{Component, Purpose, Request, Severity};
use crate::oracle::{Leg, Observation};
use crate::parsers::Standard;
use crate::strict::percent::escape_at;

const MOST_TRICKS: usize = 4;
const MOST_IDLE: usize = 8;

pub(super) enum Diagnosis {
    /// Undoing these makes the check and the use agree.
    Tricks(Vec<&'static Trick>),
    /// A known cause makes one of the two leave its standard, or their standards differ.
    Known(&'static Cause),
    /// The check would deny what it hands on.
    Rewritten,
    /// It is valid, and `strict` reads what the use reads.
    Plain(&'static str),
    /// With the kinds of odd byte in the input.
    Unexplained(String),
}

impl Stack {
    /// The input must be a bypass.
    pub(super) fn diagnose(&self, pair: Pair, input: &[u8]) -> Diagnosis {
        self.diagnose_within(pair, input, MOST_IDLE)
    }

    /// Up to `idle` spellings that play no part are taken away first.
    fn diagnose_within(&self, pair: Pair, input: &[u8], idle: usize) -> Diagnosis {
        let trial = self.try_out(pair, input);
        let undoing = |tricks| {
            (1..=MOST_TRICKS)
                .find_map(|count| self.undo(pair, &trial, input, tricks, count))
                .map(Diagnosis::Tricks)
        };
        let plainer = || {
            let left = idle.checked_sub(1)?;
            Some(self.diagnose_within(pair, &self.without_a_spelling(pair, &trial, input)?, left))
        };
        let is_rewritten =
            |passed: &Passed| passed.output != input && self.allowed(pair.0, &passed.output).is_none();
        // In a path, one spelling undone often leaves another way through, and each needs its own fix.
        (self.terms.policy != Policy::PathPrefix)
            .then(plainer)
            .flatten()
            .or_else(|| undoing(SPELLINGS))
            .or_else(|| self.known_cause(pair, input).map(Diagnosis::Known))
            .or_else(|| trial.checked.as_ref().is_some_and(is_rewritten).then_some(Diagnosis::Rewritten))
            .or_else(|| undoing(DECOYS))
            .or_else(|| trial.breach.filter(|_| self.is_plain(&trial, input)).map(Diagnosis::Plain))
            .or_else(plainer)
            .unwrap_or_else(|| Diagnosis::Unexplained(marks(input)))
    }

    /// The input with a spelling undone that makes no difference to the bypass.
    fn without_a_spelling(&self, pair: Pair, trial: &Trial, input: &[u8]) -> Option<Vec<u8>> {
        // To decode an escape can move a border, although letters would do in its place.
        let is_escaped =
            |at: usize| (at.saturating_sub(2)..=at).any(|start| escape_at(input, start).is_some());
        let lettered = (0..input.len()).map(|at| if is_escaped(at) { b'a' } else { input[at] }).collect();
        let ascii = input.iter().map(|&byte| if byte.is_ascii() { byte } else { b'a' }).collect();
        let mut plainer =
            SPELLINGS.iter().filter_map(|trick| trick.undone(&self.terms, input)).chain([lettered, ascii]);
        plainer.find(|plainer| plainer != input && self.bypass(pair, plainer) == trial.breach)
    }

    /// Exactly `count` of the tricks, in their order.
    fn undo(
        &self,
        pair: Pair,
        first: &Trial,
        text: &[u8],
        tricks: &'static [Trick],
        count: usize,
    ) -> Option<Vec<&'static Trick>> {
        if count == 0 {
            return self.agree(first, &self.try_out(pair, text)).then(Vec::new);
        }
        tricks.iter().enumerate().find_map(|(place, trick)| {
            let plain = trick.undone(&self.terms, text)?;
            let mut undone = self.undo(pair, first, &plain, &tricks[place + 1..], count - 1)?;
            undone.insert(0, trick);
            self.is_needed(pair, first, text, &plain).then_some(undone)
        })
    }

    /// Whether letters in place of what was undone change the outcome. A `%2f` beside a backslash closes the
    /// bypass once it is a slash, but has no part in it.
    fn is_needed(&self, pair: Pair, first: &Trial, text: &[u8], plain: &[u8]) -> bool {
        let start = text.iter().zip(plain).take_while(|(a, b)| a == b).count();
        let same_end =
            text[start..].iter().rev().zip(plain[start..].iter().rev()).take_while(|(a, b)| a == b);
        // To undo these takes away what follows them too, and that may well be needed.
        let end = if matches!(text.get(start), Some(b'\0' | b';')) {
            start + 1
        } else {
            text.len() - same_end.count()
        };
        let now = self.try_out(pair, &[&text[..start], &b"a".repeat(end - start), &text[end..]].concat());
        let place = |trial: &Trial| trial.used.as_ref().and_then(|reading| self.terms.place(reading));
        start == end
            || !now.is_bypass()
            || self.terms.policy != Policy::QueryParameter && place(&now) != place(first)
    }

    /// Either the use goes where it went and the check now sees it, or the check sees what it saw and the use
    /// now goes there. To make one of them refuse the input for another reason proves nothing.
    fn agree(&self, first: &Trial, now: &Trial) -> bool {
        let Some(used) = &now.used else { return false };
        let place = |reading| self.terms.place(reading).map(|place| self.terms.respelled(place));
        match (&first.checked, &now.checked) {
            // What a key makes of its value goes with the key's spelling.
            (_, None) if self.terms.policy == Policy::QueryParameter => now.breach == first.breach,
            (_, None) => now.breach == first.breach && place(used) == first.used.as_ref().and_then(place),
            (Some(before), Some(checked)) => {
                let seen = place(&before.reading);
                now.breach.is_none()
                    && seen == place(&checked.reading)
                    && (seen.is_none() || seen == place(used))
            }
            (None, Some(_)) => false,
        }
    }

    /// A validator shows no reading, so there only the use's own deviations can be named.
    fn known_cause(&self, (check, used): Pair, input: &[u8]) -> Option<&'static Cause> {
        let [Stage::Reader(used)] = self.uses[used].stages[..] else { return None };
        let check = match self.checks[check].stages[..] {
            [Stage::Reader(check)] => check,
            [Stage::Validator(_)] => used,
            _ => return None,
        };
        let [op, other] = [check, used].map(|index| operation(self.terms.policy, self.oracle.parser(index)));
        if op != other || !self.terms.policy.is_about_hosts() {
            return None;
        }
        let base = if op.has_base() { self.terms.base.as_bytes() } else { b"" };
        let request = Request { op, input, base, purpose: Purpose::Search };
        let [a, b] = [check, used].map(|index| self.oracle.parser(index).standard());
        let moves_the_host = |seen: &Observation| {
            let is_between =
                seen.leg.at_fault().is_some() || a != b && [a, b].map(Leg::Standards).contains(&seen.leg);
            is_between && seen.component == Component::Host && seen.severity > Severity::Info
        };
        let seen = self.oracle.examine_with(&request, |index| index == check || index == used).observations;
        seen.into_iter()
            .filter(moves_the_host)
            .min_by_key(|seen| (seen.cause().is_some(), Reverse(seen.severity)))?
            .cause()
    }

    fn is_plain(&self, trial: &Trial, input: &[u8]) -> bool {
        let strict = Chain { name: String::new(), stages: vec![Stage::Reader(Standard::Rfc3986 as usize)] };
        self.read(&strict, input).is_some_and(|reading| self.terms.breach(&reading) == trial.breach)
    }
}

fn marks(input: &[u8]) -> String {
    let odd = input.iter().filter(|byte| !byte.is_ascii_alphanumeric() && !b"/.:=".contains(byte));
    let names: BTreeSet<&str> = odd.map(|&byte| Class::of(byte).name()).collect();
    names.into_iter().take(3).map(|name| format!("-{name}")).collect()
}

impl Diagnosis {
    /// The last part of an id.
    pub(super) fn key(&self) -> String {
        match self {
            Self::Tricks(tricks) => tricks.iter().map(|trick| trick.name).collect::<Vec<_>>().join("+"),
            Self::Known(cause) => cause.name.to_owned(),
            Self::Rewritten => "rewritten-after-check".to_owned(),
            Self::Plain(breach) => format!("{breach}-allowed"),
            Self::Unexplained(marks) => format!("unexplained{marks}"),
        }
    }

    /// Why it gets through, and how to stop it.
    pub(super) fn advice(&self) -> [String; 2] {
        const ONE_PARSER: &str =
            "Check with the parser that the use has, or refuse what is not valid by RFC 3986.";
        match self {
            Self::Tricks(tricks) => {
                let mut fixes: Vec<&str> = tricks.iter().map(|trick| trick.fix).collect();
                fixes.dedup();
                [tricks.iter().map(|trick| trick.why).collect::<Vec<_>>().join(" "), fixes.join(" ")]
            }
            Self::Known(cause) => [cause.text, ONE_PARSER].map(str::to_owned),
            Self::Rewritten => [
                "The check looks at the input before it rewrites it, and would deny the result.",
                "Rewrite first, and check what is handed on.",
            ]
            .map(str::to_owned),
            Self::Plain(breach) => [
                "No parser is confused: the check allows what the policy forbids.",
                trick::advice_on_plain(breach),
            ]
            .map(str::to_owned),
            Self::Unexplained(_) => {
                ["The two read it differently, and no known cause accounts for that.", ONE_PARSER]
                    .map(str::to_owned)
            }
        }
    }
}
