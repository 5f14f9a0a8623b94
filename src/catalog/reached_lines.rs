//! What the last search reached inside each traced subject, for the reports. Git does not see it.

use std::collections::BTreeMap;
use std::io;

use crate::model::Folder;
use crate::model::coverage::Reach;
use crate::model::files::{self, Durability};
use crate::model::json::json_line;

const LARGEST_FILE: usize = 16 << 20;

pub(crate) fn write(folder: &Folder, subjects: &BTreeMap<String, Reach>) -> io::Result<()> {
    files::write_whole(&folder.coverage(), json_line(subjects).as_bytes(), Durability::Cached)
}

/// Empty if there was no such search.
pub(crate) fn read(folder: &Folder) -> BTreeMap<String, Reach> {
    let bytes = files::read_regular(&folder.coverage(), LARGEST_FILE).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}
