//! The `urldiff` command.

mod libfuzzer;

/// With the usual one, a tenth of the search is allocation.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    urldiff::cli::run(urldiff::parsers::linked, libfuzzer::run)
}
