//! Tests that run the `urldiff` command.

mod audit;
mod bundled_workers;
mod catalog;
mod compare;
mod diff;
mod http_clients;
mod other_crate_releases;
mod reliability;
mod report_and_export;
mod reported_bugs;
mod scan;
mod servers;
mod shards;
mod unknown_parser;
mod user_workers;
