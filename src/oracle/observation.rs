//! One judged difference on one input.

use super::Relation;
use crate::causes::Cause;
use crate::model::{Component, Severity};
use crate::parsers::Standard;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Observation {
    pub leg: Leg,
    pub component: Component,
    pub why: Why,
    pub severity: Severity,
    /// The output on which it was made, if not on the input itself.
    pub rereading: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Leg {
    /// `strict` against the reference of this standard. Nobody is at fault.
    Standards(Standard),
    /// The subject at this place against its own reference.
    Subject(usize),
    /// The parser at this place on the input, against itself on its own output.
    Itself(usize),
}

impl Leg {
    /// The place of the parser at fault.
    pub(crate) fn at_fault(self) -> Option<usize> {
        match self {
            Self::Standards(_) => None,
            Self::Subject(index) | Self::Itself(index) => Some(index),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Why {
    Cause(&'static Cause),
    /// No cause accounts for it.
    Unexplained(Relation),
}

impl Observation {
    /// Whether both are the same difference, whatever their effects.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.leg, self.component, self.why) == (other.leg, other.component, other.why)
    }

    pub(crate) fn cause(&self) -> Option<&'static Cause> {
        match self.why {
            Why::Cause(cause) => Some(cause),
            Why::Unexplained(_) => None,
        }
    }

    /// Adds itself to a list, or raises the severity of its like there.
    pub(super) fn add_to(self, observations: &mut Vec<Self>) {
        match observations.iter_mut().find(|known| known.is_like(&self)) {
            Some(known) if known.severity < self.severity => *known = self,
            Some(_) => {}
            None => observations.push(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_the_first_of_the_worst() {
        let mut list = Vec::new();
        for (place, severity) in
            [Severity::Low, Severity::High, Severity::High, Severity::Info].into_iter().enumerate()
        {
            let (leg, why) = (Leg::Subject(3), Why::Unexplained(Relation::Other));
            Observation { leg, component: Component::Host, why, severity, rereading: Some(place) }
                .add_to(&mut list);
        }
        assert!(matches!(list[..], [Observation { severity: Severity::High, rereading: Some(1), .. }]));
    }
}
