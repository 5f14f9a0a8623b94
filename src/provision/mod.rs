//! From a parser's name to the command that runs it: bundled workers, and other releases of a crate.

pub(crate) mod bundled;
mod cache;
pub(crate) mod offline;
pub(crate) mod release;
mod runtime;
mod source;
mod tool;

pub(crate) use runtime::{Runtime, Runtimes};

/// Told what is about to take a while.
pub(crate) type Announce<'a> = &'a (dyn Fn(&str) + Sync);
