//! Whole folders, with errors that name them.

use std::path::Path;
use std::{fs, io};

use crate::model::files;

pub(super) fn remove(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(files::naming("remove", folder, &error)),
        _ => Ok(()),
    }
}

pub(super) fn make_anew(folder: &Path) -> io::Result<()> {
    remove(folder)?;
    files::create_folder(folder)
}

/// A link to a folder is left out, as it could lead round in a circle.
pub(super) fn copy(from: &Path, to: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> io::Result<()> {
    files::create_folder(to)?;
    for path in files::entries(from)?.iter().filter(|path| is_wanted(path)) {
        let copied = to.join(path.file_name().unwrap_or_default());
        if path.is_file() {
            fs::copy(path, copied).map_err(|error| files::naming("copy", path, &error))?;
        } else if !path.is_symlink() {
            copy(path, &copied, is_wanted)?;
        }
    }
    Ok(())
}
