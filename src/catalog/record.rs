//! One file of the catalog: a finding, and what people decided about it.

use std::cmp::{self, Ordering};

use serde::{Deserialize, Serialize};

use super::compact_texts;
use crate::audit::Policy;
use crate::model::json::{json_document, json_line};
use crate::model::{Op, Severity, named_enum};
use crate::search::minimize::is_simpler;
use crate::triage::{Finding, Verdict, Witness};

/// Format 2 adds bypasses, format 3 changed answers, format 4 three more policies and long texts as runs, and format 5 slow
/// inputs and the operations after `percent`. Every other finding is still written in format 1, which older releases read.
const FORMAT: u64 = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    format: u64,
    #[serde(flatten)]
    pub finding: Finding,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Acceptance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<History>,
}

/// It covers the finding up to the severity that was reviewed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Acceptance {
    pub severity: Severity,
    pub reason: String,
}

named_enum! {
    /// What became of a finding after it was catalogued.
    pub(crate) enum History("history") {
        /// `replay` could not repeat it.
        Fixed = "fixed",
        /// It was fixed, and then seen again.
        Returned = "returned",
    }
}

impl Record {
    pub(super) fn new(finding: Finding) -> Self {
        Self {
            format: match finding.verdict {
                _ if finding.op.comes_after_parsing() => 5,
                Verdict::Slow => 5,
                Verdict::Changed => 3,
                Verdict::Bypass
                    if finding.audit.as_ref().is_some_and(|story| story.policy > Policy::QueryParameter) =>
                {
                    4
                }
                Verdict::Bypass => 2,
                Verdict::Crash | Verdict::Deviates | Verdict::StandardsDiffer => 1,
            },
            finding,
            accepted: None,
            history: None,
        }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            format: u64,
        }
        let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let is_conflict_mark = |line: &[u8]| line.starts_with(b"<<<<<<<");
        if let Some(index) = bytes.split(|&byte| byte == b'\n').position(is_conflict_mark) {
            return Err(format!("a merge conflict starts at line {}", index + 1));
        }
        let Header { format } = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        if format > FORMAT {
            return Err(format!(
                "it has format {format}, and this urldiff reads up to {FORMAT}; upgrade urldiff"
            ));
        }
        let record: Self = if format < 4 {
            serde_json::from_slice(bytes).map_err(|error| error.to_string())?
        } else {
            let mut value = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
            compact_texts::expand(&mut value, &mut { compact_texts::ROOM })?;
            let Self { finding, accepted, history, .. } =
                serde_json::from_value(value).map_err(|error| error.to_string())?;
            Self { accepted, history, ..Self::new(finding) }
        };
        // The id becomes a file name.
        let id = &record.finding.id;
        let is_plain = id.len() <= 250
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_@+".contains(&byte));
        if !is_plain
            || !id.starts_with(if record.finding.audit.is_some() {
                "audit."
            } else {
                record.finding.op.name()
            })
        {
            return Err(format!("{id:?} is not the id of a finding"));
        }
        Ok(record)
    }

    /// The text of its file.
    pub(super) fn to_document(&self) -> String {
        let mut value = serde_json::to_value(self).expect("its keys are strings");
        if compact_texts::shorten(&mut value) {
            value["format"] = self.format.max(4).into();
        }
        json_document(&value)
    }

    /// Takes in a new sighting. The worst effect so far stays.
    pub(super) fn absorb(&mut self, mut seen: Finding) {
        // No two measurements are the same, and a new one is no reason to change a file.
        if seen.growth.is_some() && self.history.is_none() {
            return;
        }
        // The sentences of a bypass are about its effect, so they stay together.
        if seen.severity <= self.finding.severity && seen.audit.is_none() && seen.growth.is_none() {
            (seen.severity, seen.effect) = (self.finding.severity, self.finding.effect.clone());
        }
        seen.with_debug_assertions = self.finding.with_debug_assertions.take().or(seen.with_debug_assertions);
        self.finding = seen;
        // To accept a change is to record it. If it is seen again, it was undone and has been made once more.
        let is_back =
            self.history.is_some() || self.finding.verdict == Verdict::Changed && self.accepted.is_some();
        self.history = is_back.then_some(History::Returned);
    }

    /// The union of two records of one id. Each part is the better by a total order, so neither the order
    /// of several joins nor a repeated one matters.
    pub(super) fn join(self, other: Self) -> Self {
        Self {
            format: self.format.max(other.format),
            finding: join_findings(self.finding, other.finding),
            accepted: self.accepted.max(other.accepted),
            // What is fixed in one folder and occurs in the other has come back.
            history: if self.history == other.history { self.history } else { Some(History::Returned) },
        }
    }
}

