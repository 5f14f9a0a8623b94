//! Names one parser of an oracle.

use std::hash::{Hash, Hasher};

use crate::model::Standard;

/// A parser's place among those of one oracle, where the references come first, and its standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ParserId {
    place: u32,
    pub standard: Standard,
}

impl ParserId {
    pub(crate) const STRICT: Self = Self::reference_for(Standard::Rfc3986);
    pub(crate) const WHATWG: Self = Self::reference_for(Standard::Whatwg);

    pub(crate) const fn reference_for(standard: Standard) -> Self {
        Self { place: standard as u32, standard }
    }

    /// The subject that an oracle is given after so many others.
    pub(crate) const fn subject(earlier: usize, standard: Standard) -> Self {
        Self { place: (Standard::ALL.len() + earlier) as u32, standard }
    }

    /// The reference that this parser is held to.
    pub(crate) fn reference(self) -> Self {
        Self::reference_for(self.standard)
    }

    pub(crate) fn is_reference(self) -> bool {
        self == self.reference()
    }

    pub(super) fn place(self) -> usize {
        self.place as usize
    }
}

/// The place alone tells parsers apart, and this is hashed for each difference of each input.
impl Hash for ParserId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.place().hash(state);
    }
}
