//! The ways in which the standards differ.
//!
//! Each comparison starts from RFC 3986's plain split and applies one named step after another.
//! The steps explain a difference only if they end exactly at the other reference's reading.

mod dispatch;
mod request_target;
mod rewriting;
mod strict_decoder;
mod whatwg;

pub(super) use dispatch::all;
pub(crate) use dispatch::convert;
