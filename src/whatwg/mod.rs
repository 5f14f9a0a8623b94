//! The reference for the URL Standard (review draft of August 2026), written for clarity.
//!
//! It shares Unicode's tables and Punycode with the `url` crate, and no parsing code. It leaves out
//! the validation errors that do not make the parser fail.

pub(crate) mod drive;
pub(crate) mod form;
pub(crate) mod host;
pub(crate) mod ipv4;
pub(crate) mod ipv6;
pub(crate) mod parser;
pub(crate) mod percent;
pub(crate) mod setters;
mod url;
pub(crate) mod uts46;
pub(crate) mod validity;

pub(crate) use parser::{is_c0_or_space, is_tab_or_newline, parse};
pub(crate) use url::{Failure, Url, default_port, is_double_dot, is_single_dot, is_special};
