//! A bypass as a finding, so that it is listed, shown and accepted like any other.

use serde::{Deserialize, Serialize};

use super::identity::file_safe;
use super::{Effect, Finding, Side, Verdict, Witness};
use crate::audit::{Bypass, Pair, Policy, Stack};
use crate::model::bytes::Bytes;
use crate::model::{Outcome, Severity};

/// What the use did is the finding's effect. The names are only ever printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Story {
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
    /// The options that set the terms of the policy, where they were recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Vec<String>>,
}

impl Finding {
    pub(crate) fn of_bypass(
        stack: &Stack,
        (check, used): Pair,
        bypass: Bypass,
        examples: &[Vec<u8>],
    ) -> Self {
        let allowed = stack.harmless((check, used), examples).into_iter().map(Bytes).collect();
        let Bypass { cause, witness, example, saw, did, why, fix, places: [checked, reached] } = bypass;
        let (policy, check, used) =
            (stack.terms.policy, stack.checks[check].name.clone(), stack.uses[used].name.clone());
        let (op, component) = policy.subject();
        let witness_of = |input| Witness {
            input: Bytes(input),
            base: op.has_base().then(|| stack.terms.base.as_bytes().into()),
        };
        let side = |name: &str, place: Option<Vec<u8>>| Side {
            parser: name.to_owned(),
            outcome: Outcome::Accepted,
            value: place.map(Bytes),
        };
        let [check_id, use_id] = [&check, &used].map(|name| file_safe(&name.replace(',', "+")));
        Self {
            id: format!("audit.{policy}.{check_id}.{use_id}.{cause}"),
            op,
            component,
            verdict: Verdict::Bypass,
            at_fault: None,
            cause: Some(cause).filter(|cause| !cause.starts_with("unexplained")),
            severity: Severity::High,
            witness: witness_of(witness),
            expected: side(&check, checked),
            actual: side(&used, reached),
            effect: Effect { witness: witness_of(example), text: did },
            with_debug_assertions: None,
            audit: Some(Story {
                policy,
                check,
                used,
                saw,
                why,
                fix,
                allowed,
                settings: Some(stack.terms.settings()),
            }),
        }
    }
}
