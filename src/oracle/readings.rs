//! The readings of one request, while they are being judged.

use super::{FIRST_SUBJECT, Oracle};
use crate::model::{Component, Reading};
use crate::parsers::Standard;

#[derive(Clone, Copy)]
pub(super) struct Readings<'a> {
    pub oracle: &'a Oracle,
    pub all: &'a [Reading],
    pub readers: Readers,
}

/// Who is taken to go by a plain split.
#[derive(Clone, Copy)]
pub(super) enum Readers {
    /// Those that take part and read so.
    Present,
    /// As if this were the only subject.
    Only(usize),
    /// As if there were always one.
    Assumed,
}

impl Readings<'_> {
    /// Whether anybody goes by this reading's value: it is an acceptance, or it is a plain split
    /// and a lenient parser reads the same.
    pub(super) fn is_read(&self, component: Component, reading: &Reading) -> bool {
        let reads_alike = |(index, other): (usize, &Reading)| {
            other.is_accepted()
                && other.exposed.and(reading.exposed).contains(component)
                && other.value(component) == reading.value(component)
                // The URL Standard agrees with a plain split only by chance, but does remove the same dot segments.
                && (self.oracle.parser(index).standard() != Standard::Whatwg || component == Component::Segments)
        };
        let all = || self.all.iter().enumerate();
        reading.is_accepted()
            || match self.readers {
                Readers::Present => all().any(reads_alike),
                Readers::Only(only) => {
                    all().filter(|&(index, _)| index == only || index < FIRST_SUBJECT).any(reads_alike)
                }
                Readers::Assumed => true,
            }
    }
}
