//! The inputs that a folder keeps outside its catalog: the working corpora, and spools that wait for triage.

use std::io;
use std::path::{Path, PathBuf};

use super::flood_marks;
use crate::model::Folder;
use crate::model::files::{self, Durability};
use crate::model::{Case, Op};
use crate::search::spool::Spool;

/// An input with its base, even as JSON.
const LARGEST_FILE: usize = 16 * Case::MAX_LENGTH;

/// The regular files of a folder. A link in a folder from elsewhere could lead to any file here.
pub(crate) fn inputs(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_linked =
        folder.ancestors().take(4).take_while(|path| !path.ends_with("corpus")).any(Path::is_symlink);
    let paths = if is_linked { Vec::new() } else { files::entries(folder)? };
    Ok(paths.into_iter().filter(|path| path.is_file() && !path.is_symlink()).collect())
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    files::read_regular(path, LARGEST_FILE).map_err(|error| files::naming("read", path, &error))
}

/// The name that libFuzzer gives an input.
pub(crate) fn name_of(input: &[u8]) -> String {
    sha1_smol::Sha1::from(input).digest().to_string()
}

/// Adds what `from` has, and gives the number of inputs that waited for triage there.
pub(crate) fn merge(from: &Folder, into: &Folder) -> io::Result<usize> {
    for &op in Op::ALL {
        for path in inputs(&from.working_corpus(op))? {
            keep(&into.working_corpus(op), &read(&path)?)?;
        }
    }
    flood_marks::parsers(from).iter().try_for_each(|parser| flood_marks::set(into, parser, true))?;
    let mut waiting = 0;
    for spool in files::entries(&from.spools())?.iter().filter(|path| path.is_dir()) {
        for path in inputs(spool)? {
            add(&into.spools().join("merged").join(path.file_name().unwrap_or_default()), &read(&path)?)?;
            waiting += usize::from(Spool::holds_input(&path));
        }
    }
    Ok(waiting)
}

pub(crate) fn keep(corpus: &Path, input: &[u8]) -> io::Result<()> {
    add(&corpus.join(name_of(input)), input)
}

fn add(path: &Path, input: &[u8]) -> io::Result<()> {
    if path.exists() {
        return Ok(());
    }
    path.parent().map(files::create_folder).transpose()?;
    files::write_whole(path, input, Durability::Cached)
}
