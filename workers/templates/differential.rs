//! Fuzzes the crate against its standard, with edge coverage. `urldiff triage` catalogs what it saw.
#![no_main]

#[path = "../../urldiff_adapter.rs"]
mod adapter;

urldiff::fuzz_target!(urldiff::Op::Parse, vec![Box::new(adapter::parser())]);
