//! The ways in which parsers leave their own standard.
//!
//! A model is a standard's reference with switches in it, one for each cause. With all switches off
//! it gives the reference's reading.

mod dispatch;
mod lenient;
mod percent_decoding;
mod query;
mod registry;
mod relative;
pub(super) mod rfc;
mod switches;
mod whatwg;

pub(crate) use dispatch::predict;
pub(crate) use registry::of;
pub(super) use registry::{all, of_lenient_parsing};
pub(crate) use relative::of_unreachable;
pub(crate) use rfc::broken_rules;
pub(crate) use switches::{Mask, Switches};
