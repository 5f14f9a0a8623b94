//! The counters of a search process, and how they leave it.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::json::json_line;

/// A snapshot. A supervised process writes one as a line of JSON several times a second.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub inputs: usize,
    /// Inputs that at least two subjects accepted.
    pub compared: usize,
    pub kept: usize,
    pub sweep_next: usize,
    /// Aborts and hangs of workers. Those of a linked parser end the process that would count them.
    #[serde(skip)]
    pub deaths: usize,
}

pub(crate) static INPUTS: AtomicUsize = AtomicUsize::new(0);
pub(crate) static COMPARED: AtomicUsize = AtomicUsize::new(0);
pub(crate) static KEPT: AtomicUsize = AtomicUsize::new(0);
pub(crate) static SWEEP_NEXT: AtomicUsize = AtomicUsize::new(0);

impl Progress {
    fn now() -> Self {
        Self {
            inputs: INPUTS.load(Relaxed),
            compared: COMPARED.load(Relaxed),
            kept: KEPT.load(Relaxed),
            sweep_next: SWEEP_NEXT.load(Relaxed),
            deaths: 0,
        }
    }

    pub(crate) fn compared_percent(&self) -> usize {
        100 * self.compared / self.inputs.max(1)
    }
}

/// Reports to the supervisor, and ends the process when its standard input closes. That is the
/// order to stop, and also what happens when the supervisor is killed.
#[allow(unsafe_code)]
pub(crate) fn report_to_supervisor() {
    extern "C" fn report() {
        let _ = writeln!(io::stdout(), "{}", json_line(&Progress::now()));
    }
    at_exit(report);
    std::thread::spawn(|| {
        loop {
            report();
            std::thread::sleep(Duration::from_millis(200));
        }
    });
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        report();
        // SAFETY: `_exit` has no preconditions. libFuzzer would take `exit` for a crash of the target.
        unsafe { libc::_exit(0) }
    });
}

pub(crate) fn report_to_user() {
    extern "C" fn report() {
        let progress = Progress::now();
        let Progress { inputs, kept, .. } = progress;
        let share = progress.compared_percent();
        let _ = writeln!(
            io::stderr(),
            "urldiff: {inputs} inputs, {share}% accepted by two or more parsers, {kept} kept. `urldiff triage` catalogs them."
        );
    }
    at_exit(report);
}

/// libFuzzer ends in `exit`, and never returns to Rust.
#[allow(unsafe_code)]
fn at_exit(callback: extern "C" fn()) {
    // SAFETY: the callback is a plain function, which outlives the process's last moment.
    unsafe { libc::atexit(callback) };
}
