//! Builds random inputs from a grammar. Most pieces are valid, so that parsers get far before the odd one.

mod choices;
pub(crate) mod dictionary;
pub(crate) mod host;
mod unicode;
pub(crate) mod url;
pub(crate) mod words;

pub(crate) use choices::{Generator, Production};
