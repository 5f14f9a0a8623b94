//! Differential fuzzing of the `inspect` operation. `urldiff triage` catalogs what it saw.
#![no_main]

urldiff::fuzz_target!(urldiff::Op::Inspect, urldiff::parsers::linked());
