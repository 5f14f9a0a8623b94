//! From an input to its findings, each with an id and two witnesses. It is slow, and runs after the search.

#[cfg(feature = "cli")]
pub(crate) mod answers;
mod bulk;
mod bypass;
#[cfg(feature = "cli")]
pub(crate) mod changes;
mod collector;
mod debug_panic;
pub(crate) mod deciding_bytes;
pub(crate) mod effect_text;
mod finding;
mod finding_id;
mod inherited_faults;
mod readable_witness;
mod recheck;
mod root_fault;
#[cfg(feature = "cli")]
pub(crate) mod slow;
pub(crate) mod stored_findings;
#[cfg(feature = "cli")]
pub(crate) mod suspect_lines;
mod variant;

pub(crate) use bulk::BulkTriage;
pub(crate) use bypass::{finding_of_bypass, usual_id};
pub(crate) use collector::{Sighting, Triage};
pub(crate) use debug_panic::add_debug_panic;
pub(crate) use finding::{AuditRecord, Finding, Side, Verdict, Witness};
pub(crate) use finding_id::file_safe;
