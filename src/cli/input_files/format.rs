//! Tells a file's format from its name and its start.

use std::path::Path;

use super::column::{is_url_without_slashes, looks_like_url};
use super::{access_log, json, lines, quoted_request, table, w3c_log};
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
        /// The request targets of any log that has the request line in quotes.
        Requests = "requests",
        /// The request targets of a W3C extended log.
        W3c = "w3c",
        /// The locations of a sitemap.
        Sitemap = "sitemap",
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

/// Compression that is not supported. Brotli has no signature.
const PACKED: [&str; 8] = ["zst", "xz", "bz2", "lz4", "br", "zip", "7z", "z"];

/// In a folder, a file is one input unless its name or its start tells that it holds many.
pub(super) fn is_one_input(path: &Path, start: &[u8]) -> bool {
    const NAMES: [&str; 11] =
        ["txt", "csv", "tsv", "jsonl", "ndjson", "json", "har", "log", "xml", "md", "xlsx"];
    let has_telling_name = NAMES.iter().chain(&PACKED).any(|name| *name == extension(path))
        || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
    let lines = lines::of_start(start);
    let is_record = |line: &&&[u8]| {
        looks_like_url(line) || line.starts_with(b"{\"") || line.len() > 40 && line.contains(&b' ')
    };
    !(has_telling_name
        || start.starts_with(&[0x1F, 0x8B, 8])
        || start.starts_with(b"<?xml")
        || packed_problem(start).is_some()
        || log_format(&lines).is_some()
        || lines.iter().filter(is_record).count() > if start.ends_with(b"\n") { 1 } else { 2 })
}

/// `takes_any_word` says that the inputs need not be whole URLs.
pub(super) fn detect(
    path: &Path,
    start: &[u8],
    column: Option<&str>,
    takes_any_word: bool,
) -> Result<Format, String> {
    refuse_binary(path, start)?;
    let tight: Vec<u8> = start.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(16).collect();
    let has = |word: &str| memchr::memmem::find(start, word.as_bytes()).is_some();
    let first_lines = lines::of_start(start);
    Ok(match (&*extension(path), log_format(&first_lines)) {
        ("har", _) => Format::Har,
        _ if tight.starts_with(br#"{"log":{"#) && (has(r#""entries""#) || has(r#""creator""#)) => Format::Har,
        _ if tight.starts_with(b"[{") || tight.starts_with(b"[\"") => Format::Json,
        _ if tight.starts_with(b"{\"") && is_indented(&first_lines) => {
            return Err(format!("it is indented JSON, and no array. {}", json::ONE_A_LINE));
        }
        _ if tight.starts_with(b"{\"") => Format::Jsonl,
        ("jsonl" | "ndjson" | "json", _) => Format::Jsonl,
        _ if [&b"<?xml"[..], b"<urlset", b"<sitemapindex"].iter().any(|tag| tight.starts_with(tag)) => {
            Format::Sitemap
        }
        ("csv" | "tsv", None | Some(Format::Requests)) => Format::Csv,
        (_, Some(format)) if column.is_none() || format == Format::Log => format,
        _ if column.is_some() || table::is_table(&first_lines) => Format::Csv,
        _ if is_list(&first_lines, takes_any_word) => Format::List,
        _ => {
            return Err("its lines do not look like URLs, and it is no access log, table or sitemap that is known. Give the URLs one a line, or --format list to read each line as one".to_owned());
        }
    })
}

fn log_format(first_lines: &[&[u8]]) -> Option<Format> {
    let has = |request: fn(&[u8]) -> Option<Vec<u8>>| first_lines.iter().any(|line| request(line).is_some());
    if w3c_log::is_one(first_lines) {
        Some(Format::W3c)
    } else if has(access_log::request) {
        Some(Format::Log)
    } else {
        has(quoted_request::request).then_some(Format::Requests)
    }
}

/// The first value does not end on its line, and the next line is no object of its own.
fn is_indented(first_lines: &[&[u8]]) -> bool {
    let mut lines = first_lines.iter().filter(|line| !lines::is_blank(line));
    let is_open = |line: &&[u8]| matches!(line.trim_ascii_end().last(), Some(b'{' | b'[' | b','));
    lines.next().is_some_and(is_open) && lines.next().is_some_and(|line| !line.starts_with(b"{\""))
}

/// Odd lines are what a scan is for, so only most of them must pass.
fn is_list(first_lines: &[&[u8]], takes_any_word: bool) -> bool {
    let lines: Vec<&[u8]> =
        first_lines.iter().map(|line| line.trim_ascii()).filter(|line| !line.is_empty()).collect();
    let is_url = |line: &&&[u8]| {
        let is_one_word = !line.iter().any(u8::is_ascii_whitespace);
        let is_quoted = matches!(line, [b'<' | b'"' | b'\'' | b'{', ..]);
        match looks_like_url(line) {
            true => is_one_word || lines.len() < 3,
            false => {
                is_one_word
                    && !is_quoted
                    && (takes_any_word
                        || lines.len() < 3 && line.contains(&b':')
                        || is_url_without_slashes(line))
            }
        }
    };
    2 * lines.iter().filter(is_url).count() >= lines.len()
}

const NOT_GZIP: &str = "compressed, but not with gzip; unpack it into standard input";

fn packed_problem(start: &[u8]) -> Option<&'static str> {
    match start {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            Some("a workbook or a zip archive; save it as CSV, or unpack it")
        }
        [0x28, 0xB5, 0x2F, 0xFD, ..]
        | [0xFD, b'7', b'z', b'X', ..]
        | [b'B', b'Z', b'h', _, b'1', b'A', ..]
        | [0x04, 0x22, 0x4D, 0x18, ..]
        | [b'7', b'z', 0xBC, 0xAF, ..] => Some(NOT_GZIP),
        _ => None,
    }
}

fn refuse_binary(path: &Path, start: &[u8]) -> Result<(), String> {
    let problem = match packed_problem(start) {
        Some(problem) => problem,
        None if PACKED.contains(&&*extension(path)) => NOT_GZIP,
        None if start.len() > 16 && 3 * memchr::memchr_iter(0, start).count() > start.len() => {
            "binary, or UTF-16 without a byte order mark; give --encoding utf-16le, or --format raw"
        }
        None => return Ok(()),
    };
    Err(format!("it is {problem}"))
}
