//! Why an input gets through.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::chain::{Chain, Passed, Stage, operation};
use super::policies::{Breach, Input};
use super::stack::{Pair, Stack, Trial};
use super::techniques::{DECOYS, SPELLINGS, Technique};
use crate::model::{Component, Purpose, Request, Severity};
use crate::oracle::byte_classes::Class;
use crate::oracle::causes::Cause;
use crate::oracle::{Leg, Observation, ParserId};
use crate::strict::percent::escape_at;

const MOST_TECHNIQUES: usize = 4;
const MOST_IDLE: usize = 8;

pub(super) enum Diagnosis {
    /// Undoing these makes the check and the use agree.
    Techniques(Vec<&'static Technique>),
    /// A known cause makes one of the two leave its standard, or their standards differ.
    Known(&'static Cause),
    /// The check would deny what it hands on.
    Rewritten,
    /// It is valid, and `strict` reads what the use reads.
    Plain(Breach),
    /// With the kinds of odd byte in the input.
    Unexplained(String),
}

/// The input must be a bypass.
pub(super) fn diagnose(stack: &Stack, pair: Pair, input: &[u8]) -> Diagnosis {
    Experiment { stack, pair }.diagnose(input, MOST_IDLE)
}

/// Tries variants of a bypass on one pair.
struct Experiment<'a> {
    stack: &'a Stack,
    pair: Pair,
}

impl Experiment<'_> {
    /// Up to `idle` spellings that play no part are taken away first.
    fn diagnose(&self, input: &[u8], idle: usize) -> Diagnosis {
        let trial = self.try_out(input);
        let undoing = |techniques| {
            (1..=MOST_TECHNIQUES)
                .find_map(|count| self.undo(&trial, input, techniques, count))
                .map(Diagnosis::Techniques)
        };
        let plainer = || {
            let left = idle.checked_sub(1)?;
            Some(self.diagnose(&self.without_a_spelling(&trial, input)?, left))
        };
        // In a path, one spelling undone often leaves another way through, and each needs its own fix.
        if self.stack.goal.input() != Input::RequestTarget
            && let Some(diagnosis) = plainer()
        {
            return diagnosis;
        }
        if let Some(diagnosis) = undoing(SPELLINGS) {
            return diagnosis;
        }
        if let Some(cause) = self.known_cause(input) {
            return Diagnosis::Known(cause);
        }
        if let Some(Passed { output, .. }) = &trial.checked
            && output != input
            && self.stack.allowed(self.pair.check, output).is_none()
        {
            return Diagnosis::Rewritten;
        }
        if let Some(diagnosis) = undoing(DECOYS) {
            return diagnosis;
        }
        if let Some(breach) = trial.breach
            && self.is_plain(&trial, input)
        {
            return Diagnosis::Plain(breach);
        }
        plainer().unwrap_or_else(|| Diagnosis::Unexplained(marks(input)))
    }

    fn try_out(&self, input: &[u8]) -> Trial {
        self.stack.try_out(self.pair, input)
    }

    /// The input with a spelling undone that makes no difference to the bypass.
    fn without_a_spelling(&self, trial: &Trial, input: &[u8]) -> Option<Vec<u8>> {
        // To decode an escape can move a border, although letters would do in its place.
        let is_escaped =
            |at: usize| (at.saturating_sub(2)..=at).any(|start| escape_at(input, start).is_some());
        let lettered = (0..input.len()).map(|at| if is_escaped(at) { b'a' } else { input[at] }).collect();
        let ascii = input.iter().map(|&byte| if byte.is_ascii() { byte } else { b'a' }).collect();
        let mut plainer = SPELLINGS
            .iter()
            .filter_map(|technique| technique.undone(&self.stack.goal, input))
            .chain([lettered, ascii]);
        plainer.find(|plainer| plainer != input && self.stack.bypass(self.pair, plainer) == trial.breach)
    }