fn join_findings(a: Finding, b: Finding) -> Finding {
    // The sentences of a bypass are about its witnesses, so they stay together.
    if a.audit.is_some() || b.audit.is_some() || a.growth.is_some() {
        return cmp::min_by(a, b, |a, b| {
            by_simplicity(&a.witness, &b.witness).then_with(|| json_line(a).cmp(&json_line(b)))
        });
    }
    let worst = cmp::min_by(&a, &b, |a, b| {
        let by_witness = || by_simplicity(&a.effect.witness, &b.effect.witness);
        b.severity
            .cmp(&a.severity)
            .then_with(by_witness)
            .then_with(|| json_line(&a.effect).cmp(&json_line(&b.effect)))
    });
    let of_witness = |it: &Finding| {
        json_line(&(
            &it.witness,
            it.op,
            it.component,
            it.verdict,
            &it.at_fault,
            &it.cause,
            &it.expected,
            &it.actual,
            &it.variant_of,
        ))
    };
    let simplest = cmp::min_by(&a, &b, |a, b| {
        by_simplicity(&a.witness, &b.witness).then_with(|| of_witness(a).cmp(&of_witness(b)))
    });
    let panics = [&a, &b].into_iter().filter_map(|finding| finding.with_debug_assertions.clone());
    Finding {
        severity: worst.severity,
        effect: worst.effect.clone(),
        with_debug_assertions: panics.min_by_key(json_line),
        ..simplest.clone()
    }
}

fn by_simplicity(a: &Witness, b: &Witness) -> Ordering {
    let [a, b] = [a, b].map(|witness| witness.to_case(Op::Resolve));
    is_simpler(&b, &a).cmp(&is_simpler(&a, &b))
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn record() -> impl Strategy<Value = Record> {
        let severity = || select(Severity::ALL);
        let decided = (prop::option::of((severity(), "[ab]")), prop::option::of(select(History::ALL)));
        (["[a/]{0,2}"; 4], severity(), any::<bool>(), decided).prop_map(
            |(texts, severity, panics, (accepted, history))| {
                let mut finding = crate::catalog::built_in().next().unwrap().finding.clone();
                let [witness, value, readable, text] = texts;
                finding.witness.input.0 = witness.into();
                finding.actual.value = Some(value.as_bytes().into());
                (finding.effect.witness.input.0, finding.effect.text) = (readable.into(), text);
                (finding.severity, finding.with_debug_assertions) =
                    (severity, panics.then(|| finding.effect.clone()));
                let accepted = accepted.map(|(severity, reason)| Acceptance { severity, reason });
                Record { accepted, history, ..Record::new(finding) }
            },
        )
    }

    proptest! {
        #![proptest_config(crate::test_support::seeded(512))]

        #[test]
        fn a_join_knows_no_order_and_no_repeats(a in record(), b in record(), c in record()) {
            let join = |a: &Record, b: &Record| a.clone().join(b.clone());
            prop_assert_eq!(join(&a, &b), join(&b, &a));
            prop_assert_eq!(join(&join(&a, &b), &c), join(&a, &join(&b, &c)));
            prop_assert_eq!(join(&a, &a), a.clone());
            prop_assert_eq!(join(&a, &b).finding.severity, a.finding.severity.max(b.finding.severity));
        }
    }
}
