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
//! | a callback stays at or below a URL | [`UrlPrefix`] |
//! | an `Origin` header is a listed one | [`OriginAllowlist`] |
//! | a URL cannot split a header | [`CleanUrl`] |
//!
//! Check the very bytes that are used. A guard says nothing about a text that is decoded or edited later.
#![forbid(unsafe_code)]

mod clean_url;
mod denial;
mod host_allowlist;
mod local_redirect;
mod number;
mod origin;
mod path_prefix;
mod public_address;
mod query_parameter;
mod ranges;
mod url_prefix;
mod web_url;

pub use clean_url::CleanUrl;
pub use denial::Denial;
pub use host_allowlist::HostAllowlist;
pub use local_redirect::LocalRedirect;
#[cfg(feature = "harness")]
pub(crate) use number::as_ipv4;
pub use origin::OriginAllowlist;
#[cfg(feature = "harness")]
pub(crate) use origin::serialized_origin;
pub use path_prefix::PathPrefix;
pub use public_address::{Destination, PublicAddress};
pub use query_parameter::QueryParameter;
pub use url_prefix::UrlPrefix;
#[cfg(feature = "harness")]
pub(crate) use url_prefix::is_at_or_below;
#[cfg(feature = "harness")]
pub(crate) use web_url::is_plain_name;
