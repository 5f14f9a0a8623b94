//! The parsers under test: one trait, and one adapter a file.
//!
//! An adapter translates a parser's answer. It never normalizes, repairs or judges it.

mod ada;
mod adapter;
mod fluent_uri;
mod form_urlencoded;
pub(crate) mod guard;
mod http;
mod iri_string;
mod parser;
mod percent_encoding;
pub(crate) mod plain;
pub(crate) mod plain_decoding;
pub(crate) mod references;
mod serde_qs;
mod serde_urlencoded;
mod uriparse;
mod url;
mod urlencoding;
#[cfg(feature = "cli")]
pub(crate) mod worker;

use adapter::{describe, url_of_target, userinfo};
pub use parser::{Parser, Standard};

/// The crates that urldiff links.
pub fn linked() -> Vec<Box<dyn Parser>> {
    vec![
        Box::new(url::Url),
        Box::new(ada::Ada),
        Box::new(http::Http),
        Box::new(fluent_uri::FluentUri),
        Box::new(iri_string::IriString),
        Box::new(uriparse::Uriparse),
        Box::new(form_urlencoded::FormUrlencoded),
        Box::new(serde_urlencoded::SerdeUrlencoded),
        Box::new(serde_qs::SerdeQs),
        Box::new(percent_encoding::PercentEncoding),
        Box::new(urlencoding::Urlencoding),
    ]
}
