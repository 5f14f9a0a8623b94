//! Why an input gets through. Each reason rests on an experiment with the check and the use.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::chain::{Chain, Passed, Stage, operation};
use super::policies::{Breach, Input, hosts};
use super::stack::{Pair, Stack, Trial};
use super::techniques::{DECOYS, SPELLINGS, Technique};
use crate::model::{Component, Purpose, Request, Severity};
use crate::oracle::byte_classes::Class;
use crate::oracle::causes::Cause;
use crate::oracle::{Leg, Observation, ParserId};
use crate::strict::percent::escape_at;
use crate::strict::{parts::Parts, split};

const MOST_TECHNIQUES: usize = 4;
const MOST_IDLE: usize = 12;

pub(super) struct Diagnosis {
    /// The bypass, without the spellings that play no part in it.
    pub input: Vec<u8>,
    pub breach: Breach,
    pub reason: Reason,
    /// The domain, if a plain bypass needs just that one, as for a forgotten entry of a list.
    pub domain: Option<String>,
}

pub(super) enum Reason {
    /// Undoing these gives the second input, on which the check and the use agree.
    Techniques(Vec<&'static Technique>, Vec<u8>),
    /// A known cause makes this parser leave its standard. Without one, the standards of the two differ.
    Known(&'static Cause, Option<ParserId>),
    /// The check would deny what it hands on.
    Rewritten,
    /// `http:b.example` gets through, and this input, which has the scheme of the base, is denied.
    BaseScheme(Vec<u8>),
    /// It is valid, and `strict` reads what the use reads.
    Plain,
    /// With the kinds of odd byte in the input.
    Unexplained(String),
}

/// `None` unless the input is a bypass.
pub(super) fn diagnose(stack: &Stack, pair: Pair, input: &[u8]) -> Option<Diagnosis> {
    let experiment = Experiment { stack, pair };
    let (mut input, mut breach) = (input.to_vec(), stack.bypass(pair, input)?);
    for _ in 0..MOST_IDLE {
        let Some(plainer) = experiment.plainer(&input, breach) else { break };
        (input, breach) = plainer;
    }
    let reason = experiment.reason(&input);
    let domain =
        if matches!(reason, Reason::Plain) { experiment.needed_domain(&input, breach) } else { None };
    Some(Diagnosis { input, breach, reason, domain })
}

/// Tries variants of a bypass on one pair.
struct Experiment<'a> {
    stack: &'a Stack,
    pair: Pair,
}

impl Experiment<'_> {
    fn reason(&self, input: &[u8]) -> Reason {
        let trial = self.try_out(input);
        if let Some(Passed { output, .. }) = &trial.checked
            && output != input
            && output != self.stack.goal.without_origin(input)
            && self.stack.allowed(self.pair.check, output).is_none()
            && self.stack.bypass(self.pair, input).is_some()
        {
            return Reason::Rewritten;
        }
        if self.stack.goal.input().is_used_as_text()
            && trial.checked.as_ref().is_some_and(|it| self.is_used_as_it_is(it, &trial))
        {
            return Reason::Plain;
        }
        let undoing = |techniques| {
            let (undone, plain) =
                (1..=MOST_TECHNIQUES).find_map(|count| self.undo(&trial, input, techniques, count))?;
            Some(Reason::Techniques(undone, plain))
        };
        if let Some(reason) = self.base_scheme(input).or_else(|| undoing(SPELLINGS)) {
            return reason;
        }
        let is_plain = self.is_plain(&trial, input);
        if !is_plain && let Some(reason) = self.known_cause(input) {
            return reason;
        }
        undoing(DECOYS)
            .unwrap_or_else(|| if is_plain { Reason::Plain } else { Reason::Unexplained(marks(input)) })
    }

    fn try_out(&self, input: &[u8]) -> Trial {
        self.stack.try_out(self.pair, input)
    }

