//! Hashes of how the parsers behaved on an input. A search keeps an input that behaves in a new way.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::model::{Component, Reading};
use crate::oracle::byte_classes::{Class, Features};
use crate::oracle::{Examination, Observation, ParserId, Why};

pub(crate) fn hashed(behaviour: impl Hash) -> u64 {
    FxBuildHasher.hash_one(behaviour)
}

/// With a cause this stands for one finding at one severity, so its first input is all it takes.
pub(crate) fn identity(observation: &Observation) -> u64 {
    let Observation { leg, component, why, severity, .. } = *observation;
    match why {
        Why::Cause(cause) => hashed((leg, component, severity, cause.name)),
        Why::Unexplained(relation) => hashed((leg, component, severity, relation)),
    }
}

/// Gives a hash of each finding on this input, and of each thing that sets the input apart.
pub(crate) fn behaviours(examination: &Examination, features: &Features, mark: &mut impl FnMut(u64)) {
    let Examination { readings, observations, .. } = examination;
    for observation in observations {
        mark(hashed(identity(observation)));
    }
    let (strict, whatwg) = (&readings[ParserId::STRICT], &readings[ParserId::WHATWG]);
    let scheme_kind =
        whatwg.value(Component::Scheme).map(|scheme| (scheme == b"file", crate::whatwg::is_special(scheme)));
    mark(hashed((strict.present, strict.is_accepted(), scheme_kind)));
    // What no reference accepts teaches little, however it is spelled.
    if strict.is_accepted() || whatwg.is_accepted() {
        for (region, mut bits) in features.iter().copied().enumerate() {
            while bits != 0 {
                mark(hashed((region, bits.trailing_zeros(), strict.is_accepted())));
                bits &= bits - 1;
            }
        }
    }
}

/// The class of the first expected byte that the parser does not give.
pub(crate) fn first_difference(component: Component, expected: &Reading, actual: &Reading) -> Option<Class> {
    let (expected, actual) = (expected.value(component)?, actual.value(component)?);
    let shared = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    expected.get(shared).copied().map(Class::of)
}
