//! Reading and writing files: a file is whole or not there, and every error names its path.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, process};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Durability {
    /// Survives the process.
    Cached,
    /// Survives a power cut.
    Synced,
}

/// Writes beside the file, then renames. The error names the path.
pub(crate) fn write_whole(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        // Unlike tempfile's own files, this one gets the permissions of an ordinary file.
        let prefix = format!(".{}-", process::id());
        let mut file =
            tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| fs::File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        if durability == Durability::Synced {
            file.as_file().sync_all()?;
        }
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| naming("write", path, &error))
}

/// Removes the files that [`write_whole`] had not yet renamed, such as `.4711-a1B2c3`.
pub(crate) fn remove_half_written(folder: &Path) {
    let is_ours = |name: &str| {
        let Some((process, random)) = name.strip_prefix('.').and_then(|name| name.split_once('-')) else {
            return false;
        };
        process.parse::<u32>().is_ok()
            && random.len() == 6
            && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_ours) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path).map_err(|error| naming("create", path, &error))
}

/// The entries of a folder in order, without hidden ones. A missing folder is empty.
pub(crate) fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .map_err(|error| naming("read", folder, &error))?,
    };
    let visible = listing.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

/// Refuses a pipe or a device, which may never end, and a file above the limit.
pub(crate) fn read_regular(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        found if !found.is_file() => Err(io::Error::other("it is not a regular file")),
        found if found.len() > limit as u64 => {
            Err(io::Error::other(format!("it may have at most {limit} bytes")))
        }
        _ => fs::read(path),
    }
}

pub(crate) fn naming(verb: &str, path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}
