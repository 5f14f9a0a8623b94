//! The model of a lenient splitter, which is what most parsers outside Rust are. It cleans the text,
//! finds its borders by rules of its own, and then adjusts some fields.

mod authority;
mod borders;
mod cleaning;
mod dots;
mod fields;
mod merging;
mod refusals;
mod resolution;
mod splicing;
mod textual_dots;
mod writing;

pub(in crate::causes) use dots::without_dot_segments_or_root;
pub(super) use fields::adjust;
pub(super) use refusals::refuses;
pub(super) use resolution::resolve;
pub(super) use writing::{joined, text_to_read_again};

use super::Switches;
use crate::causes::Cause;
use crate::strict::parts::Parts;

pub(super) static ALL: &[&[&Cause]] = &[
    cleaning::ALL,
    borders::ALL,
    authority::ALL,
    refusals::ALL,
    resolution::ALL,
    merging::ALL,
    splicing::ALL,
    dots::ALL,
    textual_dots::ALL,
    writing::ALL,
    fields::ALL,
];

/// What a text is parsed as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Input,
    Base,
    Reference,
    /// The result of resolution, where an API gives it as text.
    Target,
}

/// Hands `then` the cleaned text and its parts.
pub(super) fn split<T>(
    input: &[u8],
    role: Role,
    switches: &mut Switches<'_>,
    then: impl FnOnce(&[u8], Parts<'_>, &mut Switches<'_>) -> T,
) -> T {
    let text = cleaning::clean(input, switches);
    let mut moved_path = Vec::new();
    let cleaned;
    let parts = match borders::find(&text, role, switches) {
        (scheme, borders::Rest::Path(rest)) => Parts { scheme, ..crate::strict::split::from_path(rest) },
        (scheme, borders::Rest::Authority(rest)) => {
            cleaned = cleaning::clean_authority(rest, switches);
            Parts { scheme, ..authority::split(&cleaned, &mut moved_path, switches) }
        }
    };
    then(&text, borders::with_stray_port(&text, parts, switches), switches)
}
