//! Tells libFuzzer how the parsers behaved, so that it keeps inputs which behave in a new way.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU8, Ordering};

use rustc_hash::FxBuildHasher;

use super::novelty;
use crate::anatomy::Features;
use crate::model::Component;
use crate::oracle::Examination;
use crate::parsers::Standard;

/// libFuzzer clears and scans this for every input, so it is no larger than it needs to be. Only ELF
/// platforms have the section; elsewhere the search runs without this feedback.
#[used]
#[allow(unsafe_code)]
#[cfg_attr(
    any(target_os = "linux", target_os = "freebsd", target_os = "netbsd"),
    unsafe(link_section = "__libfuzzer_extra_counters")
)]
static COUNTERS: Counters = Counters([const { AtomicU8::new(0) }; PLACES]);

/// libFuzzer clears a word at a time.
#[repr(align(64))]
struct Counters([AtomicU8; PLACES]);

const PLACES: usize = 2048;

/// libFuzzer tells these counts apart, so one counter can stand for eight behaviours.
const COUNTS: [u8; 8] = [1, 2, 3, 4, 8, 16, 32, 128];

pub(super) fn record(examination: &Examination, features: &Features) {
    let mut count = |hash: u64| {
        let (place, count) = (hash as usize % PLACES, hash as usize / PLACES % COUNTS.len());
        COUNTERS.0[place].store(COUNTS[count], Ordering::Relaxed);
    };
    let outcomes = examination.readings.iter().map(|reading| reading.outcome as u64);
    count(hashed(outcomes.fold(0, |outcomes: u64, outcome| outcomes.rotate_left(3) ^ outcome)));
    behaviours(examination, features, &mut count);
}

pub(crate) fn hashed(behaviour: impl Hash) -> u64 {
    FxBuildHasher.hash_one(behaviour)
}

/// Gives a hash of each finding on this input, and of each thing that sets the input apart.
pub(crate) fn behaviours(examination: &Examination, features: &Features, mark: &mut impl FnMut(u64)) {
    let Examination { readings, observations, .. } = examination;
    for observation in observations {
        mark(hashed(novelty::identity(observation)));
    }
    let (strict, whatwg) = (&readings[Standard::Rfc3986 as usize], &readings[Standard::Whatwg as usize]);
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
