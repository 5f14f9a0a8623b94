//! Searches for inputs whose cost grows faster than their length.
//!
//! The clock only raises a suspicion. A finding rests on CPU times at several sizes, taken twice in new processes.

#[cfg(feature = "cli")]
mod candidates;
mod curve;
#[cfg(feature = "cli")]
mod hunt;
#[cfg(feature = "cli")]
mod measure;
mod pattern;

pub(crate) use curve::Growth;
#[cfg(feature = "cli")]
pub(crate) use hunt::{Hunted, hunt};
#[cfg(feature = "cli")]
pub(crate) use measure::confirm;
pub(crate) use pattern::Pattern;
