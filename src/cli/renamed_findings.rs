//! Carries an acceptance over to the id under which its finding is now reported.

use std::io;

use crate::catalog::{Catalog, Status};
use crate::oracle::Oracle;
use crate::triage::Finding;
use crate::triage::stored_findings::{Successor, successor};

/// A failed round trip was once named for the first deviation on its witness, which could be a bystander. No table
/// leads from that id to today's, but the stored witness does: it is read as it was, and now has the true cause.
pub(super) fn keep_accepted<'a>(
    oracle: &Oracle,
    catalog: &mut Catalog,
    found: impl Iterator<Item = &'a Finding>,
) -> io::Result<()> {
    for finding in found.filter(|finding| finding.id.contains(".again.") && finding.cause.is_some()) {
        if catalog.status_of_seen(finding) != Status::New {
            continue;
        }
        let place = |it: &Finding| (it.op, it.component, it.at_fault.clone());
        let was_it = |old: &Finding| {
            place(old) == place(finding)
                && old.id != finding.id
                && old.severity >= finding.severity
                && matches!(successor(oracle, old), Successor::Renamed(cause) if cause == finding.cause.as_deref())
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
