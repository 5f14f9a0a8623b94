//! Deviations from the URL Standard. `model` says which of its steps each file replaces.

pub(super) mod accessors;
mod authority;
mod domain_mapping;
mod domain_validity;
mod domains;
mod file_bases;
mod hosts;
mod model;
pub(super) mod path_setters;
mod paths;
mod relative_urls;
pub(super) mod setters;
pub(super) mod two_pass_paths;

pub(super) use model::{ALL, predict};
