//! The steps of the nightly job. Each runs urldiff's own commands on copies of the catalog, so no file of the checkout changes.

pub(super) mod conclude;
mod folders;
pub(super) mod install;
mod night;
pub(super) mod pull_request;
pub(super) mod search;

pub(super) use night::{Night, RunnerCommandsOff};
