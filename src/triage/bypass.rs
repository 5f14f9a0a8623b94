//! A bypass as a finding, so that it is listed, shown and accepted like any other.

use super::finding::{AuditRecord, Effect, Finding, Side, Verdict, Witness};
use super::finding_id::file_safe;
use crate::audit::{Bypass, Pair, Stack};
use crate::model::json::Bytes;
use crate::model::{Outcome, Severity};

pub(crate) fn usual_id(stack: &Stack, Pair { check, used }: Pair, cause: &str) -> String {
    let [check, used] =
        [&stack.checks[check], &stack.uses[used]].map(|chain| file_safe(&chain.name.replace(',', "+")));
    format!("audit.{}.{check}.{used}.{cause}", stack.goal.policy)
}

pub(crate) fn finding_of_bypass(stack: &Stack, pair: Pair, bypass: Bypass, examples: &[Vec<u8>]) -> Finding {
    let allowed = stack.harmless(pair, examples).into_iter().map(Bytes).collect();
    let Bypass { cause, witness, example, saw, did, why, fix, places: [checked, reached], domain, story } =
        bypass;
    let (policy, check, used) =
        (stack.goal.policy, stack.checks[pair.check].name.clone(), stack.uses[pair.used].name.clone());
    let (op, component) = stack.goal.input().filed_under();
    let witness_of = |input| Witness {
        input: Bytes(input),
        base: op.has_base().then(|| stack.goal.settings.base.as_bytes().into()),
    };
    let side = |name: &str, place: Option<Vec<u8>>| Side {
        parser: name.to_owned(),
        outcome: Outcome::Accepted,
        value: place.map(Bytes),
    };
    Finding {
        id: usual_id(stack, pair, &cause),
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
        growth: None,
        variant_of: None,
        with_debug_assertions: None,
        audit: Some(AuditRecord {
            policy,
            check,
            used,
            saw,
            why,
            fix,
            allowed,
            domain,
            settings: Some(stack.goal.options()),
            fetch: story,
        }),
    }
}
