//! The options that every command takes.

use std::path::PathBuf;
use std::str::FromStr;

use crate::parsers::launch::Runtime;
use crate::parsers::servers::ServerKind;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// The folder that holds corpus/ and reports/ [default: .]
    #[arg(long, global = true)]
    pub dir: Option<PathBuf>,
    /// The parsers that take part beside the references: names, releases such as url@2.5.2, functions such as
    /// python:FILE:FUNCTION, or `all`
    /// [default: every linked crate]
    #[arg(long, global = true, value_delimiter = ',', value_name = "A,B")]
    pub parsers: Option<Vec<String>>,
    /// A parser of your own that speaks the worker protocol. The command is split into words, with no shell
    #[arg(long, global = true, value_name = "NAME=COMMAND", value_parser = named)]
    pub worker: Vec<(String, String)>,
    /// The program for bundled workers of one language: python, node, go, java, php, ruby or c++
    #[arg(long, global = true, value_name = "LANGUAGE=PATH", value_parser = keyed::<Runtime>)]
    pub runtime: Vec<(Runtime, PathBuf)>,
    /// Your own rules for the server nginx or haproxy
    #[arg(long, global = true, value_name = "SERVER=FILE", value_parser = keyed::<ServerKind>)]
    pub rules: Vec<(ServerKind, PathBuf)>,
}

fn named(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn keyed<K: FromStr<Err = String>>(text: &str) -> Result<(K, PathBuf), String> {
    let (name, path) = named(text)?;
    Ok((name.parse()?, path.into()))
}
