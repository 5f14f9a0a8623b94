//! Findings and readings as people and scripts see them. Nothing here reads or writes a file.

pub(crate) mod bypass;
mod camps;
pub(crate) mod cause;
pub(crate) mod changes;
pub(crate) mod comparison;
pub(crate) mod finding;
pub(crate) mod html;
pub(crate) mod issue;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod list;
pub(crate) mod manual;
mod markdown;
mod reproduce;
pub(crate) mod sarif;
pub(crate) mod scan;
mod snippet;
pub(crate) mod summary;
pub(crate) mod table;
pub(crate) mod template;
mod view;

pub(crate) use view::{View, flood_note};

use crate::catalog::Status;
use crate::triage::Finding;

/// A finding, and whether it needs a look.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub finding: &'a Finding,
    pub status: Status,
}
