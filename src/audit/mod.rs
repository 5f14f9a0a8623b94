//! Does this check protect this use? An audit searches for inputs that the check allows, and with which
//! the use breaks the policy. Nothing is resolved or fetched.
//!
//! ```
//! use urldiff::audit::{Audit, Policy};
//!
//! let is_local = |next: &str| next.starts_with('/') && !next.starts_with("//") && !next.starts_with(r"/\");
//! let browser = urldiff::parsers::linked().into_iter().find(|parser| parser.name() == "ada").unwrap();
//! let report = Audit::new(Policy::LocalRedirect).example("/account").runs(20_000).run(is_local, browser)?;
//! assert_eq!(report.bypasses[0].example, b"/\t/b.example");
//! # Ok::<(), urldiff::audit::Error>(())
//! ```

mod advice;
mod builtin_steps;
mod bypass;
mod chain;
mod diagnosis;
pub(crate) mod fake_network;
mod goal;
mod in_process_stages;
mod policies;
mod rust_api;
pub(crate) mod sanity_checks;
mod search;
mod settings;
mod spelling;
mod stack;
mod starting_inputs;
mod tally;
mod techniques;
mod witnesses;

pub(crate) use builtin_steps::Step;
pub use bypass::Bypass;
pub(crate) use chain::{Chain, Stage};
pub(crate) use goal::Goal;
pub use in_process_stages::Decision;
pub(crate) use in_process_stages::Program;
pub(crate) use policies::Input;
pub use policies::Policy;
pub use rust_api::{Audit, Report};
pub use sanity_checks::Error;
pub(crate) use search::{Results, prepare, search};
pub(crate) use settings::Settings;
pub(crate) use stack::{Pair, Stack};
pub(crate) use starting_inputs::LONGEST;
pub(crate) use tally::{Count, Tally};
pub(crate) use techniques::advice_on;
pub(crate) use witnesses::{Listing, bypasses};
