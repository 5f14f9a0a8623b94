//! Parsers in other processes. A subject that aborts or hangs there takes only itself down.

mod client;
mod connection;
mod cpu_time;
mod kill_on_exit;
mod launch;
mod pipes;
mod process;
mod protocol;
pub(crate) mod protocol_check;
pub(crate) mod reliability;
mod serve;
mod stopwatch;
mod tracer;

pub(crate) use client::Worker;
pub(crate) use launch::Launch;
pub(crate) use serve::{serve, serve_fields};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use tracer::{Point, Tracer};
