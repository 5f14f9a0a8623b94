//! Tells libFuzzer how the parsers behaved, through counters that it takes for coverage.

use std::sync::atomic::{AtomicU8, Ordering};

use crate::oracle::Examination;
use crate::oracle::byte_classes::Features;
use crate::search::behaviour::{behaviours, hashed};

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
    let outcomes = examination.readings.all().iter().map(|reading| reading.outcome as u64);
    count(hashed(outcomes.fold(0, |outcomes: u64, outcome| outcomes.rotate_left(3) ^ outcome)));
    behaviours(examination, features, &mut count);
}
