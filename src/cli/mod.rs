//! The command line. Not part of the library's API.

mod argument_values;
mod audit_stages;
mod cataloguer;
mod commands;
mod common_options;
mod completeness;
mod config;
mod dictionary_file;
mod examine_files;
mod examiners;
mod exit;
mod fail_on;
mod finding_filter;
mod input_files;
mod interrupt;
mod lone_surrogates;
mod nightly;
mod output;
mod parser_choice;
mod progress_bar;
mod recorded_answers;
mod renamed_findings;
mod search_jobs;
mod search_options;
mod session;
mod stored_bypasses;
mod stored_slow_inputs;
mod timed_subjects;
mod trust;
mod worker_templates;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::Parser as _;

use self::commands::Arguments;
use self::exit::Exit;
pub use self::parser_choice::Linked;
pub use self::session::LibFuzzer;
use self::session::Session;

/// Runs the command that the process was started with.
pub fn run(linked: Linked, libfuzzer: LibFuzzer) -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    let run = || Session::new(&common, linked, libfuzzer)?.run(|session| command.run(session));
    let exit = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(exit)) => completeness::conclude(exit),
        Ok(Err(error)) if output::is_closed_pipe(&error) => Exit::NothingNew,
        Ok(Err(error)) => {
            output::remark(format_args!("error: {error:#}"));
            Exit::of_error(&error)
        }
        Err(_) => Exit::Failed,
    };
    ExitCode::from(exit as u8)
}
