//! The witnesses of a finding, and what a reference reads in each.

use crate::model::{Case, Purpose, Reading};
use crate::parsers::{Standard, references};
use crate::triage::Finding;

/// The minimal witness, then the readable one if it is another.
pub(super) fn witnesses(finding: &Finding) -> Vec<Case> {
    let mut cases =
        [&finding.witness, &finding.effect.witness].map(|witness| witness.to_case(finding.op)).to_vec();
    cases.dedup();
    cases
}

/// Expected values come from today's reference, never from the catalog.
pub(super) fn expected(standard: Standard, case: &Case) -> Reading {
    let (reference, mut request) = (references::of(standard), case.request(Purpose::Display));
    request.op = request.op.primitive();
    if reference.supports(request.op) { reference.read(&request) } else { Reading::skipped() }
}
