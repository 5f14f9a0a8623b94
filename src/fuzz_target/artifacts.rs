//! Where a plain `cargo fuzz run` leaves the input that stopped it: in a folder named for the target.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::model::Folder;
use crate::model::Op;
use crate::model::files::{self, Durability};

const ARTIFACTS: &str = "fuzz/artifacts";
const LONGEST_NOTE: usize = 64;

/// A user's target has any name, so it leaves word of its operation.
pub(crate) fn note_this_target(folder: &Folder, op: Op) -> io::Result<()> {
    let program = env::current_exe()?;
    files::create_folder(&folder.fuzz_targets())?;
    let note = folder.fuzz_targets().join(program.file_stem().unwrap_or_default());
    files::write_whole(&note, op.name().as_bytes(), Durability::Cached)
}

/// Each artifact with its operation. A target that has written to the folder may also be the current project's.
pub(crate) fn list(folder: &Folder) -> io::Result<Vec<(Op, PathBuf)>> {
    let mut places: Vec<(Op, PathBuf)> =
        Op::ALL.iter().map(|&op| (op, folder.0.join(ARTIFACTS).join(op.name()))).collect();
    for note in files::entries(&folder.fuzz_targets())? {
        let text = files::read_regular(&note, LONGEST_NOTE).unwrap_or_default();
        if let (Ok(op), Some(target)) = (String::from_utf8_lossy(&text).parse(), note.file_name()) {
            places.extend(
                [&*folder.0, Path::new(".")].map(|project| (op, project.join(ARTIFACTS).join(target))),
            );
        }
    }
    let different: BTreeMap<PathBuf, (Op, PathBuf)> = places
        .into_iter()
        .filter_map(|(op, place)| Some((fs::canonicalize(&place).ok()?, (op, place))))
        .collect();
    let mut found = Vec::new();
    for (op, place) in different.into_values() {
        found
            .extend(files::entries(&place)?.into_iter().filter(|path| path.is_file()).map(|path| (op, path)));
    }
    Ok(found)
}
