//! Text as source code, from which it cannot break out.

use std::collections::BTreeMap;
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Python,
}

impl Language {
    /// In ASCII, and on one line.
    pub(super) fn literal(self, text: Option<&str>) -> String {
        let Some(text) = text else { return "None".to_owned() };
        let escaped = text.chars().map(|c| match (c, self) {
            ('"' | '\\', _) => format!("\\{c}"),
            (' '..='~', _) => c.to_string(),
            (_, Self::Rust) => c.escape_unicode().to_string(),
            (..='\u{FFFF}', Self::Python) => format!("\\u{:04x}", u32::from(c)),
            (_, Self::Python) => format!("\\U{:08x}", u32::from(c)),
        });
        format!("\"{}\"", escaped.collect::<String>())
    }

    pub(super) fn optional(self, text: Option<&str>) -> String {
        match (self, text) {
            (Self::Rust, Some(_)) => format!("Some({})", self.literal(text)),
            _ => self.literal(text),
        }
    }

    /// How a function of the user's is named.
    pub(crate) fn form_of_call(self) -> &'static str {
        match self {
            Self::Rust => "CRATE::FUNCTION",
            Self::Python => "MODULE:FUNCTION",
        }
    }

    pub(crate) fn is_call(self, name: &str) -> bool {
        let is_path = |path: &str, separator: &str| {
            path.split(separator).all(|word| {
                word.starts_with(|c: char| !c.is_ascii_digit())
                    && word.chars().all(|c| c.is_alphanumeric() || c == '_')
            })
        };
        match self {
            Self::Rust => name.contains("::") && is_path(name, "::"),
            Self::Python => name.rsplit_once(':').is_some_and(|(module, function)| {
                (module.ends_with(".py") || is_path(module, ".")) && is_path(function, ".")
            }),
        }
    }
}

/// Finds a Python function as an audit does.
pub(super) const LOADER: &str = include_str!("loader.py.jinja");

/// A file of tests.
pub(crate) struct Written {
    pub text: String,
    pub tests: usize,
    /// For each reason, how many findings have no test because of it.
    pub left_out: BTreeMap<&'static str, usize>,
}

/// Gives each test a name of its own.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// `id` starts with a letter.
    pub(super) fn take(&mut self, id: &str) -> String {
        let words: Vec<&str> =
            id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem = words.join("_").to_ascii_lowercase();
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| self.0.insert(name.clone()))
            .expect("the numbers do not end")
    }
}
