//! The user's own files as a stream of inputs: lists, tables, JSON, logs, sitemaps and corpus folders.
//!
//! They may hold secrets, so no message here quotes more than the names of columns.

mod access_log;
mod column;
mod format;
mod gzip_and_encoding;
mod json;
mod lines;
mod quoted_request;
mod read;
mod record;
mod request_line;
mod sitemap;
mod table;
mod w3c_log;

pub(crate) use format::Format;
pub(crate) use read::{Options, read};
pub(crate) use record::{Content, Input, Place};
use record::{Halt, Outlet, Position};
