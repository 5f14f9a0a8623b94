//! Deviations from the URL Standard. `model` says which of its steps each file replaces.

mod authority;
mod domain_mapping;
mod domain_validity;
mod domains;
mod file_bases;
mod model;
mod paths;
mod relative_urls;

pub(super) use model::{ALL, predict};
