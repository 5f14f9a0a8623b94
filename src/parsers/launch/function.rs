//! A function of the user's, such as `python:urls.py:split`, and the worker that calls it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use serde::Deserialize;

use super::no_sockets::{self, Refusal};
use super::{Runtime, Runtimes, bundled_workers};
use crate::model::Standard;

const LANGUAGES: [Runtime; 4] = [Runtime::Python, Runtime::Node, Runtime::Php, Runtime::Ruby];

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Function {
    pub runtime: Runtime,
    /// A file, or in Python and Node also the name of a module.
    pub module: String,
    pub name: String,
}

/// One that `urldiff.toml` gives a name.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedFunction {
    pub call: Function,
    pub standard: Option<Standard>,
}

/// What the function's result means.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// It is the components.
    Parser,
    /// It allows the input, or denies it.
    Check,
    /// It does not count. What the function dials does.
    Fetcher,
}

impl Function {
    /// Whether a name is meant as a function, even if the rest of it is wrong.
    pub(crate) fn is_meant(name: &str) -> bool {
        language_of(name).is_some()
    }

    pub(crate) fn command(
        &self,
        role: Role,
        standard: Standard,
        runtimes: &Runtimes,
    ) -> Result<Vec<OsString>> {
        let (role, refusal) = match role {
            Role::Parser => ("parse", Refusal::Error),
            Role::Check => ("decide", Refusal::Error),
            Role::Fetcher => ("fetch", Refusal::Death),
        };
        let mut command =
            bundled_workers::for_functions(self.runtime).unguarded_command(runtimes, &|_| ())?;
        command.extend([role, standard.name(), &self.module, &self.name].map(OsString::from));
        no_sockets::wrapped(command, refusal)
    }

    /// The workers for Python and Node name their sources themselves.
    pub(crate) fn untraced_source(&self) -> Option<PathBuf> {
        matches!(self.runtime, Runtime::Php | Runtime::Ruby).then(|| self.module.clone().into())
    }
}

fn language_of(name: &str) -> Option<(Runtime, &str)> {
    let (language, rest) = name.split_once(':')?;
    Some((LANGUAGES.into_iter().find(|runtime| runtime.name() == language)?, rest))
}

impl FromStr for Function {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (runtime, rest) = language_of(text)
            .ok_or(format!("{text}: a function starts with python:, node:, php: or ruby:"))?;
        // The `::` of `Urls::split` belongs to the name.
        match rest.replace("::", "__").rfind(':') {
            Some(colon) if colon > 0 && colon + 1 < rest.len() => {
                Ok(Self { runtime, module: rest[..colon].to_owned(), name: rest[colon + 1..].to_owned() })
            }
            _ => Err(format!("{text}: write it as {runtime}:FILE:FUNCTION")),
        }
    }
}

impl TryFrom<String> for Function {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_follows_the_last_single_colon() {
        let parts = |text: &str| text.parse::<Function>().map(|it| [it.module, it.name]);
        assert_eq!(parts("php:a:b/urls.php:Urls::split").unwrap(), ["a:b/urls.php", "Urls::split"]);
        assert_eq!(parts("node:@scope/package:parse").unwrap(), ["@scope/package", "parse"]);
        assert!(
            ["python:urls.py", "python:urls.py:", "ruby::split", "go:a:b"]
                .iter()
                .all(|text| parts(text).is_err())
        );
    }
}
