//! `urldiff.toml`: a project's parsers and defaults.
//!
//! It can name commands, so it is read from the current folder alone, never from `--dir`: a folder
//! of results may have come from anywhere.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::{fs, io};

use anyhow::Result;
use serde::Deserialize;

use super::exit::bad_input;
use crate::model::Op;
use crate::parsers::launch::Runtimes;
use crate::parsers::launch::crate_release::OwnCrate;
use crate::parsers::launch::function::NamedFunction;

pub(super) const FILE: &str = "urldiff.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    pub dir: Option<PathBuf>,
    pub parsers: Option<Vec<String>>,
    pub workers: BTreeMap<String, String>,
    pub functions: BTreeMap<String, NamedFunction>,
    pub crates: BTreeMap<String, OwnCrate>,
    pub runtimes: Runtimes,
    pub fuzz: FuzzDefaults,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FuzzDefaults {
    pub time: Option<String>,
    pub jobs: Option<NonZeroUsize>,
    pub op: Vec<Op>,
    pub dict: Option<PathBuf>,
}

impl Config {
    pub(super) fn read() -> Result<Self> {
        match fs::read(FILE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(bad_input(format!("cannot read {FILE}: {error}"))),
            // This goes by the byte order mark, if there is one.
            Ok(bytes) => toml::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
                .map_err(|error| bad_input(format!("{FILE}: {error}"))),
        }
    }
}