    /// The end of the host in which nothing can be changed, if that is whole labels.
    fn needed_domain(&self, input: &[u8], breach: Breach) -> Option<String> {
        let parts = split::reference(input);
        let host = hosts::canonical(parts.host?).filter(|_| breach == hosts::OTHER_HOST)?;
        let passes = |host: String| {
            self.stack
                .bypass(self.pair, &Parts { host: Some(host.as_bytes()), ..parts }.recompose())
                .is_some()
        };
        let changed = |at: usize| {
            [&host[..at], if &host[at..=at] == "x" { "y" } else { "x" }, &host[at + 1..]].concat()
        };
        let mut starts = [0].into_iter().chain(host.match_indices('.').map(|(at, _)| at + 1));
        let start = starts.find(|&start| !passes(changed(start)))?;
        let longer =
            [[&host[..start], "x", &host[start..]].concat(), format!("{host}x"), format!("{host}.x")];
        let is_open = longer.into_iter().chain((start + 1..host.len()).map(changed)).any(passes);
        (!is_open).then(|| host[start..].to_owned())
    }

    fn is_used_as_it_is(&self, checked: &Passed, trial: &Trial) -> bool {
        trial.used.as_ref().is_some_and(|used| used.value(Component::Serialized) == Some(&checked.output))
    }

    /// The input with one thing undone that the bypass can do without.
    fn plainer(&self, input: &[u8], breach: Breach) -> Option<(Vec<u8>, Breach)> {
        // To decode an escape can move a border, although letters would do in its place.
        let is_escaped =
            |at: usize| (at.saturating_sub(2)..=at).any(|start| escape_at(input, start).is_some());
        let lettered = (0..input.len()).map(|at| if is_escaped(at) { b'a' } else { input[at] }).collect();
        let ascii = input.iter().map(|&byte| if byte.is_ascii() { byte } else { b'a' }).collect();
        let without_end = input.split(|byte| b"?#".contains(byte)).next().unwrap_or_default().to_vec();
        let undone =
            SPELLINGS.iter().chain(DECOYS).filter_map(|technique| technique.undone(&self.stack.goal, input));
        undone.chain([lettered, ascii, without_end]).filter(|plainer| plainer != input).find_map(|plainer| {
            let now = self.stack.bypass(self.pair, &plainer)?;
            // A lesser harm would not stand for this one.
            (now == breach || !breach.has_own_id && now.worse.is_none()).then_some((plainer, now))
        })
    }

    /// Exactly `count` of the techniques, in their order, and the text without them.
    fn undo(
        &self,
        first: &Trial,
        text: &[u8],
        techniques: &'static [Technique],
        count: usize,
    ) -> Option<(Vec<&'static Technique>, Vec<u8>)> {
        if count == 0 {
            return self.agree(first, &self.try_out(text)).then(|| (Vec::new(), text.to_vec()));
        }
        techniques.iter().enumerate().find_map(|(place, technique)| {
            let plain = technique.undone(&self.stack.goal, text)?;
            let (mut undone, plainest) = self.undo(first, &plain, &techniques[place + 1..], count - 1)?;
            undone.insert(0, technique);
            self.is_needed(first, text, &plain).then_some((undone, plainest))
        })
    }

