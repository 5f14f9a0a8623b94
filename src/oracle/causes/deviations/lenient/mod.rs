//! The model of a lenient parser, which is what most parsers outside Rust are. It cleans the text up,
//! splits it by rules of its own, and resolves a reference with a stack of segments.
//!
//! In each folder, `pipeline.rs` lists the steps in their order, and each other file is a step with its
//! causes. With the lenient switches off, the same pipelines model the strict parsers of the RFCs.

pub(super) mod parse;
pub(super) mod resolve;
