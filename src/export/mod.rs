//! The witnesses of a catalog in forms that other tools and test suites take. Nothing here writes a file.

pub(crate) mod corpus;
pub(crate) mod csv;
pub(crate) mod jsonl;
pub(crate) mod regression;
pub(crate) mod wpt;

use crate::model::{Case, Purpose, Reading};
use crate::parsers::{Standard, references};
use crate::triage::Finding;

/// The minimal witness, then the readable one if it is another.
fn witnesses(finding: &Finding) -> Vec<Case> {
    let mut cases =
        [&finding.witness, &finding.effect.witness].map(|witness| witness.to_case(finding.op)).to_vec();
    cases.dedup();
    cases
}

/// Expected values come from today's reference, never from the catalog.
fn expected(standard: Standard, case: &Case) -> Reading {
    let (reference, mut request) = (references::of(standard), case.request(Purpose::Display));
    request.op = request.op.primitive();
    if reference.supports(request.op) { reference.read(&request) } else { Reading::skipped() }
}
