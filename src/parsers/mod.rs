//! The parsers under test: one trait, the crates that urldiff links, and parsers in other processes.

mod catch_panic;
#[cfg(feature = "cli")]
pub(crate) mod launch;
pub(crate) mod linked;
mod parser;
pub(crate) mod references;
#[cfg(feature = "cli")]
pub(crate) mod servers;
#[cfg(feature = "cli")]
pub(crate) mod worker;

pub use linked::linked;
pub use parser::Parser;
pub(crate) use parser::ask;

pub use crate::model::Standard;
