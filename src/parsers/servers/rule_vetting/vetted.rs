//! What the vetting of a configuration gives, and the words that both servers' share.

use std::collections::BTreeSet;

/// It ends each line that is written, before the number of the user's line.
pub(in crate::parsers::servers) const LINE_MARK: &str = " # line ";

/// A line's number, and what is wrong on it.
pub(in crate::parsers::servers) type Refusal = (usize, String);

#[derive(Default)]
pub(crate) struct Vetted {
    /// What goes into nginx's `server` block, or HAProxy's frontend.
    pub(in crate::parsers::servers) rules: String,
    /// What goes beside that: nginx's maps, or HAProxy's backends.
    pub(in crate::parsers::servers) beside: String,
    /// The name by which the server expects to be asked.
    pub(in crate::parsers::servers) host: Option<String>,
    /// The line and the name of all that was left out, as it cannot affect routing.
    pub dropped: Vec<(usize, String)>,
    /// Where the model differs from the real thing in a way that the user must know.
    pub notes: Vec<String>,
    pub(super) refusals: Vec<Refusal>,
}

impl Vetted {
    pub(in crate::parsers::servers) fn of_own(rules: &str) -> Self {
        Self { rules: rules.to_owned(), ..Self::default() }
    }

    pub(super) fn note(&mut self, text: &str) {
        if !self.notes.iter().any(|note| note == text) {
            self.notes.push(text.to_owned());
        }
    }

    pub(super) fn finished(mut self) -> Result<Self, Vec<Refusal>> {
        self.dropped.sort();
        self.dropped.dedup();
        self.refusals.sort();
        if self.refusals.is_empty() { Ok(self) } else { Err(self.refusals) }
    }

    /// Every word of the rules. Each is written in quotes.
    pub(crate) fn words(&self) -> BTreeSet<&str> {
        let lines = self.rules.lines().chain(self.beside.lines());
        let words = lines
            .flat_map(|line| line.split(if line.starts_with('"') { '"' } else { '\'' }).skip(1).step_by(2));
        words.collect()
    }

    /// The paths that the rules name.
    pub(crate) fn paths(&self) -> Vec<String> {
        let words = [&self.rules, &self.beside]
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && !"/-_.".contains(c)));
        let mut paths: Vec<String> = Vec::new();
        for word in words.filter(|word| word.starts_with('/') && !word.starts_with("//")) {
            if !paths.iter().any(|path| path == word) {
                paths.push(word.to_owned());
            }
        }
        paths
    }
}

pub(super) const EXTERNAL: &str =
    "The client counts as external: it has none of the addresses that the rules name, and no credentials.";
pub(super) const ONE_APPLICATION: &str =
    "Every upstream counts as the one application that has the protected path.";

/// A `*` in the list stands for any end.
pub(super) fn is_listed(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.strip_suffix('*').map_or(word == *entry, |start| word.starts_with(start)))
}

pub(super) fn unknown(word: &str) -> String {
    format!("`{word}` cannot be modelled: it may affect routing, or need an address, a file or a module")
}
