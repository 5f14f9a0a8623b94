//! A bypass in words: what the check saw, and what the use did.

use super::Bypass;
use super::chain::{Chain, Passed, Stage};
use super::diagnosis::Diagnosis;
use super::stack::{Pair, Stack};
use super::terms::Policy;
use crate::model::{Component, Reading, text};

impl Stack {
    pub(super) fn tell(
        &self,
        pair: Pair,
        [witness, example]: [Vec<u8>; 2],
        diagnosis: &Diagnosis,
    ) -> Option<Bypass> {
        let minimal = self.try_out(pair, &witness);
        let places = [self.terms.place(&minimal.checked?.reading), self.terms.place(&minimal.used?)];
        let trial = Some(self.try_out(pair, &example)).filter(|trial| trial.is_bypass())?;
        let [why, fix] = diagnosis.advice();
        let (check, used) = (&self.checks[pair.0], &self.uses[pair.1]);
        Some(Bypass {
            cause: diagnosis.key(),
            saw: self.what_it_saw(check, &trial.checked?, &example),
            did: format!("{} {}", used.name, self.what_it_did(&trial.used?, trial.breach?)),
            witness,
            example,
            why,
            fix,
            places,
        })
    }

    fn what_it_saw(&self, check: &Chain, passed: &Passed, input: &[u8]) -> String {
        let noun = if self.terms.policy == Policy::QueryParameter {
            &self.terms.parameter
        } else {
            self.terms.policy.subject().1.name()
        };
        let sees = match self.terms.place(&passed.reading) {
            _ if matches!(check.last(), Stage::Validator(_)) => String::new(),
            Some(place) => format!(" sees the {noun} {}, and", shown(&place)),
            None => format!(" sees no {noun}, and"),
        };
        let handed = (passed.output != input).then(|| format!(" as {}", shown(&passed.output)));
        format!("{}{sees} allows it{}", check.name, handed.unwrap_or_default())
    }

    fn what_it_did(&self, reading: &Reading, breach: &str) -> String {
        let [place, scheme, port] = [
            self.terms.place(reading).as_deref(),
            reading.value(Component::Scheme),
            reading.value(Component::Port),
        ]
        .map(|value| shown(value.unwrap_or_default()));
        match breach {
            "path" => format!("reaches {place}"),
            "value" => format!("reads the {} {place}", self.terms.parameter),
            "host" => format!("goes to {place}"),
            "scheme" => format!("reads the scheme {scheme}"),
            "port" => format!("goes to {place} on the port {port}"),
            "resolved-name" => format!("goes to {place}, a name that leads to a private address"),
            kind => format!("goes to {place}, which is not public ({kind})"),
        }
    }
}

fn shown(value: &[u8]) -> String {
    text::clipped(value, 200)
}
