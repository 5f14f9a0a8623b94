//! Tests that run the `urldiff` command.

mod audit;
mod audit_as_gate;
mod bundled_workers;
mod catalog;
mod check;
mod compare;
mod completeness;
mod diff;
mod faults;
mod fetchers;
mod functions;
#[cfg(target_os = "linux")]
mod growth;
mod http_clients;
mod other_crate_releases;
mod other_package_releases;
mod pasted_configs;
#[cfg(target_os = "linux")]
mod plain_site;
mod recorded_answers;
mod reliability;
mod report_and_export;
mod reported_bugs;
mod routers;
mod scan;
mod scanned_logs;
mod servers;
mod setters;
mod shards;
mod unknown_parser;
mod user_workers;
