//! Which parsers flooded their last search, so that the catalog may lack findings of theirs.

use std::{fs, io};

use crate::model::Folder;
use crate::model::files::{self, Durability};
use crate::search::behaviour::hashed;

const LONGEST_NAME: usize = 4096;

pub(crate) fn set(folder: &Folder, parser: &str, has_flooded: bool) -> io::Result<()> {
    let path = folder.flood_marks().join(format!("{:016x}", hashed(parser)));
    if has_flooded {
        files::create_folder(&folder.flood_marks())?;
        return files::write_whole(&path, parser.as_bytes(), Durability::Cached);
    }
    fs::remove_file(path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

pub(crate) fn parsers(folder: &Folder) -> Vec<String> {
    let paths = files::entries(&folder.flood_marks())
        .unwrap_or_default()
        .into_iter()
        .filter(|path| !path.is_symlink());
    let names =
        paths.filter_map(|path| String::from_utf8(files::read_regular(&path, LONGEST_NAME).ok()?).ok());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}
