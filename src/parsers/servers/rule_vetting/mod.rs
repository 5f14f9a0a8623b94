//! The user's own configuration for a server. It is written anew from what is listed here, so that no line can make a
//! server connect, read a file or load a module.

mod haproxy;
mod haproxy_rules;
mod haproxy_sections;
mod nginx;
mod nginx_directives;
mod nginx_syntax;

pub(super) use haproxy::vetted as for_haproxy;
pub(super) use nginx::vetted as for_nginx;

/// It ends each line that is written, before the number of the user's line.
pub(super) const LINE_MARK: &str = " # line ";

/// A line's number, and what is wrong on it.
pub(super) type Refusal = (usize, String);

#[derive(Default)]
pub(crate) struct Vetted {
    /// What goes into nginx's `server` block, or HAProxy's frontend.
    pub(super) rules: String,
    /// What goes beside that: nginx's maps, or HAProxy's backends.
    pub(super) beside: String,
    /// The name by which the server expects to be asked.
    pub(super) host: Option<String>,
    /// The line and the name of all that was left out, as it cannot affect routing.
    pub dropped: Vec<(usize, String)>,
    /// Where the model differs from the real thing in a way that the user must know.
    pub notes: Vec<String>,
    refusals: Vec<Refusal>,
}

impl Vetted {
    pub(super) fn of_own(rules: &str) -> Self {
        Self { rules: rules.to_owned(), ..Self::default() }
    }

    fn note(&mut self, text: &str) {
        if !self.notes.iter().any(|note| note == text) {
            self.notes.push(text.to_owned());
        }
    }

    fn finished(mut self) -> Result<Self, Vec<Refusal>> {
        self.dropped.sort();
        self.refusals.sort();
        if self.refusals.is_empty() { Ok(self) } else { Err(self.refusals) }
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

const EXTERNAL: &str =
    "The client counts as external: it has none of the addresses that the rules name, and no credentials.";
const ONE_APPLICATION: &str = "Every upstream counts as the one application that has the protected path.";

/// A `*` in the list stands for any end.
fn is_listed(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.strip_suffix('*').map_or(word == *entry, |start| word.starts_with(start)))
}

fn unknown(word: &str) -> String {
    format!("`{word}` cannot be modelled: it may affect routing, or need an address, a file or a module")
}
