//! Parsers in other processes. A subject that aborts or hangs there takes only itself down.

pub(crate) mod check;
mod client;
mod connection;
mod pipes;
mod process;
mod protocol;
mod serve;
mod tether;

pub(crate) use client::{Launch, Worker};
pub(crate) use serve::{serve, serve_fields};
