//! One judged difference on one input.

use super::{ParserId, Relation};
use crate::model::Standard;
use crate::model::{Component, Severity};
use crate::oracle::causes::Cause;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Observation {
    pub leg: Leg,
    pub component: Component,
    pub why: Why,
    pub severity: Severity,
    /// The output on which it was made, if not on the input itself.
    pub rereading: Option<usize>,
}

/// Which two readings are compared. A difference between two parsers is made of up to three legs: the first
/// against its reference, that reference against the other's, and the second parser against its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Leg {
    /// `strict` against the reference of this standard. Nobody is at fault.
    Standards(Standard),
    /// This subject against its own reference.
    Subject(ParserId),
    /// This parser on the input, against itself on its own output.
    Itself(ParserId),
}

impl Leg {
    /// The parser whose reading is expected, then the one that is judged.
    pub(crate) fn ends(self) -> [ParserId; 2] {
        match self {
            Self::Standards(standard) => [ParserId::STRICT, ParserId::reference_for(standard)],
            Self::Subject(id) => [id.reference(), id],
            Self::Itself(id) => [id, id],
        }
    }

    pub(crate) fn judged(self) -> ParserId {
        self.ends()[1]
    }

    pub(crate) fn at_fault(self) -> Option<ParserId> {
        match self {
            Self::Standards(_) => None,
            Self::Subject(id) | Self::Itself(id) => Some(id),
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
            let (leg, why) = (Leg::Standards(Standard::Whatwg), Why::Unexplained(Relation::Other));
            Observation { leg, component: Component::Host, why, severity, rereading: Some(place) }
                .add_to(&mut list);
        }
        assert!(matches!(list[..], [Observation { severity: Severity::High, rereading: Some(1), .. }]));
    }
}
