//! Tells libFuzzer how the parsers behaved, through counters that it takes for coverage.

use std::sync::atomic::{AtomicU8, Ordering};

use crate::oracle::Examination;
use crate::oracle::byte_classes::Features;
use crate::search::behaviour::{behaviours, hashed};

/// libFuzzer clears and scans this for every input, so it is no larger than it needs to be. Only ELF
/// platforms have the section.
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

/// Says whether libFuzzer reads the counters: the linker must have kept them in its section.
#[cfg(any(target_os = "linux", target_os = "freebsd", target_os = "netbsd"))]
#[allow(unsafe_code)]
pub(super) fn connect() -> bool {
    unsafe extern "C" {
        static __start___libfuzzer_extra_counters: u8;
        static __stop___libfuzzer_extra_counters: u8;
    }
    let section = (&raw const __start___libfuzzer_extra_counters).addr()
        ..(&raw const __stop___libfuzzer_extra_counters).addr();
    section.contains(&std::hint::black_box(COUNTERS.0.as_ptr()).addr())
}

/// Hands libFuzzer the counters, as an instrumented module would.
#[cfg(not(any(target_os = "linux", target_os = "freebsd", target_os = "netbsd")))]
#[allow(unsafe_code)]
pub(super) fn connect() -> bool {
    unsafe extern "C" {
        fn __sanitizer_cov_8bit_counters_init(start: *const AtomicU8, stop: *const AtomicU8);
    }
    let counters = COUNTERS.0.as_ptr_range();
    // SAFETY: the counters are static, and may be written through a shared reference.
    unsafe { __sanitizer_cov_8bit_counters_init(counters.start, counters.end) };
    true
}

pub(super) fn record(examination: &Examination, features: &Features) {
    let mut count = |hash: u64| {
        let (place, count) = (hash as usize % PLACES, hash as usize / PLACES % COUNTS.len());
        COUNTERS.0[place].store(COUNTS[count], Ordering::Relaxed);
    };
    let outcomes = examination.readings.all().iter().map(|reading| reading.outcome as u64);
    count(hashed(outcomes.fold(0, |outcomes: u64, outcome| outcomes.rotate_left(3) ^ outcome)));
    behaviours(examination, features, &mut count);
}
