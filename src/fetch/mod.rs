//! Fetches a stranger's URL without being sent to a private address.
//!
//! ```
//! use urldiff::fetch::{Error, Fetcher};
//! use urldiff::guards::PublicAddress;
//!
//! let fetcher = Fetcher::new(PublicAddress::new().deny_domain("b.example"))
//!     .resolver(|_| Ok(vec![[1, 2, 3, 4].into(), [10, 0, 0, 1].into()]));
//! assert!(matches!(fetcher.get("https://a.example/"), Err(Error::Denied(_))));
//! ```
#![forbid(unsafe_code)]

mod error;
mod fetcher;
mod page_check;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use fetcher::{Fetcher, Page};
pub use page_check::PageCheck;
