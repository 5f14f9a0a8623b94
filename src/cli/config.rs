//! `urldiff.toml`: a project's parsers, audits and defaults.
//!
//! It can name commands, so it is read from the current folder alone, never from `--dir`: a folder
//! of results may have come from anywhere.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::argument_values;
use super::exit::bad_input;
use crate::model::Op;
use crate::parsers::launch::Runtimes;
use crate::parsers::launch::crate_release::OwnCrate;
use crate::parsers::launch::function::NamedFunction;

pub(super) const FILE: &str = "urldiff.toml";

/// The keys are the options of `audit`, which says what they may be.
pub(super) type AuditTable = Spanned<BTreeMap<Spanned<String>, toml::Value>>;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    pub dir: Option<PathBuf>,
    pub parsers: Option<Vec<String>>,
    pub workers: BTreeMap<String, String>,
    pub functions: BTreeMap<String, NamedFunction>,
    pub crates: BTreeMap<String, OwnCrate>,
    pub runtimes: Runtimes,
    pub fuzz: FuzzDefaults,
    pub audit: Vec<AuditTable>,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FuzzDefaults {
    time: Option<Spanned<String>>,
    pub jobs: Option<NonZeroUsize>,
    pub op: Vec<Op>,
    pub dict: Option<PathBuf>,
}

impl Config {
    pub(super) fn read() -> Result<Self> {
        match fs::read(FILE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(bad_input(format!("cannot read {FILE}: {error}"))),
            Ok(bytes) => {
                // This goes by the byte order mark, if there is one.
                let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
                let has_one_bracket = text.lines().any(|line| line.trim_start().starts_with("[audit]"));
                let hint =
                    if has_one_bracket { "Each audit starts with [[audit]], in two brackets." } else { "" };
                let config =
                    toml::from_str(&text).map_err(|error| bad_input(format!("{FILE}: {error}{hint}")))?;
                Ok(Self { text, ..config })
            }
        }
    }

    /// Such as `urldiff.toml, line 12`.
    pub(super) fn place<T>(&self, item: &Spanned<T>) -> String {
        format!("{FILE}, line {}", 1 + self.text[..item.span().start].matches('\n').count())
    }

    /// How long a search takes, unless the user has said.
    pub(super) fn time(&self) -> Result<Duration> {
        let Some(time) = &self.fuzz.time else { return Ok(Duration::from_secs(60)) };
        argument_values::duration(time.get_ref())
            .map_err(|problem| bad_input(format!("{}: time: {problem}", self.place(time))))
    }

    /// The inputs that the audits' checks must allow.
    pub(super) fn examples(&self) -> Vec<String> {
        let values = self.audit.iter().filter_map(|table| table.get_ref().get("example"));
        let each =
            values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        each.filter_map(|value| value.as_str().map(str::to_owned)).collect()
    }

    /// What the audits name under these keys.
    pub(super) fn stages(&self, keys: &[&str]) -> Vec<String> {
        let chains = self
            .audit
            .iter()
            .flat_map(|table| keys.iter().filter_map(|&key| table.get_ref().get(key)?.as_str()));
        chains.flat_map(|chain| chain.split(',')).map(|stage| stage.trim().to_owned()).collect()
    }
}
