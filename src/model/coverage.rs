//! Which lines of a subject a search has reached.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// By the name of the file.
#[derive(Debug, Default)]
pub(crate) struct Coverage(pub BTreeMap<String, SourceFile>);

#[derive(Debug, Default)]
pub(crate) struct SourceFile {
    pub text: String,
    /// The lines of the functions that some input has entered. A library has much else that the subject never calls.
    pub lines: BTreeSet<u32>,
    pub reached: BTreeSet<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reach {
    pub reached: usize,
    pub total: usize,
    pub missed: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub file: String,
    pub line: u32,
    pub text: String,
}

/// A line of minified code may be a whole library.
const LONGEST_LINE: usize = 160;

impl Coverage {
    /// Of the user's own files. If there are none, then of the libraries. `None` if nothing was traced.
    pub(crate) fn reach(&self) -> Option<Reach> {
        let traced = || self.0.iter().filter(|(_, file)| !file.reached.is_empty());
        let has_own = traced().any(|(name, _)| is_own(name));
        let mut reach = Reach { reached: 0, total: 0, missed: Vec::new() };
        for (name, file) in traced().filter(|(name, _)| is_own(name) || !has_own) {
            reach.reached += file.reached.len();
            reach.missed.extend(file.quote(name, file.lines.difference(&file.reached).copied()));
        }
        reach.total = reach.reached + reach.missed.len();
        (reach.total > 0).then_some(reach)
    }
}

impl SourceFile {
    pub(crate) fn quote(&self, name: &str, numbers: impl IntoIterator<Item = u32>) -> Vec<Line> {
        let lines: Vec<&str> = self.text.lines().collect();
        let line = |number: u32| {
            let text = lines.get((number as usize).wrapping_sub(1)).unwrap_or(&"");
            Line {
                file: name.to_owned(),
                line: number,
                text: text.trim().chars().take(LONGEST_LINE).collect(),
            }
        };
        numbers.into_iter().map(line).collect()
    }
}

/// A worker gives the user's own files a relative name.
pub(crate) fn is_own(file: &str) -> bool {
    !file.starts_with('/') && !file.contains(':')
}
