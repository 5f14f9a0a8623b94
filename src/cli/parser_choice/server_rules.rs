//! Reads the file of `--rules`: the user's own rules for a server.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;

use crate::cli::exit::bad_input;
use crate::cli::output::remark;
use crate::model::safe_text;
use crate::parsers::servers::ServerKind;
use crate::search::words;

/// They are handed on as one argument of a command.
const LONGEST_RULES: u64 = 96 << 10;

const MOST_PATHS: usize = 32;
const MOST_TARGETS: usize = 20_000;
/// A rule with one of these depends on something of which an audit sends only one value.
#[rustfmt::skip]
const UNVARIED: &[&str] = &[
    "limit_except", "$request_method", "METH_", "{ method", " method ", "$http_", "$cookie_", "$host", "hdr", "cook(", "$scheme", "$https",
    "ssl_fc", "0.0.0.0/0",
];

#[derive(Clone)]
pub(super) struct Rules {
    file: String,
    pub text: String,
}

pub(super) fn read(path: &Path) -> Result<Rules> {
    let refuse = |problem: &dyn std::fmt::Display| bad_input(format!("{}: {problem}", path.display()));
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LONGEST_RULES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(&error))?;
    if bytes.len() as u64 > LONGEST_RULES {
        return Err(refuse(&format!("rules may have at most {LONGEST_RULES} bytes")));
    }
    // This goes by the byte order mark, if there is one.
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    Ok(Rules { file: path.display().to_string(), text })
}

impl Rules {
    /// Says what is left out or changed, or else all that is refused.
    pub(super) fn vet(&self, kind: ServerKind, site: &str) -> Result<()> {
        let file = &self.file;
        let vetted = kind.vetted(&self.text, site, 0).map_err(|problems| {
            bad_input(
                problems
                    .iter()
                    .map(|problem| safe_text::prose(&format!("{file}: {problem}")))
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        })?;
        let mut dropped: Vec<(String, Vec<String>)> = Vec::new();
        for (line, name) in vetted.dropped {
            match dropped.iter_mut().find(|(known, _)| *known == name) {
                Some((_, lines)) => lines.push(line.to_string()),
                None => dropped.push((name, vec![line.to_string()])),
            }
        }
        let names: Vec<String> =
            dropped.iter().map(|(name, lines)| format!("{name} ({})", lines.join(", "))).collect();
        let left_out = (!names.is_empty()).then(|| {
            format!("These cannot affect routing, and their lines are dropped: {}.", names.join(", "))
        });
        let is_unvaried = |line: &str| {
            let is_rule = ["if", "map", "acl", "limit_except", "allow", "deny"]
                .iter()
                .any(|start| line.trim_start().starts_with(start))
                || line.contains(" if ")
                || line.contains(" unless ")
                || line.contains('{');
            is_rule && UNVARIED.iter().any(|word| line.split('#').next().unwrap_or(line).contains(word))
        };
        let lines: Vec<String> = (1..)
            .zip(self.text.lines())
            .filter(|(_, line)| is_unvaried(line))
            .map(|(number, _)| number.to_string())
            .collect();
        let unvaried = (!lines.is_empty()).then(|| {
            format!(
                "Only one kind of request is tried: a GET by IPv4, in one scheme, with no header but a Host, which --base sets. \
                 Another may fare otherwise in the lines {}.",
                lines.join(", ")
            )
        });
        for note in left_out.iter().chain(&vetted.notes).chain(&unvaried) {
            remark(safe_text::prose(&format!("note: {file}: {note}")));
        }
        Ok(())
    }

    /// The protected path with each word of the rules, and each text that one matches: as an ending, before it, and in its query.
    pub(super) fn targets(&self, kind: ServerKind, site: &str, protected: &str) -> Vec<Vec<u8>> {
        let Ok(vetted) = kind.vetted(&self.text, site, 0) else { return Vec::new() };
        let words = vetted.words();
        // nginx's `if` leaves its parentheses on its first and its last word.
        let texts = |word: &&str| {
            let patterns = [word, word.strip_suffix(')').unwrap_or(word)];
            patterns
                .into_iter()
                .flat_map(|it| words::samples(it).into_iter().take(16).chain([it.into()]))
                .collect::<Vec<_>>()
        };
        let texts: BTreeSet<Vec<u8>> = words.iter().flat_map(texts).collect();
        let key = |word: &&str| {
            let (_, rest) = ["$arg_", "url_param(", "urlp("].iter().find_map(|mark| word.split_once(mark))?;
            Some(format!("?{}=", rest.split([')', ',']).next()?))
        };
        let (protected, mut targets) = (protected.as_bytes(), Vec::new());
        for between in ["/x", "/", "?"].map(str::to_owned).into_iter().chain(words.iter().filter_map(key)) {
            targets.extend(texts.iter().map(|text| [protected, between.as_bytes(), text].concat()));
        }
        let paths = texts.iter().filter(|text| text.starts_with(b"/"));
        targets.extend(paths.map(|path| [path.strip_suffix(b"/").unwrap_or(path), protected].concat()));
        targets.truncate(MOST_TARGETS);
        targets
    }

    pub(super) fn paths(&self, kind: ServerKind, site: &str) -> Vec<String> {
        let mut paths = kind.vetted(&self.text, site, 0).map(|vetted| vetted.paths()).unwrap_or_default();
        paths.truncate(MOST_PATHS);
        paths
    }
}
