//! Real servers as parsers. Each is started on loopback with a generated configuration, and forwards
//! only to a backend in this process.

mod backend;
mod config;
mod kind;
mod message;
mod rules;
mod server;

pub(crate) use kind::ServerKind;
pub(crate) use server::serve;
