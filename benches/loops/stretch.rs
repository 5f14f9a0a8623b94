//! Times a stretch of inputs, for either loop.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const LENGTH: u32 = 300_000;

pub fn file() -> String {
    std::env::var("INPUTS").expect("benches/speed.py names the file")
}

/// Counts an input. After the last, it prints the inputs per CPU second, and ends the process.
pub fn count(finish: impl FnOnce()) {
    static START: OnceLock<f64> = OnceLock::new();
    static COUNT: AtomicU32 = AtomicU32::new(1);
    let start = START.get_or_init(cpu_seconds);
    if COUNT.fetch_add(1, Relaxed) == LENGTH {
        println!("{}", f64::from(LENGTH) / (cpu_seconds() - start));
        finish();
        // libFuzzer would take `exit` for a crash of the target.
        #[allow(unsafe_code)]
        // SAFETY: `_exit` has no preconditions.
        unsafe {
            libc::_exit(0)
        }
    }
}

fn cpu_seconds() -> f64 {
    let statistics = std::fs::read_to_string("/proc/self/schedstat").expect("this needs Linux");
    statistics.split(' ').next().and_then(|nanoseconds| nanoseconds.parse::<f64>().ok()).expect("a number")
        / 1e9
}
