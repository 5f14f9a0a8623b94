//! Findings and readings as people and scripts see them. Nothing here reads or writes a file.

mod agreeing_parsers;
pub(crate) mod audit;
pub(crate) mod audit_evidence;
pub(crate) mod bug_report;
pub(crate) mod check;
pub(crate) mod comparison;
mod contents;
pub(crate) mod coverage;
pub(crate) mod diff;
mod entry;
pub(crate) mod explanations;
pub(crate) mod export;
pub(crate) mod faults;
pub(crate) mod generated_docs;
pub(crate) mod growth;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod list;
pub(crate) mod markdown_summary;
mod markdown_syntax;
mod reproduce_command;
mod rust_snippet;
pub(crate) mod sarif;
pub(crate) mod scan;
pub(crate) mod show_finding;
mod template;

pub(crate) mod terminal;
mod worker_snippet;

pub(crate) use contents::{Contents, flood_note};
pub(crate) use entry::Entry;
