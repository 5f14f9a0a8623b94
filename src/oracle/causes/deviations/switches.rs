//! Which deviations a model takes on one run, and which of them mattered.

use crate::oracle::causes::Cause;

/// One bit for each cause of a list.
pub(crate) type Mask = u128;

pub(crate) struct Switches<'a> {
    causes: &'a [&'static Cause],
    on: Mask,
    /// Those that are off, but still count as habits of the parser for causes that build on them.
    pub standing: Mask,
    pub fired: Mask,
}

impl<'a> Switches<'a> {
    pub(crate) fn new(causes: &'a [&'static Cause], on: Mask) -> Self {
        Self { causes, on, standing: 0, fired: 0 }
    }

    /// Whether to deviate. Ask last, when it is certain that the answer changes something.
    pub(super) fn fire(&mut self, cause: &'static Cause) -> bool {
        let bit = self.bit(cause) & self.on;
        self.fired |= bit;
        bit != 0
    }

    /// For causes that act together, before it is known which of them matter.
    pub(super) fn is_on(&self, cause: &'static Cause) -> bool {
        self.bit(cause) & (self.on | self.standing) != 0
    }

    fn bit(&self, cause: &'static Cause) -> Mask {
        self.causes.iter().position(|&offered| offered == cause).map_or(0, |index| 1 << index)
    }
}
