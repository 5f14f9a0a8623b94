//! Checks that hold whichever parser reads the input next. Each refuses what [`strict`](crate::strict)
//! refuses, and what parsers are known to read in more than one way.
//!
//! | To make sure that | Use |
//! | --- | --- |
//! | a URL goes to a listed host | [`HostAllowlist`] |
//! | a URL goes to the public internet | [`PublicAddress`] |
//! | a redirect stays on the site | [`LocalRedirect`] |
//! | a request stays out of a protected path | [`PathPrefix`] |
//! | a parameter has one value for every reader | [`QueryParameter`] |
//!
//! Check the very bytes that are used. A guard says nothing about a text that is decoded or edited later.
#![forbid(unsafe_code)]

mod denial;
mod host_allowlist;
mod local_redirect;
mod number;
mod path_prefix;
mod public_address;
mod query_parameter;
mod ranges;
mod web_url;

pub use denial::Denial;
pub use host_allowlist::HostAllowlist;
pub use local_redirect::LocalRedirect;
#[cfg(feature = "harness")]
pub(crate) use number::as_ipv4;
pub use path_prefix::PathPrefix;
pub use public_address::{Destination, PublicAddress};
pub use query_parameter::QueryParameter;
#[cfg(feature = "harness")]
pub(crate) use web_url::is_plain_name;
