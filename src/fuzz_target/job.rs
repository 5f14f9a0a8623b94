//! What `urldiff fuzz` tells a search process, in one environment variable.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::search::ablation::Part;

pub(crate) const VARIABLE: &str = "URLDIFF_JOB";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub spool: PathBuf,
    /// The subjects that take part, each with the deviations that it is known to have.
    pub subjects: BTreeMap<String, Vec<String>>,
    pub use_seeds: bool,
    #[serde(default)]
    pub without: Vec<Part>,
    #[serde(default)]
    pub dictionary: Option<PathBuf>,
    /// This process takes the inputs `sweep_next`, `sweep_next + sweep_step` and so on.
    pub sweep_next: usize,
    pub sweep_step: usize,
}

impl Job {
    /// `None` under a plain `cargo fuzz run`.
    pub(crate) fn from_environment() -> Option<Self> {
        let text = std::env::var(VARIABLE).ok()?;
        Some(serde_json::from_str(&text).expect("urldiff and its fuzz targets are of one version"))
    }
}
