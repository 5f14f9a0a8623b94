//! Tells a file's format from its name and its start.

use std::path::Path;

use super::{access_log, lines, table};
use crate::model::named_enum;

named_enum! {
    /// How a file holds its inputs.
    pub(crate) enum Format("format") {
        /// One a line, without the spaces after it.
        List = "list",
        /// One a line, byte for byte.
        Raw = "raw",
        /// A column of a table.
        Csv = "csv",
        /// The same: the separator is always told from the text.
        Tsv = "tsv",
        /// A string or an object on each line.
        Jsonl = "jsonl",
        /// One array of strings or objects.
        Json = "json",
        /// The requests of an HTTP archive.
        Har = "har",
        /// The request targets of an access log, in the common or the combined format.
        Log = "log",
        /// One input, in the fuzzer's format.
        Corpus = "corpus",
    }
}

/// The last part of a name that says what the file holds, as in `access.log.2.gz`.
fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_rotation = |part: &&str| *part == "gz" || part.bytes().all(|byte| byte.is_ascii_digit());
    let last = name.split('.').skip(1).filter(|part| !is_rotation(part)).last().unwrap_or_default();
    if last.starts_with("log-") { "log" } else { last }.to_owned()
}

/// In a folder, any other file is one input, unless it is a log.
pub(super) fn has_telling_name(path: &Path) -> bool {
    ["txt", "csv", "tsv", "jsonl", "ndjson", "json", "har", "log"].contains(&&*extension(path))
        || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"))
}

pub(super) fn detect(path: &Path, start: &[u8], column: Option<&str>) -> Result<Format, String> {
    refuse_binary(start)?;
    let tight: Vec<u8> = start.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(16).collect();
    let has = |word: &str| memchr::memmem::find(start, word.as_bytes()).is_some();
    let first_lines = lines::of_start(start);
    Ok(match &*extension(path) {
        "har" => Format::Har,
        _ if tight.starts_with(br#"{"log":{"#) && (has(r#""entries""#) || has(r#""creator""#)) => Format::Har,
        _ if tight.starts_with(b"[{") || tight.starts_with(b"[\"") => Format::Json,
        _ if tight.starts_with(b"{\"") => Format::Jsonl,
        "jsonl" | "ndjson" | "json" => Format::Jsonl,
        _ if is_log(start) => Format::Log,
        "csv" | "tsv" => Format::Csv,
        _ if column.is_some() || table::is_table(&first_lines) => Format::Csv,
        "log" if !first_lines.iter().all(|line| is_one_word(line)) => {
            return Err("it is no access log in the common or the combined format; --format list reads each line as a URL".to_owned());
        }
        _ => Format::List,
    })
}

pub(super) fn is_log(start: &[u8]) -> bool {
    lines::of_start(start).iter().take(20).any(|line| access_log::request(line).is_some())
}

fn is_one_word(line: &[u8]) -> bool {
    !line.trim_ascii().contains(&b' ')
}

fn refuse_binary(start: &[u8]) -> Result<(), String> {
    let problem = match start {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            "a workbook or a zip archive; save it as CSV"
        }
        [0x28, 0xB5, 0x2F, 0xFD, ..]
        | [0xFD, b'7', b'z', b'X', ..]
        | [b'B', b'Z', b'h', _, b'1', b'A', ..] => {
            "compressed, but not with gzip; unpack it into standard input"
        }
        _ if start.len() > 16 && 3 * memchr::memchr_iter(0, start).count() > start.len() => {
            "binary, or UTF-16 without a byte order mark; save it as UTF-8, or give --format raw"
        }
        _ => return Ok(()),
    };
    Err(format!("it is {problem}"))
}
