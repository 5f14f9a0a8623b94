//! A strict decoder for URLs, request targets and queries. It splits first, decodes after, and
//! decodes once. What it cannot read in one way only, it refuses, with a kind and a byte offset.
//!
//! | To | Use |
//! | --- | --- |
//! | split a URI or a reference, with no allocation | [`parse`], [`Uri`] |
//! | route a request | [`Target`], [`Query`], [`Segment`] |
//! | read lists and nested keys | [`Dialect`] |
//! | decode and encode | [`percent`] |
//! | resolve, normalize and compare | [`Uri::resolve`], [`Uri::normalize`], [`Uri::is_equivalent`] |
//! | look at a host | [`Host`], and `idn` with the feature of that name |
//! | put a URL together | [`Builder`] |
//!
//! ```
//! use urldiff::strict::{self, ErrorKind, Target};
//!
//! let uri = strict::parse("https://a.example:8443/a%20b?")?;
//! assert_eq!((uri.host(), uri.query(), uri.fragment()), (Some("a.example"), Some(""), None));
//!
//! let target = Target::parse("/a/%2e%2e/b%2Fc?tag=x+y")?;
//! assert_eq!(target.segments(), ["b/c"]);
//! assert_eq!(target.query().first("tag"), Some("x y"));
//!
//! let error = strict::parse(r"http://a.example\@b.example/").unwrap_err();
//! assert_eq!((error.kind(), error.offset()), (ErrorKind::InvalidByte, 16));
//! # Ok::<(), strict::Error>(())
//! ```
#![forbid(unsafe_code)]

mod builder;
pub(crate) mod charset;
mod dialect;
mod error;
mod grammar;
mod host;
#[cfg(feature = "idn")]
pub mod idn;
pub(crate) mod ip;
mod limits;
mod log;
pub(crate) mod normalize;
pub(crate) mod parts;
pub mod percent;
mod query;
mod request_target;
pub(crate) mod resolve;
mod scheme;
mod segment;
#[cfg(feature = "harness")]
pub(crate) mod split;
mod target;
mod uri;

pub use builder::{BuildError, Builder};
pub use dialect::{Dialect, Parameters, Value};
pub use error::{Error, ErrorKind};
pub use host::Host;
pub use limits::Limits;
pub use log::for_log;
pub use percent::decode;
pub use query::Query;
pub use request_target::{Form, parse_request_target};
pub use resolve::{Resolved, remove_dot_segments};
pub use scheme::default_port;
pub use segment::Segment;
pub use target::Target;
pub use uri::{Uri, parse, parse_uri, parse_with_zone};
