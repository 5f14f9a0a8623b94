//! The user's own inputs: lists with one on each line, and corpus folders with one in each file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::exit::bad_input;
use crate::files;
use crate::model::Case;

pub(super) struct Listed {
    /// Such as `urls.txt:12`.
    pub place: String,
    /// `None` if it is longer than a command takes.
    pub input: Option<Vec<u8>>,
    /// Whether it is a whole file, and so in the fuzzer's format.
    pub is_file: bool,
}

/// Streams a file, a folder, or standard input for `-`.
pub(super) fn read(path: &Path, take: &mut dyn FnMut(Listed) -> Result<()>) -> Result<()> {
    let unreadable = |path: &Path, error: io::Error| bad_input(files::naming("read", path, &error));
    if path.is_dir() {
        return files::entries(path).map_err(bad_input)?.iter().try_for_each(|path| {
            // A link to a folder could lead round in a circle.
            if path.is_dir() {
                return if path.is_symlink() { Ok(()) } else { read(path, take) };
            }
            let mut input = Vec::new();
            let file = File::open(path)
                .and_then(|file| file.take(Case::MAX_LENGTH as u64 + 1).read_to_end(&mut input));
            file.map_err(|error| unreadable(path, error))?;
            take(Listed { place: path.display().to_string(), input: fitting(input), is_file: true })
        });
    }
    let source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|error| unreadable(path, error))?),
    };
    // Without a byte order mark, the bytes pass as they are.
    let mut lines =
        BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source));
    for number in 1_usize.. {
        let mut line = Vec::new();
        let length = lines.by_ref().take(Case::MAX_LENGTH as u64 + 3).read_until(b'\n', &mut line);
        if length.map_err(|error| unreadable(path, error))? == 0 {
            break;
        }
        if line.pop_if(|last| *last == b'\n').is_none() {
            lines.skip_until(b'\n').map_err(|error| unreadable(path, error))?;
        }
        line.pop_if(|last| *last == b'\r');
        if !line.trim_ascii().is_empty() {
            take(Listed {
                place: format!("{}:{number}", path.display()),
                input: fitting(line),
                is_file: false,
            })?;
        }
    }
    Ok(())
}

fn fitting(input: Vec<u8>) -> Option<Vec<u8>> {
    Some(input).filter(|input| input.len() <= Case::MAX_LENGTH)
}
