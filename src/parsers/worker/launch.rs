//! How to start a worker, and what all its processes share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use super::reliability::Reliability;
use crate::model::coverage::Coverage;

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub name: String,
    pub command: Vec<OsString>,
    /// Whether it is asked to decide, in place of parsing.
    pub is_validator: bool,
    pub reliability: Arc<Reliability>,
    /// The subject's source files, where urldiff knows them and the worker does not tell.
    pub sources: Vec<PathBuf>,
    coverage: Arc<Mutex<Coverage>>,
}

impl Launch {
    pub(crate) fn new(name: &str, command: Vec<OsString>) -> Self {
        Self {
            name: name.to_owned(),
            command,
            is_validator: false,
            reliability: Arc::default(),
            sources: Vec::new(),
            coverage: Arc::default(),
        }
    }

    /// What all its tracers have seen.
    pub(crate) fn coverage(&self) -> MutexGuard<'_, Coverage> {
        self.coverage.lock().expect("no holder panics")
    }
}
