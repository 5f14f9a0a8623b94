//! What libFuzzer calls, in a cargo-fuzz target and in the `urldiff` binary alike.

mod abort_on_new;
pub(crate) mod artifacts;
pub(crate) mod default_flags;
mod entry_points;
mod feedback;
mod harness;
pub(crate) mod job;
mod linkage;
pub(crate) mod own_sources;
pub(crate) mod progress;

pub use entry_points::{mutate, start, test};

/// Makes a cargo-fuzz target that compares these parsers on one operation.
///
/// The crate must depend on `libfuzzer-sys`. The target does not stop at a difference: it keeps the
/// input for `urldiff triage`, under `URLDIFF_DIR` or else beside the `fuzz` folder. With
/// `URLDIFF_ABORT_ON_NEW=1`, at build time or at run time, it aborts on a finding outside the baseline instead.
///
/// ```text
/// #![no_main]
/// urldiff::fuzz_target!(urldiff::Op::Parse, urldiff::parsers::linked());
/// ```
#[macro_export]
macro_rules! fuzz_target {
    ($op:expr, $parsers:expr $(,)?) => {
        ::libfuzzer_sys::fuzz_target!(
            init: $crate::__target::start($op, $parsers, ::core::option_env!("URLDIFF_ABORT_ON_NEW")),
            |data: &[u8]| $crate::__target::test(data)
        );
        ::libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::__target::mutate(data, size, max_size, seed, ::libfuzzer_sys::fuzzer_mutate)
        });
    };
}
