//! The worker for another release of a crate. urldiff puts its own modules beside this file, and the
//! adapter in `parsers/linked/subject.rs`. The one argument is the version to report.
#![allow(warnings)]

// A user's adapter is written against the public API.
extern crate self as urldiff;

mod model;
pub mod strict;

pub mod parsers {
    mod catch_panic;
    mod parser;

    pub(crate) mod linked {
        mod adapter;
        mod form_urlencoded;
        pub(crate) mod subject;
    }

    pub(crate) mod worker {
        mod protocol;
        pub(crate) mod serve;
    }

    pub use parser::Parser;
    pub(crate) use parser::ask;

    pub use crate::model::Standard;
}

pub use model::{Component, Field, Op, Outcome, Reading, Request};

fn main() -> std::io::Result<()> {
    parsers::worker::serve::serve(
        &parsers::linked::subject::parser(),
        &std::env::args().nth(1).unwrap_or_default(),
    )
}
