//! Tests that call the library.

#[cfg(feature = "harness")]
mod adapter_contract;
mod guards;
// It compares with the crate `percent-encoding`.
#[cfg(feature = "harness")]
mod strict_decoding;
mod strict_fast_paths;
mod strict_grammar;
mod strict_parsing;
