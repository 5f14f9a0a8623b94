//! The reference for the URL Standard (review draft of August 2026), written for clarity.
//!
//! It shares Unicode's tables and Punycode with the `url` crate, and no parsing code.

mod departure;
pub(crate) mod drive;
mod file;
pub(crate) mod form;
pub(crate) mod host;
pub(crate) mod ipv4;
pub(crate) mod ipv6;
mod label_rules;
mod mapping;
mod parser;
mod path;
pub(crate) mod percent;
mod url;
pub(crate) mod uts46;

pub(crate) use departure::Departure;
pub(crate) use parser::{is_c0_or_space, is_tab_or_newline, parse, parse_departing};
pub(crate) use path::{is_double_dot, is_single_dot};
pub(crate) use url::{Failure, Url, default_port, is_special};
