//! Catches a subject's panic, and only a subject's.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use crate::model::{Crash, Reading};

thread_local! {
    static INSIDE_SUBJECT: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) };
}

/// Runs a subject's code. Its panic becomes a reading, and prints nothing.
pub(super) fn catch_panic(read: impl FnOnce() -> Reading) -> Reading {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    INSIDE_SUBJECT.set(true);
    let answer = panic::catch_unwind(AssertUnwindSafe(read));
    INSIDE_SUBJECT.set(false);
    answer.unwrap_or_else(|_| Reading::crashed(Crash::Panic, LAST_PANIC.take()))
}

/// The earlier hook still gets every other panic. In a fuzz target it aborts, as it should.
fn install_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if INSIDE_SUBJECT.get() { LAST_PANIC.set(describe(info)) } else { earlier(info) }
    }));
}

/// The site has no folders in it: they differ from machine to machine.
fn describe(info: &PanicHookInfo<'_>) -> String {
    let payload = info.payload();
    let text = payload
        .downcast_ref::<&str>()
        .copied()
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    let (path, line) = info.location().map_or(("", 0), |location| (location.file(), location.line()));
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    format!("{file}:{line}: {}", text.unwrap_or("panic"))
}
