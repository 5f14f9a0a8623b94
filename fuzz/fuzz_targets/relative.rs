//! Differential fuzzing of the `relative` operation. `urldiff triage` catalogs what it saw.
#![no_main]

urldiff::fuzz_target!(urldiff::Op::Relative, urldiff::parsers::linked());
