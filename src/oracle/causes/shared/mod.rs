//! Functions on text that several causes need. No cause is defined here.

pub(super) mod dot_segments;
pub(super) mod idna_mapping;
pub(super) mod path_segments;
pub(super) mod selective_unescape;
pub(super) mod unicode_age;
pub(super) mod unicode_digits;
pub(super) mod url_predicates;
