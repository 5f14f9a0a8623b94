//! `urldiff worker`

use std::ffi::OsString;

use anyhow::Result;

use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;
use crate::cli::parser_choice;
use crate::cli::worker_templates::{self, Language};
use crate::model::safe_text;
use crate::parsers::worker::protocol_check;
use crate::report::terminal::{DIM, MARKED};

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Worker {
    /// Write a working parser or validator to start from, in the current folder
    New {
        language: Language,
        /// A check for `audit`, in place of a parser for `fuzz`
        #[arg(long)]
        validator: bool,
    },
    /// Test a command against the worker protocol, and say what is wrong
    Check {
        /// The command, as one quoted line or word by word. No shell reads it
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<OsString>,
    },
}

impl Worker {
    pub(super) fn run(self) -> Result<Exit> {
        match self {
            Self::New { language, validator } => {
                let (files, commands) = worker_templates::write(language, validator)?;
                print(&format!("Wrote {}. To try it:\n\n{commands}\n", files.join(", ")))?;
                Ok(Exit::NothingNew)
            }
            Self::Check { command } => Self::check(command),
        }
    }

    fn check(command: Vec<OsString>) -> Result<Exit> {
        let command = match &command[..] {
            [line] => parser_choice::words(&line.to_string_lossy()).map_err(bad_input)?,
            _ => command,
        };
        let results = protocol_check::run(&command);
        let line = |checked: &protocol_check::Checked| match &checked.problem {
            None => format!("{DIM}ok{DIM:#}     {}\n", checked.rule),
            Some(problem) => {
                let lines: Vec<String> = problem.lines().map(safe_text::prose).collect();
                format!("{MARKED}wrong{MARKED:#}  {}: {}\n", checked.rule, lines.join("\n       "))
            }
        };
        let is_wrong = results.iter().any(|checked| checked.problem.is_some());
        let verdict = if is_wrong {
            ""
        } else {
            "It keeps to the protocol. `--worker NAME=COMMAND` makes it take part.\n"
        };
        print(&(results.iter().map(line).collect::<String>() + verdict))?;
        Ok(Exit::found_if(is_wrong))
    }
}
