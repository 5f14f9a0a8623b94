//! The model of `query`.

pub(super) mod key_value_pairs;
pub(super) mod nested_keys;
mod numeric_keys;
