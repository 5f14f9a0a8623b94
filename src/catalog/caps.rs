//! Which parsers flooded their last search, so that the catalog may lack findings of theirs.

use std::{fs, io};

use crate::files::{self, Durability, Folder};
use crate::search::feedback::hashed;

const LONGEST_NAME: usize = 4096;

pub(crate) fn set(folder: &Folder, parser: &str, is_capped: bool) -> io::Result<()> {
    let path = folder.caps().join(format!("{:016x}", hashed(parser)));
    if is_capped {
        files::create_folder(&folder.caps())?;
        return files::write_whole(&path, parser.as_bytes(), Durability::Cached);
    }
    fs::remove_file(path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

pub(crate) fn parsers(folder: &Folder) -> Vec<String> {
    let paths =
        files::entries(&folder.caps()).unwrap_or_default().into_iter().filter(|path| !path.is_symlink());
    let names =
        paths.filter_map(|path| String::from_utf8(files::read_regular(&path, LONGEST_NAME).ok()?).ok());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}
