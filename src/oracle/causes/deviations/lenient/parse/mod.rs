//! How a lenient parser reads one text. Start at [`pipeline`].

pub(crate) mod authority;
pub(crate) mod fields_dropped_or_moved;
pub(crate) mod input_cleanup;
pub(super) mod input_role;
pub(crate) mod pipeline;
pub(crate) mod scheme_and_slashes;
pub(crate) mod valid_input_refused;
