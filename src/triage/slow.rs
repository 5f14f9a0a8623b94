//! A slow pattern as a finding.

use super::finding::{Effect, Finding, Side, Verdict, Witness};
use super::finding_id::file_safe;
use crate::model::{Op, Purpose, Severity};
use crate::parsers::Parser;
use crate::search::growth::Growth;

/// So often does the witness repeat, which is enough to see the pattern and too little to take time.
const SHOWN: usize = 6;

/// The id has the component, whether it is exponential and whether the repeats must differ. The rest depends on the run.
pub(crate) fn finding_of_growth(parser: &dyn Parser, op: Op, growth: Growth) -> Finding {
    let (name, component, case) = (parser.name(), growth.pattern.region(op), growth.pattern.case(op, SHOWN));
    let (kind, severity) =
        if growth.is_exponential() { ("exponential", Severity::High) } else { ("slow", Severity::Medium) };
    let manner = if growth.pattern.distinct { "-if-distinct" } else { "" };
    let side = Side {
        parser: name.to_owned(),
        outcome: parser.read(&case.request(Purpose::Search)).outcome,
        value: None,
    };
    Finding {
        id: format!("{op}.{component}.{}.{kind}{manner}-in-{component}", file_safe(name)),
        op,
        component,
        verdict: Verdict::Slow,
        at_fault: Some(name.to_owned()),
        cause: None,
        severity,
        witness: Witness::of(&case),
        expected: side.clone(),
        actual: side,
        effect: Effect { witness: Witness::of(&case), text: format!("{name} takes {}", summary(&growth)) },
        variant_of: None,
        with_debug_assertions: None,
        audit: None,
        growth: Some(growth),
    }
}

/// Such as `quadratic time: a second at about 14,000 bytes`.
pub(crate) fn summary(growth: &Growth) -> String {
    let rounding = 10_usize.pow(growth.one_second_at.max(10).ilog10() - 1);
    let bytes = indicatif::HumanCount((growth.one_second_at / rounding * rounding) as u64);
    format!("{} time: a second at about {bytes} bytes", growth.order)
}
