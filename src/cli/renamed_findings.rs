//! Carries an acceptance over to the id under which its finding is now reported.

use std::collections::BTreeMap;
use std::io;

use crate::catalog::{Catalog, Status};
use crate::oracle::Oracle;
use crate::triage::stored_findings::{Successor, successor};
use crate::triage::{Finding, Triage};

/// A failed round trip was once named for the first deviation on its witness, which could be a bystander, and a fault
/// that waits for a word was named without it. No table leads from such an id to today's, but the stored witness does:
/// it is read as it was, and now gives the other id.
pub(super) fn keep_accepted<'a>(
    oracle: &Oracle,
    catalog: &mut Catalog,
    found: impl Iterator<Item = &'a Finding>,
) -> io::Result<()> {
    let may_be_renamed = |finding: &&Finding| match finding.cause {
        Some(_) => finding.id.contains(".again."),
        None => finding.id.contains("-word-"),
    };
    for finding in found.filter(may_be_renamed) {
        if catalog.status_of_seen(finding) != Status::New {
            continue;
        }
        let place = |it: &Finding| (it.op, it.component, it.at_fault.clone());
        let was_it = |old: &Finding| {
            place(old) == place(finding)
                && old.id != finding.id
                && old.severity >= finding.severity
                && matches!(successor(oracle, old), Successor::Renamed(cause) if cause == finding.cause.as_deref())
                && (finding.cause.is_some() || now_gives(oracle, old, &finding.id))
        };
        let earlier = catalog
            .records()
            .find(|record| catalog.status(record) == Status::Accepted && was_it(&record.finding))
            .and_then(|record| catalog.acceptance(&record.finding));
        if let Some(reason) = earlier.map(|acceptance| acceptance.reason.clone()) {
            catalog.add(finding)?;
            catalog.accept(&finding.id, &reason)?;
        }
    }
    Ok(())
}

fn now_gives(oracle: &Oracle, old: &Finding, id: &str) -> bool {
    let (_, sightings) = Triage::new(oracle, BTreeMap::new()).add(&old.witness.to_case(old.op));
    sightings.iter().any(|seen| seen.id == id) && sightings.iter().all(|seen| seen.id != old.id)
}