    /// Whether something idle in place of what was undone changes the outcome. A `%2f` beside a backslash closes the
    /// bypass once it is a slash, but has no part in it. And a host that is cut at any `%` is not decoded.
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
        if start == end {
            return true;
        }
        let place = |trial: &Trial| trial.used.as_ref().and_then(|reading| self.stack.goal.place(reading));
        let changes_it = |idle: &[u8]| {
            let now = self.try_out(&[&text[..start], idle, &text[end..]].concat());
            !now.is_bypass() || self.stack.goal.input() != Input::Query && place(&now) != place(first)
        };
        changes_it(&b"a".repeat(end - start)) && (text[start] != b'%' || changes_it(b"%zz"))
    }

    /// Either the use goes where it went and the check now sees it, or the check sees what it saw and the use
    /// now goes there. To make one of them refuse the input for another reason proves nothing.
    fn agree(&self, first: &Trial, now: &Trial) -> bool {
        let Some(used) = &now.used else { return false };
        let place = |reading| self.stack.goal.canonical_place(reading);
        match (&first.checked, &now.checked) {
            // What a key makes of its value goes with the key's spelling.
            (_, None) if matches!(self.stack.goal.input(), Input::Query | Input::HeaderValue) => {
                now.breach == first.breach
            }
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

    /// A browser takes `http:b.example` for a path on an http page, and for a host on any other.
    fn base_scheme(&self, input: &[u8]) -> Option<Reason> {
        let goal = &self.stack.goal;
        let (Some(scheme), rest) = split::scheme(input) else { return None };
        let of_base = split::scheme(goal.settings.base.as_bytes()).0?;
        if goal.input() != Input::Redirect || rest.starts_with(b"//") || scheme.eq_ignore_ascii_case(of_base)
        {
            return None;
        }
        let with_scheme = |scheme, rest: &[u8]| {
            Parts { scheme: Some(scheme), ..Parts::default() }
                .recompose()
                .into_iter()
                .chain(rest.iter().copied())
                .collect::<Vec<u8>>()
        };
        let site = format!("//{}/p", hosts::site(&goal.settings).ok()?);
        let swapped = self.try_out(&with_scheme(of_base, rest));
        // The check must have nothing against either scheme as such.
        let allows =
            |scheme| self.stack.allowed(self.pair.check, &with_scheme(scheme, site.as_bytes())).is_some();
        let is_proved = swapped.checked.is_none() && swapped.used.is_some() && swapped.breach.is_none();
        (is_proved && allows(of_base) && allows(scheme))
            .then(|| Reason::BaseScheme(with_scheme(of_base, rest)))
    }

    /// A validator shows no reading, so there only the use's own deviations can be named. One counts only if the
    /// use's reference does not break the policy as well.
    fn known_cause(&self, input: &[u8]) -> Option<Reason> {
        let [Stage::Reader(used)] = self.stack.uses[self.pair.used].stages[..] else { return None };
        let by_reference = || self.stack.read(&Chain::of("", Stage::Reader(used.reference())), input);
        let check = match self.stack.checks[self.pair.check].stages[..] {
            [Stage::Reader(check)] => check,
            [Stage::Validator(_)]
                if by_reference().is_none_or(|it| self.stack.goal.breach(&it).is_none()) =>
            {
                used
            }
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
        let worst = seen
            .into_iter()
            .filter(moves_the_host)
            .min_by_key(|seen| (seen.cause().is_some(), Reverse(seen.severity)))?;
        Some(Reason::Known(worst.cause()?, worst.leg.at_fault()))
    }

    /// Whether every side that shows its reading has read what RFC 3986 says.
    fn is_plain(&self, trial: &Trial, input: &[u8]) -> bool {
        let goal = &self.stack.goal;
        let Some(strict) = self.stack.read(&Chain::of("", Stage::Reader(ParserId::STRICT)), input) else {
            return false;
        };
        let seen = trial.checked.as_ref().and_then(|passed| goal.canonical_place(&passed.reading));
        let is_hidden = trial
            .used
            .as_ref()
            .is_some_and(|used| goal.canonical_place(used) != goal.canonical_place(&strict));
        // What follows a wrong scheme does not matter, and a router gives the route in place of the path.
        let place_matters = goal.input().has_host() && !trial.breach.is_some_and(hosts::is_about_scheme);
        goal.breach(&strict) == trial.breach
            && !(place_matters && is_hidden)
            && (seen.is_none() || seen == goal.canonical_place(&strict))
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
        match self.reason {
            Reason::Plain => format!("{}-allowed", self.breach.name),
            _ if self.breach.has_own_id => format!("{}+{}", self.names().join("+"), self.breach.name),
            _ => self.names().join("+"),
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        vec![match &self.reason {
            Reason::Techniques(techniques, _) => {
                return techniques.iter().map(|it| it.name.to_owned()).collect();
            }
            Reason::Known(cause, _) => cause.name.to_owned(),
            Reason::Rewritten => "rewritten-after-check".to_owned(),
            Reason::BaseScheme(_) => "base-scheme".to_owned(),
            Reason::Plain => format!("{}-allowed", self.breach.name),
            Reason::Unexplained(marks) => format!("unexplained{marks}"),
        }]
    }
}
