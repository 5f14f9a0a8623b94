//! How a lenient parser resolves a reference against a base. Start at [`pipeline`].

mod base_fields_inherited;
mod base_fragment_not_stripped;
pub(crate) mod cause_order;
mod dot_segments_by_text_search;
mod dot_segments_in_base;
mod dot_segments_kept;
mod dot_segments_removed;
mod host_merged_into_path;
mod leading_slash;
mod merge_skipped;
mod paths_before_merge;
pub(crate) mod pipeline;
mod reference_parts_ignored;
mod reference_refused;
mod reference_without_path;
mod target_serialization;
mod trailing_slash;
