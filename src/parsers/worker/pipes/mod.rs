//! The input and the output of a child, neither of which ever blocks for longer than it is told to.

mod arrival;
#[cfg(unix)]
mod polled;
// It is compiled everywhere, so that it cannot rot.
#[cfg_attr(unix, allow(dead_code))]
mod threaded;

pub(super) use arrival::Arrival;
#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(not(unix))]
pub(super) use threaded::Pipes;
