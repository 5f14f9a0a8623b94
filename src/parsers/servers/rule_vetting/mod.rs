//! The user's own configuration for a server. It is written anew from what is listed here, so that no line can make a
//! server connect, read a file or load a module.

mod haproxy;
mod haproxy_rules;
mod haproxy_sections;
mod nginx;
mod nginx_directives;
mod nginx_syntax;
mod vetted;

pub(super) use haproxy::vetted as for_haproxy;
pub(super) use nginx::vetted as for_nginx;
pub(super) use vetted::LINE_MARK;
pub(crate) use vetted::Vetted;
