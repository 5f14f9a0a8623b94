//! A finding: one cause in one component of one operation, and for a deviation one parser.

use serde::{Deserialize, Serialize};

use crate::audit::Policy;
use crate::audit::fake_network::Story;
use crate::model::json::Bytes;
use crate::model::{Case, Component, Op, Outcome, Reading, Severity, modes, named_enum};
use crate::oracle::causes::{self, Cause, Stance};
use crate::search::growth::Growth;

named_enum! {
    /// Who is wrong.
    pub(crate) enum Verdict("verdict") {
        /// A parser panics, aborts or hangs.
        Crash = "crash",
        /// A parser leaves its own standard.
        Deviates = "deviates",
        /// Nobody is wrong.
        StandardsDiffer = "standards-differ",
        /// A check does not protect its use.
        Bypass = "bypass",
        /// A parser no longer gives an answer that was recorded.
        Changed = "changed",
        /// A parser's time grows faster than its input.
        Slow = "slow",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub id: String,
    pub op: Op,
    pub component: Component,
    pub verdict: Verdict,
    pub at_fault: Option<String>,
    pub cause: Option<String>,
    /// That of the worst effect.
    pub severity: Severity,
    #[serde(flatten)]
    pub witness: Witness,
    /// What the reference reads in the minimal witness; `strict`, where standards differ.
    pub expected: Side,
    /// What the parser at fault, or the other reference, reads in it.
    pub actual: Side,
    pub effect: Effect,
    /// The fault that a plainer input shows in the same field, for a finding without a cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with_debug_assertions: Option<Effect>,
    /// For a bypass, whose expected side is the check and whose actual side is the use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<AuditRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub growth: Option<Growth>,
}

/// What the use did is the finding's effect. A name here starts no code that the user has not named too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AuditRecord {
    pub policy: Policy,
    pub check: String,
    #[serde(rename = "use")]
    pub used: String,
    pub saw: String,
    pub why: String,
    pub fix: String,
    /// Harmless inputs that the check allowed, and a mended one should too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<Bytes>,
    /// The one domain that gets through in this way. Another is another bypass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    /// The options of the policy, where they were recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Vec<String>>,
    /// Only for a fetcher, which is the check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fetch: Option<Story>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Witness {
    #[serde(rename = "witness")]
    pub input: Bytes,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Bytes>,
}

/// What one parser reads in the finding's component. For a rejecting `strict` that is the plain split.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Side {
    pub parser: String,
    pub outcome: Outcome,
    pub value: Option<Bytes>,
}

/// A witness for people, and a sentence on what happens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effect {
    #[serde(flatten)]
    pub witness: Witness,
    pub text: String,
}

impl Finding {
    /// The name that all findings of one party and one cause share: `url.drive-segment-kept` for
    /// `parse.path.url.drive-segment-kept`, and `ipv4-number` for `resolve.host.ipv4-number`.
    pub(crate) fn fault(&self) -> String {
        if let Some(fault) = &self.variant_of {
            return fault.clone();
        }
        let parts: Vec<&str> = self.id.splitn(3, '.').collect();
        let (None, [_, component, rest]) = (&self.audit, &parts[..]) else { return self.id.clone() };
        if !self.is_unexplained() {
            // The modes of a parser share its code.
            return modes::main_of(rest).replace(".again.", ".");
        }
        // Without a cause, triggers or a site stand in for one. `unexplained-shorter` alone says too little.
        let name = rest.rsplit('.').next().unwrap_or_default();
        let is_named = ["-in-", "-long-", "-panic-"].iter().any(|mark| name.contains(mark));
        if is_named { rest.to_string() } else { format!("{rest}-{component}") }
    }

    pub(crate) fn is_unexplained(&self) -> bool {
        self.cause.is_none() && !matches!(self.verdict, Verdict::Changed | Verdict::Slow)
    }

    pub(crate) fn known_cause(&self) -> Option<&'static Cause> {
        causes::named(self.cause.as_deref()?)
    }

    /// For a deviation with a cause: `bug`, `intended` by the parser's authors, or `permitted` by the standard.
    pub(crate) fn stance(&self) -> Option<&'static str> {
        let (cause, parser) = (self.known_cause()?, self.at_fault.as_deref()?);
        Some(match cause.stance {
            Stance::Permitted => "permitted",
            _ if cause.documented_by(parser).is_some() => "intended",
            _ => "bug",
        })
    }

    /// Whether only a build with debug assertions shows it.
    pub(crate) fn needs_debug_assertions(&self) -> bool {
        self.verdict == Verdict::Crash && self.with_debug_assertions.is_some()
    }
}

impl AuditRecord {
    /// The check, the use and the settings.
    pub(crate) fn question(&self) -> (&str, &str, Option<&[String]>) {
        (&self.check, &self.used, self.settings.as_deref())
    }
}

impl Witness {
    pub(crate) fn of(case: &Case) -> Self {
        Self { input: Bytes(case.input.clone()), base: case.base().map(Bytes::from) }
    }

    pub(crate) fn to_case(&self, op: Op) -> Case {
        Case { op, input: self.input.0.clone(), base: self.base.clone().unwrap_or_default().0 }
    }
}

impl Side {
    pub(crate) fn of(parser: &str, reading: &Reading, component: Component) -> Self {
        Self {
            parser: parser.to_owned(),
            outcome: reading.outcome,
            value: reading.value(component).map(Bytes::from),
        }
    }
}
