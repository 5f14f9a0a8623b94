//! Shrinks a case while it keeps a property.
//!
//! Passes only propose. One total order decides: shorter first, then plainer bytes.

mod difference;
mod exact_word;
mod order;
mod passes;
mod shrinker;
pub(crate) mod triggers;

pub(crate) use difference::{Difference, Memo};
pub(crate) use order::is_simpler;
pub(crate) use passes::minimize;
