//! What reports list: a finding with its status.

use crate::catalog::{Catalog, Record, Status};
use crate::triage::Finding;

/// A finding, and whether it needs a look.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub finding: &'a Finding,
    pub status: Status,
}

impl<'a> Entry<'a> {
    pub(crate) fn all_of(catalog: &'a Catalog) -> Vec<Self> {
        catalog.records().map(|record| Self::of(catalog, record)).collect()
    }

    pub(crate) fn of(catalog: &Catalog, record: &'a Record) -> Self {
        Self { finding: &record.finding, status: catalog.status(record) }
    }

    /// For a finding that was just seen.
    pub(crate) fn seen(catalog: &Catalog, finding: &'a Finding) -> Self {
        Self { finding, status: catalog.status_of_seen(finding) }
    }

    pub(crate) fn is_new(&self) -> bool {
        self.status == Status::New
    }
}
