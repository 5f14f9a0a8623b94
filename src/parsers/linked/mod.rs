//! The crates that urldiff links, one adapter a file.
//!
//! An adapter translates a parser's answer. It never normalizes, repairs or judges it.
//!
//! Every function of an adapter is `#[inline]`, so that it is compiled in the fuzz target that calls it. Generic code of
//! the parser is compiled with it, and so gets the target's coverage. This crate has none: see `.cargo/rustc-wrapper`.

mod ada;
mod adapter;
mod fluent_uri;
mod form_urlencoded;
mod http;
mod iri_string;
mod percent_encoding;
mod serde_qs;
mod serde_urlencoded;
mod uriparse;
mod url;
mod urlencoding;

use adapter::Crate;

use crate::parsers::Parser;

const ALL: &[Crate] = &[
    url::CRATE,
    ada::CRATE,
    http::CRATE,
    fluent_uri::CRATE,
    iri_string::CRATE,
    uriparse::CRATE,
    form_urlencoded::CRATE,
    serde_urlencoded::CRATE,
    serde_qs::CRATE,
    percent_encoding::CRATE,
    urlencoding::CRATE,
    url::QUIRKS,
    url::SEGMENTS,
    serde_qs::FORM,
];

/// The crates that urldiff links, and their modes, such as `url+quirks`.
#[inline]
pub fn linked() -> Vec<Box<dyn Parser>> {
    ALL.iter().map(|&linked| Box::new(linked) as Box<dyn Parser>).collect()
}

pub(crate) fn all() -> impl Iterator<Item = &'static Crate> {
    ALL.iter()
}

pub(crate) fn named(name: &str) -> Option<&'static Crate> {
    all().find(|linked| linked.name == name)
}
