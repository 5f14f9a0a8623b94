//! The worker for another release of a crate. urldiff puts its own modules beside this file, and the
//! adapter in `parsers/subject.rs`. The one argument is the version to report.
#![allow(warnings)]

// A user's adapter is written against the public API.
extern crate self as urldiff;

mod model;
pub mod strict;

pub mod parsers {
    mod adapter;
    mod form_urlencoded;
    mod guard;
    mod parser;
    pub(crate) mod subject;

    pub(crate) mod worker {
        mod protocol;
        pub(crate) mod serve;
    }

    use adapter::{describe, url_of_target, userinfo};
    pub use parser::{Parser, Standard};
}

pub use model::{Component, Field, Op, Outcome, Reading, Request};

fn main() -> std::io::Result<()> {
    parsers::worker::serve::serve(&parsers::subject::parser(), &std::env::args().nth(1).unwrap_or_default())
}
