//! One file for each kind of [`Leg`](super::Leg): two readings are compared, and each difference gets its cause.

pub(super) mod against_itself;
pub(super) mod against_laws;
pub(super) mod against_reference;
pub(super) mod between_standards;
mod context;

pub(super) use context::Context;
