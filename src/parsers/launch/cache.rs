//! The user's cache of worker sources and builds. Any of it may be deleted between runs.

use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::model::files::{self, Durability};

pub(crate) fn root() -> Result<PathBuf> {
    let chosen = env::var_os("URLDIFF_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
    let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("urldiff")));
    Ok(std::path::absolute(root.context("there is no cache folder; set URLDIFF_CACHE")?)?)
}

/// A name that changes with anything that goes into a build.
pub(super) fn entry_name(name: &str, ingredients: impl Hash) -> String {
    format!("{name}-{:016x}", rustc_hash::FxBuildHasher.hash_one(ingredients))
}

/// Leaves a file alone that is right already, so that cargo sees no change.
pub(crate) fn write(folder: &Path, sources: &[(&str, &str)]) -> Result<()> {
    for (name, text) in sources {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|stored| stored == text.as_bytes()) {
            files::create_folder(path.parent().unwrap_or(folder))
                .context("set URLDIFF_CACHE to a folder that can be written")?;
            files::write_whole(&path, text.as_bytes(), Durability::Cached)?;
        }
    }
    Ok(())
}

/// Runs `build` unless it has run to its end in this folder, and what it made there is still whole. Others wait for it.
pub(super) fn once(folder: &Path, build: impl FnOnce() -> Result<()>) -> Result<()> {
    let lock = fs::File::create(folder.join("lock"))?;
    lock.lock()?;
    let done = folder.join(DONE);
    if fs::read_to_string(&done).ok() != Some(checksum(folder)?) {
        build()?;
        fs::write(done, checksum(folder)?)?;
    }
    Ok(())
}

pub(super) const DONE: &str = "built";

fn checksum(folder: &Path) -> Result<String> {
    let paths = files::entries(folder)?.into_iter().filter(|path| path.is_file() && !path.ends_with(DONE));
    Ok(entry_name("files", paths.map(fs::read).collect::<Result<Vec<_>, _>>()?))
}
