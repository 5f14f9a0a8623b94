//! Audits of a function that checks a URL and fetches it, on a network in memory.
//!
//! The search gives it URLs, as it would a check. The trials then keep the URL harmless, and let the network lie.

mod events;
mod fetcher;
mod network;
mod scripts;
mod trials;

pub(crate) use fetcher::FetcherAsParser;
pub(crate) use network::{Network, Story};
pub(crate) use trials::{Counts, Trials};

/// The name of the use, in ids.
pub(crate) const USE: &str = "fetch";
