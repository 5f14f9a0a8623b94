//! The functions that this user has audited from this folder, which `replay` may therefore call.
//!
//! A catalog can come from anywhere. If its word were enough, a bypass of `python:os:system` would run its witness.

use std::path::PathBuf;

use crate::parsers::launch::cache;
use crate::parsers::launch::function::Function;

fn mark(function: &str) -> Option<(PathBuf, String)> {
    let text = format!("{}\n{function}\n", std::env::current_dir().ok()?.display());
    Some((cache::root().ok()?.join("audited"), sha1_smol::Sha1::from(text).digest().to_string()))
}

/// A mark that cannot be written only makes `replay` ask for `--trust`.
pub(super) fn note<'a>(stages: impl Iterator<Item = &'a str>) {
    for (folder, name) in stages.map(str::trim).filter(|name| Function::is_meant(name)).filter_map(mark) {
        let _ = cache::write(&folder, &[(&name, "")]);
    }
}

pub(super) fn has(function: &str) -> bool {
    mark(function).is_some_and(|(folder, name)| folder.join(name).exists())
}
