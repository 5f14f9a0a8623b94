//! Reads HAProxy's configuration into sections of lines of words.

use super::vetted::{Refusal, is_listed, unknown};

/// Stands for a `$` that would read the environment. No line has it otherwise.
pub(super) const FROM_ENVIRONMENT: char = '\0';

#[rustfmt::skip]
const KINDS: &[&str] = &[
    "global", "defaults", "frontend", "backend", "listen", "userlist", "resolvers", "peers", "mailers", "cache", "program",
    "http-errors", "ring", "log-forward", "crt-store", "fcgi-app",
];

pub(super) struct Line {
    pub number: usize,
    /// There is at least one.
    pub words: Vec<String>,
}

pub(super) struct Section {
    pub line: usize,
    /// Empty for the lines before the first section.
    pub kind: String,
    pub name: String,
    pub lines: Vec<Line>,
}

impl Section {
    /// The lines that start with one of these.
    pub(super) fn with<'a>(&'a self, keywords: &'a [&str]) -> impl Iterator<Item = &'a Line> {
        self.lines.iter().filter(|line| is_listed(&line.words[0], keywords))
    }
}

pub(super) fn parse(text: &str, refusals: &mut Vec<Refusal>) -> Vec<Section> {
    let mut sections = vec![Section { line: 1, kind: String::new(), name: String::new(), lines: Vec::new() }];
    for (line, number) in text.lines().zip(1..) {
        match words(line) {
            Err(problem) => refusals.push((number, problem)),
            Ok(words) if words.is_empty() => {}
            Ok(words) if words[0].starts_with('.') => refusals.push((number, unknown(&words[0]))),
            Ok(words) if is_listed(&words[0], KINDS) => {
                let name = words.get(1).cloned().unwrap_or_default();
                sections.push(Section { line: number, kind: words[0].clone(), name, lines: Vec::new() });
            }
            Ok(words) => sections.last_mut().expect("there is one").lines.push(Line { number, words }),
        }
    }
    sections
}

fn words(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = line.chars().peekable();
    while let Some(c) = characters.next() {
        match (c, quote) {
            _ if c.is_control() && c != '\t' => return Err("it has a control character".to_owned()),
            (_, Some(open)) if c == open => quote = None,
            (_, Some('\'')) => word.push(c),
            ('\\', _) => word.push(characters.next_if(|next| " #\\'\"$".contains(*next)).unwrap_or('\\')),
            ('$', Some(_))
                if characters
                    .peek()
                    .is_some_and(|&next| next == '{' || next == '_' || next.is_alphabetic()) =>
            {
                word.push(FROM_ENVIRONMENT);
            }
            (_, Some(_)) => word.push(c),
            ('\'' | '"', None) => quote = Some(c),
            ('#', None) => break,
            (' ' | '\t', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    if quote.is_some() { Err("a quote is not closed".to_owned()) } else { Ok(words) }
}
