//! Real servers as parsers. Each is started on loopback with a generated configuration, and forwards
//! only to a backend in this process.

mod backend;
mod config;
mod http_message;
mod kind;
mod rule_vetting;
mod server;

pub(crate) use kind::ServerKind;
pub(crate) use server::serve;
