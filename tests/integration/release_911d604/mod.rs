//! What release 911d604 promised: a program that was written against it keeps working, and what it stored opens whole.
//!
//! A failure here is a break for users, so mend the code and not the test. Additions pass, as does new text for
//! people. The recorded data is in `tests/recorded/911d604`.

/// Compiles only if each type has the traits. Every public type could also cross threads and `catch_unwind`.
macro_rules! implements {
    ($($type:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            use std::panic::{RefUnwindSafe, UnwindSafe};
            const fn check<T: $($bounds)+ + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
            $(check::<$type>();)+
        };
    };
}

// Each part of the API is tested under the features that it needed.
mod api_guards;
#[cfg(feature = "harness")]
mod api_harness;
mod api_strict;
#[cfg(feature = "cli")]
mod command_line;
#[cfg(feature = "cli")]
mod json_and_csv;
#[cfg(feature = "cli")]
mod recorded;
#[cfg(feature = "cli")]
mod stored_results;
#[cfg(feature = "cli")]
mod worker_protocol;
