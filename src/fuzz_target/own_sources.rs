//! The source files of a user's crate, whose words the search tries.

use std::path::{Path, PathBuf};

use crate::model::files;

const DEEPEST: usize = 8;

pub(crate) fn of_crate(folder: &Path) -> Vec<PathBuf> {
    below(&folder.join("src"), DEEPEST)
}

fn below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for path in files::entries(folder).unwrap_or_default() {
        if path.is_dir() && depth > 0 {
            sources.extend(below(&path, depth - 1));
        } else if path.extension().is_some_and(|end| end == "rs") {
            sources.push(path);
        }
    }
    sources
}
