//! `urldiff completions` and `urldiff man`

use std::path::PathBuf;

use anyhow::Result;
use clap_mangen::Man;

use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;
use crate::model::files;

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Manual {
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page: urldiff man | man -l -
    Man {
        /// Write it into this folder, with a page for each command
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

impl Manual {
    pub(super) fn run(self, all: &clap::Command) -> Result<Exit> {
        let mut text = Vec::new();
        match self {
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut public_commands(all), "urldiff", &mut text)
            }
            Self::Man { out: None } => one_page(all, &mut text)?,
            Self::Man { out: Some(folder) } => {
                files::create_folder(&folder).map_err(bad_input)?;
                clap_mangen::generate_to(public_commands(all), &folder)?;
            }
        }
        print(&String::from_utf8_lossy(&text))?;
        Ok(Exit::NothingNew)
    }
}

/// The main page, then the options of each command.
fn one_page(all: &clap::Command, text: &mut Vec<u8>) -> std::io::Result<()> {
    Man::new(public_commands(all)).render(text)?;
    for command in
        public_commands(all).get_subcommands().filter(|command| command.get_arguments().next().is_some())
    {
        let mut options = Vec::new();
        Man::new(command.clone().disable_help_flag(true)).render_options_section(&mut options)?;
        let sections = String::from_utf8_lossy(&options).replace(".SH ", ".SS ");
        text.extend(format!(".SH \"URLDIFF {}\"\n{sections}", command.get_name().to_uppercase()).bytes());
    }
    Ok(())
}

/// The completions would offer the hidden ones too.
fn public_commands(all: &clap::Command) -> clap::Command {
    clap::Command::new("urldiff")
        .version(env!("CARGO_PKG_VERSION"))
        .about(all.get_about().cloned().unwrap_or_default())
        .long_about(all.get_long_about().cloned().unwrap_or_default())
        .after_help(all.get_after_help().cloned().unwrap_or_default())
        .args(all.get_arguments().cloned())
        .subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()).cloned())
}
