//! The `urldiff` command.

mod libfuzzer;

fn main() -> std::process::ExitCode {
    urldiff::cli::run(urldiff::parsers::linked, libfuzzer::run)
}
