//! The command line. Not part of the library's API.

mod commands;
mod config;
mod engine;
mod exit;
mod filter;
mod input;
mod intake;
mod interrupt;
mod lists;
mod lookout;
mod meter;
mod roster;
mod session;
mod staging;

use std::ffi::CString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use clap::Parser as _;

use crate::parsers::Parser;
use crate::provision::Runtime;
use crate::servers::ServerKind;

/// Makes the parsers that are compiled into the binary.
pub type Linked = fn() -> Vec<Box<dyn Parser>>;

/// Runs libFuzzer with a command line.
pub type LibFuzzer = fn(Vec<CString>) -> !;

/// Finds where URL parsers disagree, who is wrong, why, and what it lets through.
///
/// URLs are only parsed: nothing is resolved or fetched.
#[derive(clap::Parser)]
#[command(name = "urldiff", version)]
#[command(
    after_help = "Exit status: 0 nothing new; 1 a new or worsened finding, a bypass, or for `compare` and `diff` a difference;\n\
                        2 bad usage or input; 3 urldiff or a worker failed."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// The folder that holds corpus/ and reports/ [default: .]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// The parsers that take part beside the references: names, releases such as url@2.5.2, or `all`
    /// [default: every linked crate]
    #[arg(long, global = true, value_delimiter = ',', value_name = "A,B")]
    parsers: Option<Vec<String>>,
    /// A parser of your own that speaks the worker protocol. The command is split into words, with no shell
    #[arg(long, global = true, value_name = "NAME=COMMAND", value_parser = named)]
    worker: Vec<(String, String)>,
    /// The program for bundled workers of one language: python, node, go, java, php, ruby or c++
    #[arg(long, global = true, value_name = "LANGUAGE=PATH", value_parser = keyed::<Runtime>)]
    runtime: Vec<(Runtime, PathBuf)>,
    /// Your own rules for the server nginx or haproxy
    #[arg(long, global = true, value_name = "SERVER=FILE", value_parser = keyed::<ServerKind>)]
    rules: Vec<(ServerKind, PathBuf)>,
}

fn named(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn keyed<K: FromStr<Err = String>>(text: &str) -> Result<(K, PathBuf), String> {
    let (name, path) = named(text)?;
    Ok((name.parse()?, path.into()))
}

/// Runs the command that the process was started with.
pub fn run(linked: Linked, libfuzzer: LibFuzzer) -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    exit::finish(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        session::Session::new(&common, linked, libfuzzer)?.run(|session| command.run(session))
    })))
}
