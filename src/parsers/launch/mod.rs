//! From a parser's name to the command that runs it: bundled workers, and other releases of a crate or a package.

mod build_tool;
mod bundled_command;
mod bundled_requirements;
pub(crate) mod bundled_workers;
pub(crate) mod cache;
pub(crate) mod crate_release;
mod crate_source;
pub(crate) mod function;
pub(crate) mod no_sockets;
mod runtime;
pub(crate) mod variant;

pub(crate) use runtime::{Runtime, Runtimes};
