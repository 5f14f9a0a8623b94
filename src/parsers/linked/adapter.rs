//! What the adapter of a linked crate has to say.

use crate::model::{Op, Reading, Request, Standard};
use crate::parsers::Parser;

/// A crate that urldiff links, as a parser.
#[derive(Clone, Copy)]
pub(crate) struct Crate {
    /// Its name in reports. The adapter's file has this name too, with `_` for `-`. A mode, such as
    /// `url+quirks`, is in its crate's file, as the constant `QUIRKS`.
    pub name: &'static str,
    /// Its name for cargo.
    pub package: &'static str,
    /// `build.rs` takes it from the pin in `Cargo.toml`.
    pub version: &'static str,
    pub standard: Standard,
    /// `read` is asked for no others.
    pub ops: &'static [Op],
    pub read: fn(&Request<'_>) -> Reading,
    /// For `show --issue`: an expression over `input` and `base` that shows the crate's reading.
    pub snippets: &'static [(Op, &'static str)],
}

impl Parser for Crate {
    fn name(&self) -> &str {
        self.name
    }

    fn version(&self) -> &str {
        self.version
    }

    fn standard(&self) -> Standard {
        self.standard
    }

    fn supports(&self, op: Op) -> bool {
        self.ops.contains(&op)
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        (self.read)(request)
    }
}

/// Joins a user and a password that a parser gives apart.
pub(super) fn userinfo(user: &str, password: Option<&str>) -> String {
    password.map_or_else(|| user.to_owned(), |password| [user, ":", password].concat())
}
