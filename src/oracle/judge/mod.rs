//! Compares two readings, and gives each difference its cause. The files are named for what a reading is held against.

pub(super) mod against_itself;
pub(super) mod against_laws;
pub(super) mod against_reference;
pub(super) mod between_standards;
mod context;
pub(super) mod set_and_relative;

pub(super) use context::Context;
