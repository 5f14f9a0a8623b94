//! Ctrl-C and SIGTERM: the first ends a search early, and the second ends the process.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[cfg(unix)]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM];

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

#[derive(PartialEq)]
pub(super) enum Signal {
    CtrlC,
    /// From a scheduler or a closed terminal. Nobody chose to have less searched.
    Termination,
}

/// The flag that the first signal sets.
pub(super) fn watch() -> Result<&'static AtomicBool> {
    // With a second set of handlers, the first signal would pass for the second.
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, Relaxed) {
        return Ok(&STOP);
    }
    for &signal in SIGNALS {
        flag::register_conditional_shutdown(signal, 130, Arc::clone(&STOP))?;
        flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize)?;
        flag::register(signal, Arc::clone(&STOP))?;
    }
    Ok(&STOP)
}

pub(super) fn received() -> Option<Signal> {
    match RECEIVED.load(Relaxed) as i32 {
        0 => None,
        SIGINT => Some(Signal::CtrlC),
        _ => Some(Signal::Termination),
    }
}
