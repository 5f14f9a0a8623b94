//! The neutral values that parsers, the oracle and the catalog exchange, and the layout of a results folder.

mod component;
pub(crate) mod coverage;
// The worker for another release of a crate is built from this module too, and touches no file.
#[cfg(not(feature = "release-worker"))]
pub(crate) mod files;
pub(crate) mod json;
pub(crate) mod list_field;
pub(crate) mod modes;
mod named_enum;
mod op;
mod reading;
mod request;
#[cfg(not(feature = "release-worker"))]
mod results_folder;
pub(crate) mod runs;
pub(crate) mod safe_text;
mod setter;
mod severity;
mod standard;

pub use component::Component;
pub(crate) use component::ComponentSet;
pub(crate) use named_enum::named_enum;
pub use op::Op;
pub(crate) use op::{Input, ReadAgain};
pub(crate) use reading::Crash;
pub use reading::{Field, Outcome, Reading};
pub use request::Request;
pub(crate) use request::{Case, Purpose};
#[cfg(not(feature = "release-worker"))]
pub(crate) use results_folder::Folder;
pub(crate) use setter::Setter;
pub(crate) use severity::Severity;
pub use standard::Standard;
