//! Ctrl-C: the first ends a search early, and the second ends the process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::output::remark;

static STOP: AtomicBool = AtomicBool::new(false);

/// The flag that the first one sets.
pub(super) fn watch(farewell: &'static str) -> Result<&'static AtomicBool> {
    ctrlc::set_handler(move || {
        if STOP.swap(true, Relaxed) {
            remark(farewell);
            std::process::exit(130);
        }
    })?;
    Ok(&STOP)
}
