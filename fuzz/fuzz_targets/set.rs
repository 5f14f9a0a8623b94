//! Differential fuzzing of the `set` operation. `urldiff triage` catalogs what it saw.
#![no_main]

urldiff::fuzz_target!(urldiff::Op::Set, urldiff::parsers::linked());