    /// Exactly `count` of the techniques, in their order.
    fn undo(
        &self,
        first: &Trial,
        text: &[u8],
        techniques: &'static [Technique],
        count: usize,
    ) -> Option<Vec<&'static Technique>> {
        if count == 0 {
            return self.agree(first, &self.try_out(text)).then(Vec::new);
        }
        techniques.iter().enumerate().find_map(|(place, technique)| {
            let plain = technique.undone(&self.stack.goal, text)?;
            let mut undone = self.undo(first, &plain, &techniques[place + 1..], count - 1)?;
            undone.insert(0, technique);
            self.is_needed(first, text, &plain).then_some(undone)
        })
    }

    /// Whether letters in place of what was undone change the outcome. A `%2f` beside a backslash closes the
    /// bypass once it is a slash, but has no part in it.
    fn is_needed(&self, first: &Trial, text: &[u8], plain: &[u8]) -> bool {
        let start = text.iter().zip(plain).take_while(|(a, b)| a == b).count();
        let same_end =
            text[start..].iter().rev().zip(plain[start..].iter().rev()).take_while(|(a, b)| a == b);
        // To undo these takes away what follows them too, and that may well be needed.
        let end = if matches!(text.get(start), Some(b'\0' | b';')) {
            start + 1
        } else {
            text.len() - same_end.count()
        };
        let now = self.try_out(&[&text[..start], &b"a".repeat(end - start), &text[end..]].concat());
        let place = |trial: &Trial| trial.used.as_ref().and_then(|reading| self.stack.goal.place(reading));
        start == end
            || !now.is_bypass()
            || self.stack.goal.input() != Input::Query && place(&now) != place(first)
    }

    /// Either the use goes where it went and the check now sees it, or the check sees what it saw and the use
    /// now goes there. To make one of them refuse the input for another reason proves nothing.
    fn agree(&self, first: &Trial, now: &Trial) -> bool {
        let Some(used) = &now.used else { return false };
        let place = |reading| self.stack.goal.canonical_place(reading);
        match (&first.checked, &now.checked) {
            // What a key makes of its value goes with the key's spelling.
            (_, None) if self.stack.goal.input() == Input::Query => now.breach == first.breach,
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
    fn known_cause(&self, input: &[u8]) -> Option<&'static Cause> {
        let [Stage::Reader(used)] = self.stack.uses[self.pair.used].stages[..] else { return None };
        let check = match self.stack.checks[self.pair.check].stages[..] {
            [Stage::Reader(check)] => check,
            [Stage::Validator(_)] => used,
            _ => return None,
        };
        let [op, other] =
            [check, used].map(|id| operation(self.stack.goal.input(), self.stack.oracle.parser(id)));
        if op != other || !self.stack.goal.input().has_host() {
            return None;
        }
        let base = if op.has_base() { self.stack.goal.settings.base.as_bytes() } else { b"" };
        let request = Request { op, input, base, purpose: Purpose::Search };
        let [a, b] = [check.standard, used.standard];
        let moves_the_host = |seen: &Observation| {
            let is_between =
                seen.leg.at_fault().is_some() || a != b && [a, b].map(Leg::Standards).contains(&seen.leg);
            is_between && seen.component == Component::Host && seen.severity > Severity::Info
        };
        let seen = self.stack.oracle.examine_with(&request, |id| id == check || id == used).observations;
        seen.into_iter()
            .filter(moves_the_host)
            .min_by_key(|seen| (seen.cause().is_some(), Reverse(seen.severity)))?
            .cause()
    }

    fn is_plain(&self, trial: &Trial, input: &[u8]) -> bool {
        let strict = Chain::of("", Stage::Reader(ParserId::STRICT));
        self.stack
            .read(&strict, input)
            .is_some_and(|reading| self.stack.goal.breach(&reading) == trial.breach)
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
            Self::Techniques(techniques) => {
                techniques.iter().map(|technique| technique.name).collect::<Vec<_>>().join("+")
            }
            Self::Known(cause) => cause.name.to_owned(),
            Self::Rewritten => "rewritten-after-check".to_owned(),
            Self::Plain(breach) => format!("{}-allowed", breach.name),
            Self::Unexplained(marks) => format!("unexplained{marks}"),
        }
    }

    /// Why it gets through, and how to stop it.
    pub(super) fn advice(&self) -> [String; 2] {
        const ONE_PARSER: &str =
            "Check with the parser that the use has, or refuse what is not valid by RFC 3986.";
        match self {
            Self::Techniques(techniques) => {
                let mut fixes: Vec<&str> = techniques.iter().map(|technique| technique.fix).collect();
                fixes.dedup();
                [
                    techniques.iter().map(|technique| technique.why).collect::<Vec<_>>().join(" "),
                    fixes.join(" "),
                ]
            }
            Self::Known(cause) => [cause.text, ONE_PARSER].map(str::to_owned),
            Self::Rewritten => [
                "The check looks at the input before it rewrites it, and would deny the result.",
                "Rewrite first, and check what is handed on.",
            ]
            .map(str::to_owned),
            Self::Plain(breach) => {
                ["No parser is confused: the check allows what the policy forbids.", breach.fix]
                    .map(str::to_owned)
            }
            Self::Unexplained(_) => {
                ["The two read it differently, and no known cause accounts for that.", ONE_PARSER]
                    .map(str::to_owned)
            }
        }
    }
}
