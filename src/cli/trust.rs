//! Which code may be started because a catalog names it.
//!
//! A catalog can come from anywhere. If its word were enough, a bypass of `python:os:system` would run its witness.

use std::path::PathBuf;

use super::parser_choice::{Choice, Kind};
use crate::parsers::launch::cache;
use crate::parsers::launch::function::Function;

/// Whether a catalog alone may have it started. A release or a function would run code from wherever its name says.
pub(super) fn is_safe_to_start(choice: &Choice, name: &str) -> bool {
    !name.contains(['@', ':'])
        && choice.kind(name).is_ok_and(|kind| !matches!(kind, Kind::Reference | Kind::Server))
}

/// Whether it is safe, or the user has named it: in an option, in an audit of `urldiff.toml`, or in an earlier run from
/// this folder. `trusted` are the functions of `--trust`.
pub(super) fn may_start(choice: &Choice, trusted: &[String], name: &str) -> bool {
    is_safe_to_start(choice, name)
        || choice.names(name)
        || choice.is_audit_stage(name)
        || is_vouched_for(trusted, name)
}

/// Whether `--trust` names this function, or the user has run it from this folder.
pub(super) fn is_vouched_for(trusted: &[String], function: &str) -> bool {
    trusted.iter().any(|name| name == function)
        || mark(function).is_some_and(|(folder, name)| folder.join(name).exists())
}

/// Marks the functions that the user runs. A mark that cannot be written only makes `replay` ask for `--trust`.
pub(super) fn note<'a>(stages: impl Iterator<Item = &'a str>) {
    for (folder, name) in stages.map(str::trim).filter(|name| Function::is_meant(name)).filter_map(mark) {
        let _ = cache::write(&folder, &[(&name, "")]);
    }
}

fn mark(function: &str) -> Option<(PathBuf, String)> {
    let text = format!("{}\n{function}\n", std::env::current_dir().ok()?.display());
    Some((cache::root().ok()?.join("audited"), sha1_smol::Sha1::from(text).digest().to_string()))
}
