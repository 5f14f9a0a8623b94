//! From RFC 3986 to the URL Standard.

pub(super) mod field_normalization;
pub(super) mod host;
pub(super) mod normal_form;
pub(super) mod path;
pub(super) mod pipeline;
pub(super) mod splitting;
